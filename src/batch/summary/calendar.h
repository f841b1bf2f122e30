/* The site's time, in equal cells: the largest that fit both a bin and a quarter of an hour. */
#pragma once

#include "core/error.h"
#include "core/json.h"

typedef struct {
    GTimeZone *zone;
    int bin_s, cell_s;
    /* Of each cell, rising. They are consecutive, but for any month or more without a single file. */
    GArray *starts_s;
    /* The index of each bin's first cell, and at last the number of cells. Bins follow the local clock, so those of
     * over an hour are shorter or longer when it changes. */
    GArray *bins;
    GArray *periods; /* of ThrongPeriod: from the first file to the last, split at those months */
    double length_s; /* their sum */
} ThrongCalendar;

/* For the files of a plan's outline. It has no cells if none has a clock time. */
bool throng_calendar_make(const json_t *outline, ThrongCalendar *calendar, ThrongError *error);
void throng_calendar_clear(ThrongCalendar *calendar);

/* The last cell that starts no later; or else the first. */
int throng_calendar_cell(const ThrongCalendar *calendar, double instant_s);
/* Whether the local clock, at that instant, stands at a multiple of the length. */
bool throng_calendar_strikes(const ThrongCalendar *calendar, double instant_s, int length_s);
/* As text, or null. */
json_t *throng_calendar_json(const ThrongCalendar *calendar, double instant_s);

static inline double throng_calendar_start(const ThrongCalendar *calendar, int cell) {
    return g_array_index(calendar->starts_s, double, cell);
}
