/* The ten or so nearest neighbours of each of a batch. */
#pragma once

#include "sim/orca/batch.h"
#include "sim/orca/bodies.h"

enum {
    THRONG_MOST_NEIGHBOURS = 16
};

/* A ThrongBody for each of a batch. */
typedef struct {
    ThrongBatchFloats x, y, vx, vy, wish_x, wish_y, radius_m, thinness;
} ThrongBatchBodies;

typedef struct {
    ThrongBatchBodies own;
    ThrongBatchBodies others[THRONG_MOST_NEIGHBOURS]; /* past someone's count, they are just any bodies */
    ThrongBatchInts counts;
    int most; /* of the counts */
} ThrongNeighbourhood;

/* For the bodies in the first `count` of `slots`, whose walkers' ranges it adjusts. The other slots must be of bodies
 * too, and get no neighbours. */
void throng_neighbourhood_find(const ThrongBodyGrid *bodies, const int slots[THRONG_BATCH], int count,
                               ThrongOrcaWalker *walkers, ThrongNeighbourhood *found);
