#include "watch/clock.h"

#include <math.h>
#include <time.h>

#include "video/timeline.h"

static const double MOMENT_S = 1;

double throng_now_s(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double unix_s(double time_s) {
    return (double)g_get_real_time() / G_USEC_PER_SEC + time_s - throng_now_s();
}

/* Rounded up, so that a run which begins on the hour is not named after the second before. */
ThrongClockText throng_wall_text(double time_s) {
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    return throng_clock_text(zone, ceil(1000 * unix_s(time_s)) / 1000);
}

double throng_next_multiple_s(double time_s, double period_s) {
    g_autoptr(GTimeZone) zone = g_time_zone_new_local();
    double instant_s = unix_s(time_s), local_s = instant_s + throng_zone_offset_s(zone, instant_s);
    return time_s + (floor((local_s + MOMENT_S) / period_s) + 1) * period_s - local_s;
}

bool throng_is_gap(double seconds, double fps) {
    return seconds > throng_leap_s(1 / fps);
}
