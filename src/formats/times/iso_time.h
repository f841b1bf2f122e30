/* Instants, which are seconds since 1970 in UTC, to and from ISO 8601; and times of day. These are quick enough for
 * every row of a table, and refuse whatever can be read in two ways. stamp.h reads the looser spellings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A date and time with the year first, as 2026-05-01T17:30:05.2+02:00 or 2026/05/01 17:30:05. One without a zone is
 * taken as UTC, so that the result is the same on any machine. */
bool throng_iso_time_parse(const char *text, double *seconds);
/* Hours, minutes and seconds, as 17:30:05.2 or 5:30:05 PM, in seconds since midnight. */
bool throng_time_of_day_parse(const char *text, double *seconds);

/* How far the zone is ahead of UTC at that instant. */
int throng_zone_offset_s(GTimeZone *zone, double instant_s);

typedef struct {
    char text[48];
} ThrongClockText;

/* As 2026-05-01T17:30:00+02:00, with milliseconds if it has any. Empty for NaN. */
ThrongClockText throng_clock_text(GTimeZone *zone, double instant_s);
/* The same to the second and without colons, as 2026-05-01T173000+0200. The caller frees it. */
char *throng_clock_file_name(ThrongClockText clock);
