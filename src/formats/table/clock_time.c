#include "formats/table/clock_time.h"

#include <glib.h>

#include "formats/table/number.h"

enum {
    LONGEST = 48
};

bool throng_date_parse(const char *text, double *seconds) {
    char copy[LONGEST];
    if (strspn(text, "0123456789") != 4 || g_strlcpy(copy, text, sizeof copy) >= sizeof copy)
        return false;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(g_strdelimit(copy, "/", '-'), utc);
    if (time)
        *seconds = (double)g_date_time_to_unix(time) + g_date_time_get_microsecond(time) / 1e6;
    return time != NULL;
}

/* One or two digits and a colon. */
static bool take_field(char **at, int *value) {
    size_t digits = strspn(*at, "0123456789");
    if (digits < 1 || digits > 2 || (*at)[digits] != ':')
        return false;
    *value = (int)g_ascii_strtoll(*at, NULL, 10);
    *at += digits + 1;
    return true;
}

bool throng_time_of_day_parse(const char *text, double *seconds) {
    char copy[LONGEST], *at = copy, mark = 0;
    int hours = 0, minutes = 0;
    if (g_strlcpy(copy, text, sizeof copy) >= sizeof copy || !take_field(&at, &hours) || !take_field(&at, &minutes))
        return false;
    char *end = at + strspn(at, "0123456789.,");
    const char *half = end + (*end == ' ');
    bool is_pm = !g_ascii_strcasecmp(half, "pm");
    if (*end && !((is_pm || !g_ascii_strcasecmp(half, "am")) && hours >= 1 && hours <= 12))
        return false;
    hours = *end ? hours % 12 + 12 * is_pm : hours;
    *end = 0;
    double within = 0;
    if (!throng_number_parse(at, &within, &mark) || minutes >= 60 || within >= 61)
        return false;
    *seconds = 3600 * hours + 60 * minutes + within;
    return true;
}
