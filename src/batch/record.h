/* What a piece's run counted, on the clock, as piece.json holds it. */
#pragma once

#include "core/json.h"
#include "run/run.h"

/* A frame of the run: its time there, and on the clock, in seconds from the start of the piece's period. */
typedef struct {
    double time_s, clock_s;
} ThrongFrameTime;

/* Each of "lines" has a "name", the periods in which it was "observed" as from, to, from, to..., and the crossings
 * "forward" and "backward", each as its time and the time at which it was complete. They include the leads. "seen"
 * holds the periods of the camera itself, and "alerts" counts those that began from 0 to `length_s`. */
json_t *throng_record_of(const ThrongRun *run, const GArray *frame_times, double length_s);
