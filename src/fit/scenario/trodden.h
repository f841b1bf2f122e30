/* A walkable area from where people walked.
 *
 * Ground that no one happened to cross may still be open, so narrow gaps and small holes are closed. Beside a busy path
 * they are not: so many would not all have avoided it, and there the edge is a wall, a jamb or a pillar. */
#pragma once

#include "core/field.h"

/* Adds one person to each cell that the path enters, however often it does. */
void throng_trodden_add(const ThrongGrid *grid, ThrongPoints path, int *passes);
/* The area in one piece, as WKT that the caller frees. `passes` has how many people entered each cell, and some are not
 * 0. Gaps up to `gap_m` wide are closed. */
char *throng_trodden_area(const ThrongGrid *grid, const int *passes, double gap_m);
