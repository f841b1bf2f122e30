/* Sources and exits from the places at which tracks begin or end.
 *
 * The circle that holds the most of them is a doorway; its places are taken away, and the search repeats. A doorway is
 * drawn as a strip along its places, at their median depth, so that a simulated walk is as long as the observed one. */
#pragma once

#include "fit/scenario/floor.h"

typedef struct {
    ThrongPoint middle;
    ThrongPoints polygon; /* the caller's */
} ThrongDoorway;

/* Returns an array of ThrongDoorway, busiest first. `chosen` gets each place's index in it, or -1 for one of the few
 * that lie apart. A doorway has at least the `fewest`. */
GArray *throng_doorways_find(const ThrongPoint *places, int count, double diameter_m, int fewest,
                             const ThrongFloor *floor, int *chosen);
