/* Openings: the doors and other places at which the floor is narrowest, from a corner that juts out to the wall
 * opposite. */
#pragma once

#include "sim/routing/edges.h"
#include "sim/routing/mesh.h"

/* An array of ThrongWall: a line across each opening that is narrower than `widest_m`, the narrowest first. */
GArray *throng_openings_among(const ThrongEdges *edges, double widest_m);
/* The same for a floor, for every opening in which a crowd could queue. */
GArray *throng_openings_find(const ThrongShape *floor);
