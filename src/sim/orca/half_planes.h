/* The velocity nearest to a wish that lies in a disc and in a set of half-planes, by incremental linear programming.
 * The plane that is broken worst is taken next, so that only the few that matter are ever looked at singly. */
#pragma once

#include <stdbool.h>

#include "sim/orca/batch.h"

enum {
    THRONG_MOST_PLANES = 48
};

typedef struct {
    ThrongBatchFloats x, y;
} ThrongVelocities;

/* A velocity v is allowed if v.x * x + v.y * y <= limit. A normal has length 1, unless its limit is infinite. */
typedef struct {
    ThrongBatchFloats x, y, limit;
} ThrongHalfPlanes;

/* A problem for each of a batch. */
typedef struct {
    ThrongHalfPlanes planes[THRONG_MOST_PLANES];
    ThrongBatchFloats speed; /* the disc's radius */
    ThrongVelocities wish;   /* in the disc */
    int count;
} ThrongLinearPrograms;

/* Solves those that are flagged `open`, and leaves the flag on those whose planes allow no velocity. Returns whether
 * there are any such. Only the velocities of the solved ones are written. */
bool throng_planes_solve(const ThrongLinearPrograms *programs, ThrongBatchInts open, ThrongVelocities *best);
