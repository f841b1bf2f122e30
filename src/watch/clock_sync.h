/* From a source's timestamps to the watch's clock.
 *
 * The time between frames is the source's to say, since the network delays each differently. The two clocks are tied
 * when frames arrive, and the tie follows their drift too slowly to change a speed. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool is_file; /* whose frames are there at once, and wait for their time */
    double stated_fps, fps;
    double offset_s;     /* add it to a timestamp; NaN before the first */
    double stamp_s;      /* of the last frame */
    double late_since_s; /* NaN while frames are in time */
    double counted_from_s;
    int counted;
} ThrongClockSync;

typedef struct {
    double time_s;
    double fps;       /* the stated rate, unless frames have been coming at another */
    bool resumes;     /* the clocks were tied anew, so the time since the frame before is not true */
    bool is_late;     /* too late to be of use */
    bool is_hopeless; /* a camera's have been so for long */
} ThrongTiming;

ThrongClockSync throng_clock_sync_new(double fps, bool is_file);
/* Timestamps rise. */
ThrongTiming throng_clock_sync_take(ThrongClockSync *sync, double stamp_s, double arrived_s);
