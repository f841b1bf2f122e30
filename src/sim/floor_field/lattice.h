/* The floor as square cells that hold one person each. Cells are linked where a straight step meets no wall, so a wall
 * thinner than a cell still parts them. */
#pragma once

#include <stdint.h>

#include "core/field.h"
#include "sim/routing/edges.h"

enum {
    /* Anticlockwise from east; the odd ones are diagonal. */
    THRONG_STEPS = 8
};

typedef struct {
    float x, y;    /* where its occupant stands, from the grid's origin: the centre, or a little further from a wall */
    float wall_m;  /* the wall field: the distance to the nearest wall, as far as walls are felt */
    float room;    /* the floor that it stands for, in cells: more or less than 1 along walls, and 0 off the floor */
    uint8_t links; /* a bit for each step */
    bool by_door;  /* a door, rather than the cells, sets the flow here */
} ThrongLatticeCell;

/* The outermost cells are off the floor, so every cell on it has eight neighbours. */
typedef struct {
    ThrongGrid grid;
    ThrongLatticeCell *tiles;
    int stride[THRONG_STEPS];
    ThrongEdges *edges;
} ThrongLattice;

/* Fails if the floor needs too many cells. */
bool throng_lattice_grid(const ThrongShape *floor, double cell_m, ThrongGrid *grid, ThrongError *error);
/* The floor lies within the one for which the grid was made. */
ThrongLattice *throng_lattice_new(const ThrongShape *floor, ThrongGrid grid);
void throng_lattice_unlink(ThrongLattice *lattice, int cell, int step);
/* Takes the cell off the floor, with all that are linked to it, if they are only a few. */
void throng_lattice_close_pocket(ThrongLattice *lattice, int cell);
void throng_lattice_free(ThrongLattice *lattice);

static inline ThrongPoint throng_lattice_point(const ThrongLattice *lattice, int cell) {
    return throng_add(lattice->grid.origin, (ThrongPoint){lattice->tiles[cell].x, lattice->tiles[cell].y});
}

static inline bool throng_lattice_linked(const ThrongLattice *lattice, int cell, int step) {
    return lattice->tiles[cell].links >> step & 1;
}

static inline ThrongPoint throng_lattice_step(const ThrongLattice *lattice, int cell, int step) {
    const ThrongLatticeCell *from = &lattice->tiles[cell], *to = from + lattice->stride[step];
    return (ThrongPoint){to->x - from->x, to->y - from->y};
}

static inline int throng_step_turned(int step, int eighths) {
    return (step + eighths) & (THRONG_STEPS - 1);
}

/* The steps along the grid, and then the diagonal ones. */
static inline int throng_step_nearest_first(int index) {
    return 2 * index % THRONG_STEPS + 2 * index / THRONG_STEPS;
}

/* The linked cell with the nearest standing point that can be seen from `at`; -1 if none is close. */
int throng_lattice_nearest(const ThrongLattice *lattice, ThrongPoint at);
