/* Another tool's coordinates brought onto ours, from a few places that are known in both.
 *
 * The map is the least-squares turn and shift (Umeyama 1991), mirrored if that fits clearly better. It stretches only a
 * file that does not state its unit, since a stretch changes every speed and density. */
#pragma once

#include "core/error.h"
#include "core/shape.h"

/* A file whose coordinates are to be aligned. */
typedef struct {
    double metres;     /* in its unit of length */
    bool unit_assumed; /* nothing names that unit */
    ThrongAffine map;  /* found: from its metres to ours */
    double residual_m; /* found */
} ThrongAlignment;

/* Adds sentences on the fit to `notes`. */
bool throng_alignment_fit(const char *points_path, ThrongAlignment *alignment, GPtrArray *notes, ThrongError *error);
