/* The rows of a trajectory file, whatever its format, and their assembly into tracks. */
#pragma once

#include "core/shape.h"
#include "formats/simulators/shift.h"
#include "formats/tracks/trajectory_file.h"

typedef struct {
    double frame; /* fractional where the file gives times */
    ThrongPoint at;
    int person; /* an index into the people */
    int line;   /* in a binary file, the record */
} ThrongRow;

typedef struct {
    int id;
    int rows;
    float z_m;
} ThrongRowPerson;

typedef struct {
    const char *path;
    const char *format;
    double fps;            /* 0: the times must tell */
    bool in_seconds;       /* the rows' frames are still times */
    double metres;         /* in the file's unit of length */
    bool unit_assumed;     /* nothing names a unit, and metres were taken */
    bool is_unbroken;      /* people are there between their rows, however far apart those are */
    ThrongShift shift;     /* that the export made from which the file stems */
    ThrongShape *walkable; /* or NULL */
    GArray *people;        /* of ThrongRowPerson */
    GArray *rows;          /* of ThrongRow, in metres */
    GHashTable *indices;   /* from an id to its index plus 1 */
} ThrongRows;

ThrongRows throng_rows_new(const char *path, const char *format);
/* Adds them if they are new. The pointer lasts until someone else is added. */
ThrongRowPerson *throng_rows_person(ThrongRows *rows, int id);
/* `moment` is a frame or a time, and `at` is in the file's unit. */
bool throng_rows_add(ThrongRows *rows, int id, double moment, ThrongPoint at, int line, ThrongError *error);
/* Orders the rows person by person and by rising frame, on an even clock to which `offset_s` is added. */
bool throng_rows_settle(ThrongRows *rows, double offset_s, ThrongRun *run, ThrongError *error);
/* Fills the run's trajectories from settled rows. Short gaps are interpolated; a long one begins a new person. */
bool throng_rows_assemble(const ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error);
void throng_rows_clear(ThrongRows *rows);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongRows, throng_rows_clear)
