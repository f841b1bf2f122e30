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

GDateTime *throng_wall_time(double time_s) {
    int64_t ms = (int64_t)ceil(1000 * unix_s(time_s));
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_local(ms / 1000);
    return g_date_time_add(second, ms % 1000 * 1000);
}

char *throng_wall_text(double time_s) {
    g_autoptr(GDateTime) time = throng_wall_time(time_s);
    g_autofree char *second = g_date_time_format(time, "%Y-%m-%dT%H:%M:%S");
    g_autofree char *zone = g_date_time_format(time, "%:z");
    return g_strdup_printf("%s.%03d%s", second, g_date_time_get_microsecond(time) / 1000, zone);
}

double throng_next_multiple_s(double time_s, double period_s) {
    g_autoptr(GDateTime) time = throng_wall_time(time_s);
    double local_s = unix_s(time_s) + (double)g_date_time_get_utc_offset(time) / G_USEC_PER_SEC;
    return time_s + (floor((local_s + MOMENT_S) / period_s) + 1) * period_s - local_s;
}

bool throng_is_gap(double seconds, double fps) {
    return seconds > throng_leap_s(1 / fps);
}
