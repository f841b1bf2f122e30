/* Reading a run folder: its answer, its tables and its field. Lengths are metres, and whatever is unknown is NaN.
 * To read a run that is still in memory in this way, save it first. */
#pragma once

#include "throng/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ThrongStoredRun ThrongStoredRun;

ThrongStoredRun *throng_stored_open(const char *folder, ThrongError *error);
void throng_stored_close(ThrongStoredRun *stored);

/* The findings in a few sentences, and the content of run.json. Both are the run's. */
const char *throng_stored_answer(const ThrongStoredRun *stored);
const char *throng_stored_json(const ThrongStoredRun *stored);

typedef struct ThrongResultTable ThrongResultTable;

/* The names of the tables, from index 0: "counts", "trajectories", "boxes", "measures", "crossings", "alerts" and
 * more. NULL past the last. */
const char *throng_stored_table_name(int index);
/* Reads a whole table into memory. One that the run lacks is an error that says why: it never passes for an empty one.
 */
ThrongResultTable *throng_stored_table(const ThrongStoredRun *stored, const char *name, ThrongError *error);
void throng_result_table_free(ThrongResultTable *table);

typedef enum {
    THRONG_COLUMN_NUMBER,
    THRONG_COLUMN_WHOLE, /* ids, frames and the like */
    THRONG_COLUMN_TRUTH, /* 1 or 0 */
    THRONG_COLUMN_TEXT,
} ThrongColumnKind;

/* What it points to is the table's. */
typedef struct {
    const char *name;
    ThrongColumnKind kind;
    int rows;
    const double *numbers;    /* NULL for text */
    const char *const *texts; /* NULL unless it is text; an unknown one is NULL */
} ThrongResultColumn;

/* From index 0. False past the last. */
bool throng_result_column(const ThrongResultTable *table, int index, ThrongResultColumn *column);
/* False if there is none of that name. */
bool throng_result_column_named(const ThrongResultTable *table, const char *name, ThrongResultColumn *column);

/* Time is cut into equal slices, and the ground into square cells. Rows go along y, and columns along x. */
typedef struct {
    int slices, rows, columns;
    double start_s, slice_s;
    double origin_x_m, origin_y_m; /* the corner with the least x and y */
    double cell_m;
} ThrongFieldGrid;

typedef struct {
    float density_per_m2; /* NaN where the cell or the slice was not observed */
    float vx_m_s, vy_m_s; /* the mean velocity; NaN where there is none */
    float speed_m_s;      /* the mean speed, which opposing streams do not cancel */
} ThrongFieldCell;

bool throng_stored_field(const ThrongStoredRun *stored, ThrongFieldGrid *grid, ThrongError *error);
/* Fills rows times columns cells, row by row. False past the last slice. */
bool throng_stored_slice(const ThrongStoredRun *stored, int slice, ThrongFieldCell *cells);

#ifdef __cplusplus
}
#endif
