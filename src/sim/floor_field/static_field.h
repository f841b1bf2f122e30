/* The static field: how far it is to walk from each cell to an exit. Found by fast marching over the triangles between
 * neighbouring cells, so that it is the true distance in every direction, and not a count of steps. */
#pragma once

#include "sim/floor_field/lattice.h"

/* Metres for each cell, each counted `slowness` times unless that is NULL; INFINITY where there is no way.
 * The exit is convex. The caller frees it. */
float *throng_static_field(const ThrongLattice *lattice, ThrongPoints exit, const float *slowness);
/* The steepest descent, as long as it is steep; 0 where the field is level. */
ThrongPoint throng_static_descent(const ThrongLattice *lattice, const float *field, int cell);
/* Whether the cell is in the exit, or as near to a very shallow one as cells come. */
bool throng_static_reached(const ThrongLattice *lattice, const float *field, int cell);
