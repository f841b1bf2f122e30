#include "formats/times/iso_time.h"

#include <math.h>
#include <time.h>

#include "formats/table/number.h"

enum {
    LONGEST = 48
};

bool throng_iso_time_parse(const char *text, double *seconds) {
    char copy[LONGEST];
    if (strspn(text, "0123456789") != 4 || g_strlcpy(copy, text, sizeof copy) >= sizeof copy)
        return false;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(g_strdelimit(copy, "/", '-'), utc);
    if (time)
        *seconds = (double)g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / 1e6;
    return time != NULL;
}

bool throng_time_of_day_parse(const char *text, double *seconds) {
    char hour[3], minute[3], second[24], half[4] = "", mark = 0;
    double within = 0;
    if (sscanf(text, "%2[0-9]:%2[0-9]:%23[0-9.,] %3[^\n]", hour, minute, second, half) < 3 ||
        !throng_number_parse(second, &within, &mark))
        return false;
    double hours = g_ascii_strtod(hour, NULL), minutes = g_ascii_strtod(minute, NULL);
    bool is_pm = !g_ascii_strcasecmp(half, "pm");
    if (minutes >= 60 || within >= 61 ||
        (*half && !((is_pm || !g_ascii_strcasecmp(half, "am")) && hours >= 1 && hours <= 12)))
        return false;
    *seconds = 3600 * (*half ? fmod(hours, 12) + 12 * is_pm : hours) + 60 * minutes + within;
    return true;
}

int throng_zone_offset_s(GTimeZone *zone, double instant_s) {
    return g_time_zone_get_offset(zone,
                                  g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, (gint64)floor(instant_s)));
}

ThrongClockText throng_clock_text(GTimeZone *zone, double instant_s) {
    ThrongClockText clock = {""};
    if (!isfinite(instant_s))
        return clock;
    double whole_s = floor(instant_s + 0.0005);
    int offset_s = throng_zone_offset_s(zone, whole_s), milliseconds = (int)lround(1000 * (instant_s - whole_s));
    time_t wall_s = (time_t)whole_s + offset_s;
    struct tm wall;
    size_t length = strftime(clock.text, sizeof clock.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&wall_s, &wall));
    if (milliseconds > 0)
        length += g_snprintf(clock.text + length, sizeof clock.text - length, ".%03d", MIN(milliseconds, 999));
    g_snprintf(clock.text + length, sizeof clock.text - length, "%c%02d:%02d", offset_s < 0 ? '-' : '+',
               abs(offset_s) / 3600, abs(offset_s) / 60 % 60);
    return clock;
}

char *throng_clock_file_name(ThrongClockText clock) {
    GString *name = g_string_new(clock.text);
    const char *point = strchr(name->str, '.');
    if (point)
        g_string_erase(name, point - name->str, strlen(".000"));
    g_string_replace(name, ":", "", 0);
    return g_string_free(name, FALSE);
}
