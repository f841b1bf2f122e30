/* Crevices: gaps that someone can only just get through, as between a table and a wall. Ways pay a toll for each, so
 * that people take one only if the way round is far longer. */
#pragma once

#include "sim/routing/ways.h"

/* An array of ThrongWall: a line across each. */
GArray *throng_crevices_find(const ThrongShape *floor, const ThrongMesh *mesh, const ThrongCorner *corners, int count);
double throng_crevices_toll_m(const GArray *crevices, ThrongPoint from, ThrongPoint to);
