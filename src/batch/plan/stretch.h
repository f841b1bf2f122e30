/* Stretches: the runs of a camera's files that follow each other without a gap. */
#pragma once

#include "batch/plan/recording.h"

/* A file's place in its stretch. Its footage from `overlap_s` on is spread evenly over the period, which ends where
 * the next file's begins. So a recorder's drift is taken up file by file, and never adds up. */
typedef struct {
    int file; /* an index into the recordings */
    double from_s, to_s;
} ThrongSpan;

/* Returns GArrays of ThrongSpan, by camera and time. Each file that has no clock time is a stretch of its own, from 0.
 * Marks the recordings that repeat or overlap others, and adds sentences on them to `notes`. */
GPtrArray *throng_stretches_find(GPtrArray *recordings, GPtrArray *notes);
