#include "watch/pace.h"

#include <math.h>

static const double MOST_DRIFT = 0.005;
/* A frame that comes this much sooner than expected shows that those before it were held up. */
static const double EARLY_S = 0.5;
static const double LATE_S = 2, HOPELESS_S = 5;
static const double RATE_WINDOW_S = 4, RATE_TOLERANCE = 0.1;

ThrongPace throng_pace_new(double fps, bool is_file) {
    return (ThrongPace){.is_file = is_file, .stated_fps = fps, .fps = fps, .offset_s = NAN, .late_since_s = NAN};
}

/* Cameras state the most that they can do, and slow down in the dark. */
static void measure_rate(ThrongPace *pace, double stamp_s) {
    if (!pace->counted++)
        pace->counted_from_s = stamp_s;
    if (stamp_s - pace->counted_from_s < RATE_WINDOW_S)
        return;
    double fps = (pace->counted - 1) / (stamp_s - pace->counted_from_s);
    pace->fps = fabs(fps / pace->stated_fps - 1) > RATE_TOLERANCE ? round(100 * fps) / 100 : pace->stated_fps;
    pace->counted_from_s = stamp_s;
    pace->counted = 1;
}

ThrongTiming throng_pace_take(ThrongPace *pace, double stamp_s, double arrived_s) {
    double late_s = arrived_s - stamp_s - pace->offset_s, most_s = MOST_DRIFT * (stamp_s - pace->stamp_s);
    pace->late_since_s = late_s > LATE_S ? fmin(pace->late_since_s, arrived_s) : NAN;
    bool is_hopeless = arrived_s - pace->late_since_s > HOPELESS_S;
    bool resumes = isnan(pace->offset_s) || (pace->is_file ? is_hopeless : late_s < -EARLY_S);
    if (resumes)
        pace->offset_s = arrived_s - stamp_s;
    else if (!pace->is_file)
        pace->offset_s += fmax(fmin(late_s, most_s), -most_s);
    if (!pace->is_file)
        measure_rate(pace, stamp_s);
    pace->stamp_s = stamp_s;
    return (ThrongTiming){stamp_s + pace->offset_s, pace->fps, resumes, !resumes && late_s > LATE_S,
                          !resumes && is_hopeless};
}
