/* Those present, sorted into the rows and cells of a grid, so that the people near a place lie in a few runs of each
 * array. Places are relative to the grid's origin, since a float cannot hold a map's coordinates. */
#pragma once

#include "sim/world.h"

/* What the model keeps for each agent. */
typedef struct {
    float range_m; /* adjusted, step by step, to hold the usual number of neighbours */
    float patience_s, stuck_s, headway_m;
    float edging;   /* 0 to 1: how far they have turned their shoulders to those who come the other way */
    float thinness; /* 0 to 1 */
    float lane_m;   /* how far to their left the line lies that they have chosen */
    float sway;     /* of variance 1 */
} ThrongOrcaWalker;

/* What neighbours see of someone: one vector. */
typedef struct {
    float x, y, vx, vy, wish_x, wish_y, radius_m, thinness;
} ThrongBody;

typedef struct {
    float *x, *y, *vx, *vy, *wish_x, *wish_y; /* again, for searches */
    ThrongBody *seen;
    int *agents;
    bool *is_image; /* of someone on another piece of the sheet, who is avoided but not moved */
    int count;
    float cells_per_m;
    int columns, rows;
    int *starts; /* of each cell in the arrays */
    /* Of each of those present, and then of the images. */
    ThrongBody *unsorted;
    int *cells;
} ThrongBodyGrid;

enum {
    THRONG_BODIES_PADDING = 16 /* a kernel may read this far past the last */
};

/* The first and last column and row. */
typedef struct {
    int left, right, bottom, top;
} ThrongCellRange;

/* The cells that lie within those distances of a place, along each axis. */
static inline ThrongCellRange throng_bodies_around(const ThrongBodyGrid *bodies, float x, float y, float x_m,
                                                   float y_m) {
    float per_m = bodies->cells_per_m;
    return (ThrongCellRange){MAX((int)((x - x_m) * per_m), 0), MIN((int)((x + x_m) * per_m), bodies->columns - 1),
                             MAX((int)((y - y_m) * per_m), 0), MIN((int)((y + y_m) * per_m), bodies->rows - 1)};
}

ThrongBodyGrid throng_bodies_new(int capacity);
/* Cells are as wide as the walkers' mean range, or more if people are far apart. */
void throng_bodies_sort(ThrongBodyGrid *bodies, const ThrongWorld *world, const ThrongOrcaWalker *walkers);
void throng_bodies_clear(ThrongBodyGrid *bodies);
