/* The walls of a floor as segments, listed by the cells that they pass near. */
#pragma once

#include "core/field.h"
#include "core/shape.h"

/* A cell knows of the walls within this many cells of its centre: enough for any step from it. */
#define THRONG_EDGE_REACH 2.5

/* The floor lies to its left. */
typedef struct {
    ThrongPoint from, to;
    int before, after; /* its neighbours along the wall */
} ThrongEdge;

typedef struct {
    ThrongGrid grid;
    GArray *all; /* of ThrongEdge */
    int *first;  /* for each cell, where its list starts in `lists`; -1 for none */
    GArray *lists;
} ThrongEdges;

ThrongEdges *throng_edges_new(const ThrongShape *floor, ThrongGrid grid);
void throng_edges_free(ThrongEdges *edges);

/* For each cell, whether its centre is on the floor. The caller frees it. */
bool *throng_edges_enclosed(const ThrongEdges *edges);
/* The distance from `at`, in or next to the cell, to the nearest wall that the cell knows of, and the place on it. */
double throng_edges_nearest(const ThrongEdges *edges, int cell, ThrongPoint at, ThrongPoint *place);
/* Whether a step from in or next to the cell keeps further than `margin` from every wall. */
bool throng_edges_clear(const ThrongEdges *edges, int cell, ThrongPoint from, ThrongPoint to, double margin);
/* Appends the cell's walls to an array of int. */
void throng_edges_list(const ThrongEdges *edges, int cell, GArray *indices);

/* Refills `cells`, an array of int, with those whose centres lie within `reach` of the segment. */
void throng_cells_along(const ThrongGrid *grid, ThrongPoint from, ThrongPoint to, double reach, GArray *cells);
