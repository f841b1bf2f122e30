#include "watch/clock_sync.h"

#include <math.h>

static const double MOST_DRIFT = 0.005;
/* A frame that comes this much sooner than expected shows that those before it were held up. */
static const double EARLY_S = 0.5;
static const double LATE_S = 2, HOPELESS_S = 5;
static const double RATE_WINDOW_S = 4, RATE_TOLERANCE = 0.1;

ThrongClockSync throng_clock_sync_new(double fps, bool is_file) {
    return (ThrongClockSync){.is_file = is_file, .stated_fps = fps, .fps = fps, .offset_s = NAN, .late_since_s = NAN};
}

/* Cameras state the most that they can do, and slow down in the dark. */
static void measure_rate(ThrongClockSync *sync, double stamp_s) {
    if (!sync->counted++)
        sync->counted_from_s = stamp_s;
    if (stamp_s - sync->counted_from_s < RATE_WINDOW_S)
        return;
    double fps = (sync->counted - 1) / (stamp_s - sync->counted_from_s);
    sync->fps = fabs(fps / sync->stated_fps - 1) > RATE_TOLERANCE ? round(100 * fps) / 100 : sync->stated_fps;
    sync->counted_from_s = stamp_s;
    sync->counted = 1;
}

ThrongTiming throng_clock_sync_take(ThrongClockSync *sync, double stamp_s, double arrived_s) {
    double late_s = arrived_s - stamp_s - sync->offset_s, most_s = MOST_DRIFT * (stamp_s - sync->stamp_s);
    sync->late_since_s = late_s > LATE_S ? fmin(sync->late_since_s, arrived_s) : NAN;
    bool is_hopeless = arrived_s - sync->late_since_s > HOPELESS_S;
    bool resumes = isnan(sync->offset_s) || (sync->is_file ? is_hopeless : late_s < -EARLY_S);
    if (resumes)
        sync->offset_s = arrived_s - stamp_s;
    else if (!sync->is_file)
        sync->offset_s += fmax(fmin(late_s, most_s), -most_s);
    if (!sync->is_file)
        measure_rate(sync, stamp_s);
    sync->stamp_s = stamp_s;
    return (ThrongTiming){stamp_s + sync->offset_s, sync->fps, resumes, !resumes && late_s > LATE_S,
                          !resumes && is_hopeless};
}
