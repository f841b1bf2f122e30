/* Where the walls are, if the scene does not say: next to ground that many people walk over, and that no one steps off.
 *
 * Without this, the outside of a corridor would count as empty floor, and thin the density around its people. */
#pragma once

#include "core/field.h"

/* For each of `cells`, which reach some metres beyond the field's grid, the share that is taken for floor. It is 1
 * wherever too few people came near to tell. NULL if the cells are too coarse. The caller frees it. */
float *throng_used_floor(const ThrongField *field, ThrongGrid cells);
