/* Times as people and programs write them in tables. Spellings that can be read in two ways are refused. */
#pragma once

#include <stdbool.h>

/* A date and time with the year first, as 2026-05-01T17:30:05.2+02:00 or 2026/05/01 17:30:05, in seconds since 1970.
 * One without a zone is taken as UTC, so that the result is the same on any machine. */
bool throng_date_parse(const char *text, double *seconds);
/* Hours, minutes and seconds, as 17:30:05.2 or 5:30:05 PM, in seconds since midnight. */
bool throng_time_of_day_parse(const char *text, double *seconds);
