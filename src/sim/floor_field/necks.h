/* Necks: the doors and other places at which the floor is narrowest, with their true widths. On cells alone a door of
 * 1 m would be two or three people wide, as it happened to fall. */
#pragma once

#include "sim/floor_field/lattice.h"

typedef struct {
    ThrongPoint from, to;
    double free_s; /* when it will have let through all who have stepped into it */
} ThrongNeck;

typedef struct {
    GArray *all;         /* of ThrongNeck, narrowest first */
    GHashTable *of_step; /* the neck that a step crosses */
} ThrongNecks;

/* Unlinks the cells on either side of every gap that is too narrow for a body, and closes the pockets
 * behind, so that no one is put there. */
void throng_necks_shut(ThrongLattice *lattice, double narrowest_m);
/* Also marks the lattice's tiles that are `by_door`. */
ThrongNecks throng_necks_find(ThrongLattice *lattice);
void throng_necks_clear(ThrongNecks *necks);
/* The neck that a step from a cell `by_door` crosses, or NULL. */
ThrongNeck *throng_neck_crossed(const ThrongNecks *necks, int cell, int step);
