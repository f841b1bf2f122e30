/* How much longer each cell takes to cross for the crowd that is on it. With this in the static field, people walk
 * round a jam, and use the whole width of a bend instead of queueing at its inner corner. */
#pragma once

#include "sim/floor_field/lattice.h"

typedef struct {
    float *people;   /* how many are in each cell, and were of late */
    float *slowness; /* 1 on an empty floor */
    bool any;        /* whether it is more than 1 anywhere */
} ThrongCrowding;

ThrongCrowding throng_crowding_new(const ThrongGrid *grid);
void throng_crowding_clear(ThrongCrowding *crowding);
/* Call it for everyone, and then update. */
void throng_crowding_count(ThrongCrowding *crowding, int cell);
/* Slowness grows by `weight` for each person/m² in a crowd. */
void throng_crowding_update(ThrongCrowding *crowding, const ThrongLattice *lattice, double weight);
