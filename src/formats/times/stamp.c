#include "formats/times/stamp.h"

#include <math.h>
#include <time.h>

#define YEAR "(?<year>(?:19|20)\\d\\d)"
#define MONTH_NAME "(?<name>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"

/* In the order in which they are tried. */
static const char *const DATES[] = {
    YEAR "(?<month>\\d\\d)(?<day>\\d\\d)",
    YEAR "(?<mark>[-_./ ])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d|\\d(?!\\d))",
    "(?<first>\\d\\d?)(?<mark>[-_./]|\\. )(?<second>\\d\\d?)\\k<mark>" YEAR,
    "(?<day>\\d\\d?)(?:st|nd|rd|th)?[-_ ./]*" MONTH_NAME "[-_ .,/]*" YEAR,
    MONTH_NAME "[-_ .]*(?<day>\\d\\d?)(?:st|nd|rd|th)?[-_ ,]+" YEAR,
    YEAR "[-_ ]" MONTH_NAME "[-_ ](?<day>\\d\\d)",
    "(?<day>\\d\\d?)-" MONTH_NAME "-(?<short>\\d\\d)(?= )", /* a spreadsheet's */
    "(?<first>\\d\\d)(?<second>\\d\\d)" YEAR,
};

static const char TIME[] =
    "(?<link>(?:[-_ T.,/@]|at ){0,4})"
    "(?:(?<hour>\\d\\d?)(?<tick>[-:._])(?<minute>\\d\\d)(?:\\k<tick>(?<sec>\\d\\d)(?:[.,](?<part>\\d+))?)?"
    "|(?<hour>\\d\\d?)[h/](?<minute>\\d\\d)(?:[m.](?<sec>\\d\\d)s?)?"
    "|(?<hour>\\d\\d)(?<minute>\\d\\d)(?:(?<sec>\\d\\d)(?:\\.?(?<part>\\d{3,6}))?)?)(?!\\d)"
    "(?:[ _]?(?<half>[ap])\\.?m\\.?(?![a-z]))?"
    "(?:(?<utc>Z)(?![a-z\\d])|[ _]?(?<utc>UTC|GMT))?(?: ?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)(?![\\d.-]))?";

enum {
    PATTERN_COUNT = G_N_ELEMENTS(DATES),
    HOUR_S = 3600,
    DAY_S = 86400,
    MOST_OFFSET_S = 14 * HOUR_S,
};

static const GRegexCompileFlags FLAGS = G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_DUPNAMES;

static void *compile(G_GNUC_UNUSED void *nothing) {
    static GRegex *patterns[PATTERN_COUNT + 1];
    for (int i = 0; i < PATTERN_COUNT; i++) {
        g_autofree char *pattern = g_strconcat("(?<!\\d)", DATES[i], TIME, NULL);
        patterns[i] = g_regex_new(pattern, FLAGS, 0, NULL);
    }
    patterns[PATTERN_COUNT] =
        g_regex_new("(?<![\\da-z])(?<unix>1[3-9]\\d{8})(?:\\.?(?<part>\\d{3}))?(?![\\da-z])", FLAGS, 0, NULL);
    return (void *)patterns;
}

typedef struct {
    char text[16];
} Group;

static Group group(const GMatchInfo *match, const char *name) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    Group found;
    g_strlcpy(found.text, text ? text : "", sizeof found.text);
    return found;
}

/* -1 if the group is not there. */
static int number(const GMatchInfo *match, const char *name) {
    Group found = group(match, name);
    return *found.text ? (int)g_ascii_strtoll(found.text, NULL, 10) : -1;
}

static double fraction(const GMatchInfo *match) {
    g_autofree char *text = g_strconcat("0.", group(match, "part").text, NULL);
    return g_ascii_strtod(text, NULL);
}

static bool is_date(int year, int month, int day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= g_date_get_days_in_month(month, year);
}

static bool take_date(const GMatchInfo *match, ThrongStamp *stamp) {
    static const char months[] = "jan feb mar apr may jun jul aug sep oct nov dec";
    g_autofree char *name = g_ascii_strdown(group(match, "name").text, -1);
    stamp->year = number(match, "short") >= 0 ? 2000 + number(match, "short") : number(match, "year");
    stamp->needs_order = number(match, "first") >= 0;
    stamp->day = number(match, stamp->needs_order ? "first" : "day");
    stamp->month =
        *name ? (int)(strstr(months, name) - months) / 4 + 1 : number(match, stamp->needs_order ? "second" : "month");
    bool as_written = is_date(stamp->year, stamp->month, stamp->day);
    if (!stamp->needs_order)
        return as_written;
    bool swapped = is_date(stamp->year, stamp->day, stamp->month);
    /* Where dates are written with dots, the day comes first. */
    stamp->hint = !as_written                                     ? THRONG_MONTH_FIRST
                  : !swapped || *group(match, "mark").text == '.' ? THRONG_DAY_FIRST
                                                                  : THRONG_ORDER_UNKNOWN;
    return as_written || swapped;
}

/* Of +2, +02, +0200 or +02:00. */
static bool read_offset(const char *text, int *offset_s) {
    char *rest = NULL;
    int hours = (int)g_ascii_strtoll(text + 1, &rest, 10), minutes = 0;
    if (*rest == ':') {
        minutes = (int)g_ascii_strtoll(rest + 1, NULL, 10);
    } else if (rest - text > 3) {
        minutes = hours % 100;
        hours /= 100;
    }
    *offset_s = (*text == '-' ? -60 : 60) * (60 * hours + minutes);
    return minutes < 60 && minutes % 15 == 0 && abs(*offset_s) <= MOST_OFFSET_S;
}

/* In a name, digits after a hyphen are more often the end time or a serial number than an offset. */
static bool take_offset(const GMatchInfo *match, bool in_name, ThrongStamp *stamp) {
    Group offset = group(match, "offset");
    bool is_utc = *group(match, "utc").text;
    bool is_iso = !strcmp(group(match, "link").text, "T") && number(match, "sec") >= 0;
    bool is_meant = !in_name || strlen(group(match, "utc").text) == strlen("UTC") ||
                    (!is_utc && strlen(offset.text) >= strlen("+0000") && (*offset.text == '+' || is_iso));
    int offset_s = 0;
    bool is_offset = *offset.text && is_meant && read_offset(offset.text, &offset_s);
    stamp->has_offset = is_utc || is_offset;
    stamp->offset_s = is_offset ? offset_s : 0;
    return is_offset || in_name || !*offset.text;
}

static bool take_time(const GMatchInfo *match, ThrongStamp *stamp) {
    int hour = number(match, "hour"), minute = number(match, "minute"), second = MAX(number(match, "sec"), 0);
    char half = g_ascii_tolower(*group(match, "half").text);
    if (hour > (half ? 12 : 23) || minute > 59 || second > 60)
        return false;
    if (half)
        hour = hour % 12 + (half == 'p' ? 12 : 0);
    stamp->second = hour * HOUR_S + minute * 60 + second + fraction(match);
    return true;
}

static bool take_unix(const GMatchInfo *match, ThrongStamp *stamp) {
    int instant_s = number(match, "unix");
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(instant_s);
    g_date_time_get_ymd(time, &stamp->year, &stamp->month, &stamp->day);
    stamp->second = instant_s % DAY_S + fraction(match);
    stamp->has_offset = true;
    return true;
}

static bool search(const char *text, bool in_name, ThrongStamp *stamp) {
    static GOnce once = G_ONCE_INIT;
    GRegex *const *patterns = (GRegex **)g_once(&once, compile, NULL);
    for (int i = 0; i <= PATTERN_COUNT; i++) {
        /* What is no date may overlap one, as the 01 of ch01_05_01_2026 does. */
        for (int from = 0;; from = stamp->first + 1) {
            g_autoptr(GMatchInfo) match = NULL;
            if (!g_regex_match_full(patterns[i], text, -1, from, 0, &match, NULL))
                break;
            *stamp = (ThrongStamp){0};
            g_match_info_fetch_pos(match, 0, &stamp->first, &stamp->after);
            if (i == PATTERN_COUNT
                    ? take_unix(match, stamp)
                    : take_date(match, stamp) && take_time(match, stamp) && take_offset(match, in_name, stamp))
                return true;
        }
    }
    return false;
}

bool throng_stamp_find(const char *name, ThrongStamp *stamp) {
    return search(name, true, stamp);
}

static bool looks_like(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, FLAGS, 0);
}

const char *throng_stamp_read(const char *text, ThrongStamp *stamp) {
    g_autofree char *plain = g_utf8_normalize(text + (*text == '\''), -1, G_NORMALIZE_NFKC);
    text = plain ? g_strstrip(plain) : text;
    if (search(text, false, stamp)) {
        g_autofree char *before = g_strndup(text, stamp->first);
        if (!text[stamp->after] && (!*before || looks_like("^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]*$", before)))
            return NULL;
        if (looks_like("^ ?[a-z]{2,5}$", text + stamp->after))
            return "a zone's letters stand for different offsets around the world; write the offset, as +02:00";
    }
    if (looks_like("^\\d{5}([.,]\\d+)?$", text))
        return "that is a spreadsheet's count of days; format the column as date and time, and save it again";
    if (looks_like("^\\d\\d?[-./]\\d\\d?[-./]\\d\\d(?!\\d) ", text))
        return "with a year of two digits, any of the numbers may be the year; write it as 2026-05-01 17:30:00";
    if (looks_like("^\\d\\d?:\\d\\d", text))
        return "it has no date; write it as 2026-05-01 17:30:00, or add a column named date";
    g_autofree char *at_noon = g_strconcat(text, " 12:00", NULL);
    if (search(at_noon, false, stamp) && !at_noon[stamp->after])
        return "it has no time of day; write it as 2026-05-01 17:30:00";
    return "that is no date and time; write it as 2026-05-01 17:30:00";
}

bool throng_stamp_order(ThrongStamp *stamp, ThrongDateOrder order) {
    if (!stamp->needs_order || stamp->day == stamp->month)
        return true;
    int first = stamp->day;
    if (order == THRONG_MONTH_FIRST) {
        stamp->day = stamp->month;
        stamp->month = first;
    }
    stamp->needs_order = false;
    return order && is_date(stamp->year, stamp->month, stamp->day);
}

int throng_stamp_instants(const ThrongStamp *stamp, GTimeZone *zone, double instants_s[2]) {
    struct tm date = {.tm_year = stamp->year - 1900, .tm_mon = stamp->month - 1, .tm_mday = stamp->day};
    double wall_s = (double)timegm(&date) + stamp->second;
    if (stamp->has_offset) {
        instants_s[0] = wall_s - stamp->offset_s;
        return 1;
    }
    /* Each of the offsets in force before and after is right if it is also in force at the instant that it gives. */
    int count = 0;
    for (int side = -1; side <= 1; side += 2) {
        int offset_s = throng_zone_offset_s(zone, wall_s + side * DAY_S);
        double instant_s = wall_s - offset_s;
        if (throng_zone_offset_s(zone, instant_s) == offset_s && !(count && instants_s[0] == instant_s))
            instants_s[count++] = instant_s;
    }
    return count;
}

GTimeZone *throng_zone_named(const char *name) {
    if (looks_like("^(UTC|GMT|Z)$", name))
        return g_time_zone_new_utc();
    /* GLib would follow POSIX, for which UTC+2 is behind UTC. */
    int offset_s = 0;
    if (looks_like("^(UTC|GMT)? ?[-+]\\d\\d?(:?\\d\\d)?$", name))
        return read_offset(strpbrk(name, "+-"), &offset_s) ? g_time_zone_new_offset(offset_s) : NULL;
    return looks_like("^[a-z_]+(/[-+a-z_\\d]+)+$", name) ? g_time_zone_new_identifier(name) : NULL;
}
