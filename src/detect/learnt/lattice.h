/* The lattice of places that the detector judges, row by row. The places of a row are one cell of the cues' grid apart,
 * so that their grids share all but one column with their neighbours', and each column is pooled once. */
#pragma once

#include "detect/learnt/cues.h"

typedef struct {
    const ThrongCues *cues;
    const ThrongBodySizes *bodies;
    int width, height; /* of the picture */
    double y;          /* of the feet */
    int count;         /* of the places */
    GArray *edges, *columns, *is_pooled;
} ThrongLatticeRow;

/* The cues and the sizes outlive it. */
ThrongLatticeRow throng_lattice_row_new(const ThrongCues *cues, const ThrongBodySizes *bodies, int width, int height);
/* Where the feet of the first row are, and of the row that is `heights` below `y`. That is NaN past the last row. */
double throng_lattice_top(const ThrongLatticeRow *row);
double throng_lattice_below(const ThrongLatticeRow *row, double y, double heights);
/* Lays the row afresh, with its places moved to the right by `phase` cells. */
void throng_lattice_row_lay(ThrongLatticeRow *row, double y, double phase);
/* Refills `indices`, an array of int, with those of every second place at which there is enough foreground. */
void throng_lattice_row_suggest(const ThrongLatticeRow *row, GArray *indices);
/* THRONG_FEATURES of them, which are valid until the row is laid again. */
const int16_t *throng_lattice_row_features(ThrongLatticeRow *row, int index);
void throng_lattice_row_clear(ThrongLatticeRow *row);

static inline float throng_lattice_row_x(const ThrongLatticeRow *row, int index) {
    return g_array_index(row->edges, float, index + THRONG_CUE_COLUMNS / 2);
}

static inline ThrongPlace throng_lattice_row_place(const ThrongLatticeRow *row, int index) {
    return throng_place_at(row->bodies, (ThrongPoint){throng_lattice_row_x(row, index), row->y});
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongLatticeRow, throng_lattice_row_clear)
