/* Adding up one camera's pieces. Only three of their records are in memory at a time. */
#pragma once

#include "batch/store.h"
#include "batch/summary/series.h"

/* What all cameras add to. */
typedef struct {
    const ThrongBatchStore *store;
    const json_t *outline; /* its files gain a "run" and a "loss" as their pieces are met */
    ThrongCalendar calendar;
    FILE *crossings; /* a row for each */
    json_t *untimed; /* a row for each line of a file that has no clock time */
} ThrongCameraTotals;

typedef struct {
    char *name;
    ThrongTallyCell *cells;
} ThrongLineTally;

typedef struct {
    GArray *lines;         /* of ThrongLineTally, in the order in which they were met */
    ThrongTallyCell *seen; /* the camera's own time; no people */
    GArray *periods;       /* of ThrongPeriod: the same, joined where they touch */
    json_t *runs;          /* a row for each piece */
    json_t *warnings;      /* by their wording without the figures: the first "text", and in how many "runs" */
    int alerts;
    bool has_timed_results;
} ThrongCameraTally;

/* Of the outline's pieces from `first` until before `after`. */
ThrongCameraTally throng_tally_camera(ThrongCameraTotals *totals, int first, int after);
void throng_camera_tally_clear(ThrongCameraTally *tally);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongCameraTally, throng_camera_tally_clear)
