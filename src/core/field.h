/* The field: how many people are where, moving how, over time.
 *
 * Time is cut into equal slices. A slice is a list of parcels, one for each cell and direction of walking, so two
 * streams that share a cell keep their own velocities. Tracks and optical flow both reduce to parcels. */
#pragma once

#include "core/error.h"
#include "core/geometry.h"

/* Square cells on the ground, row by row from `origin`, the corner with the least x and y. */
typedef struct {
    ThrongPoint origin;
    double cell_m;
    int columns, rows;
} ThrongGrid;

typedef struct {
    ThrongPoint at;
    float vx, vy; /* m/s; NaN where the people are seen but their motion is not */
    float people; /* the mean number over the slice */
    int segment;  /* the label of their flow segment in this slice, from 1; 0 if they are in none, or it is unknown */
} ThrongParcel;

/* A slice summed by cell. */
typedef struct {
    float density; /* people/m²; NaN where the cell or the slice was not observed */
    float vx, vy;  /* the mean velocity; NaN where there is none */
    float speed;   /* the mean speed, which opposing streams do not cancel */
} ThrongCell;

typedef struct {
    ThrongGrid grid;
    double start_s, slice_s;
    bool *in_view; /* for each cell; all true at first */
    GArray *slices;
    struct ThrongSpill *parcels;
} ThrongField;

/* Covers the rectangle, with cells doubled in size until neither side has more than 256. */
ThrongGrid throng_grid_covering(ThrongPoint low, ThrongPoint high, double cell_m);
/* The index of the cell that holds the point, or -1. */
int throng_grid_cell(const ThrongGrid *grid, ThrongPoint at);
ThrongPoint throng_grid_centre(const ThrongGrid *grid, int cell);

static inline int throng_grid_size(const ThrongGrid *grid) {
    return grid->columns * grid->rows;
}

ThrongField *throng_field_new(ThrongGrid grid, double start_s, double slice_s);
/* Adds the next slice. Parcels that share a cell and a direction are merged; those off the grid are dropped. */
void throng_field_append(ThrongField *field, const ThrongParcel *parcels, int count);
/* Multiplies the people of a slice. NaN marks it as not observed. */
void throng_field_rescale(ThrongField *field, int slice, float factor);
bool throng_field_check(const ThrongField *field, ThrongError *error);
void throng_field_free(ThrongField *field);

int throng_field_slices(const ThrongField *field);
/* The middle of the slice. */
double throng_field_time(const ThrongField *field, int slice);
/* Everyone in the slice; NaN if it was not observed. */
float throng_field_people(const ThrongField *field, int slice);
/* Refills `parcels`, an array of ThrongParcel. Returns false, leaving it empty, if the slice was not observed. */
bool throng_field_parcels(const ThrongField *field, int slice, GArray *parcels);
/* Fills one cell for each of the grid's. */
void throng_field_cells(const ThrongField *field, int slice, ThrongCell *cells);
