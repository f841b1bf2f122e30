/* Those present, sorted into the rows and cells of a grid, so that the people near a place lie in a few runs of each
 * array. Places are relative to the grid's origin, since a float cannot hold a map's coordinates. */
#pragma once

#include "sim/world.h"

/* What neighbours see of someone: one vector. */
typedef struct {
    float x, y, vx, vy, wish_x, wish_y, radius_m, thinness;
} ThrongBody;

typedef struct {
    float *x, *y;     /* again, for the search */
    ThrongBody *seen; /* the sort leaves the radius and the thinness to its caller */
    int *agents;
    bool *is_image; /* of someone on another piece of the sheet, who is avoided but not moved */
    int count;
    float cells_per_m;
    int columns, rows;
    int *starts; /* of each cell in the arrays */
    int *cells;  /* of each of those present, and then of the images */
} ThrongBodyGrid;

enum {
    THRONG_BODIES_PADDING = 8 /* a kernel may read this far past the last */
};

ThrongBodyGrid throng_bodies_new(int capacity);
/* Cells are `cell_m` wide, or more if people are far apart. */
void throng_bodies_sort(ThrongBodyGrid *bodies, const ThrongWorld *world, double cell_m);
void throng_bodies_clear(ThrongBodyGrid *bodies);
