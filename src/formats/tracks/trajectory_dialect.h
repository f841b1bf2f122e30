/* What the columns of a trajectory file mean, from its header and the user's options. Nothing is guessed. */
#pragma once

#include "formats/table/table.h"
#include "formats/tracks/trajectory_file.h"

typedef struct {
    const char *format;
    int id, frame, time, x, y, z; /* columns, or -1; there is a frame or a time */
    double metres;                /* in one unit of length; 0 if nothing says */
    double seconds;               /* in one unit of time */
    double fps;                   /* 0 if the times must tell */
} ThrongDialect;

/* 0 for a name that is no unit of length. */
double throng_unit_metres(const char *name);
/* `format` is NULL if the header must tell. Warnings go to the run. */
bool throng_dialect_find(ThrongTable *table, const char *format, const ThrongImport *import, ThrongDialect *dialect,
                         ThrongRun *run, ThrongError *error);
