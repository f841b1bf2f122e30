/* What an export did to places and times, recorded so that the import of the simulator's result can undo it.
 *
 * The record is a file in the export's folder. Where a format has room for a text, it travels in the result too. */
#pragma once

#include "core/error.h"
#include "core/geometry.h"

#define THRONG_SHIFT_FILE "throng-export.ini"
/* Menge never flushes its output, so up to this much is missing from the end of every file. */
#define THRONG_MENGE_UNWRITTEN_BYTES 8192

typedef struct {
    bool known;
    ThrongPoint origin;    /* our place of the export's (0, 0) */
    double start_s;        /* our time of its 0 s */
    ThrongPoint low, high; /* the corners of its floor, in its own coordinates */
    bool has_walls;        /* false if the floor is only a frame round the tracks */
    int people;            /* who were exported */
} ThrongShift;

ThrongShift throng_shift_none(void);
/* The caller frees it. */
char *throng_shift_record(const ThrongShift *shift, const char *kind);
/* Any text may be given: one that is no record of that kind of export leaves the shift as it is. */
bool throng_shift_parse(const char *text, const char *kind, const char *path, ThrongShift *shift, ThrongError *error);
/* Looks in the folder of a result, and in the few above it. */
bool throng_shift_find(const char *result, const char *kind, ThrongShift *shift, ThrongError *error);
