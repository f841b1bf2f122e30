/* The crowd around each place, a slice at a time, after Helbing, Johansson and Al-Abideen.
 *
 * People count with the weight exp(-d²/R²) / (πR²), over the share of that weight which falls on floor in view. R is
 * 0.7 m for density, so that a knot of two metres shows nearly in full, and 1 m for motion. Crowd pressure is density
 * times the variance over time of the local mean velocity. Only cells near someone are visited, and nothing but the
 * last few seconds is kept. */
#pragma once

#include "core/field.h"
#include "measure/walkable.h"

typedef struct {
    int cell;
    float density;       /* people/m² */
    float speed;         /* the mean of people's speeds; NaN where their motion is not seen */
    float drift;         /* the size of their mean velocity */
    float walkers;       /* the density of those who have a heading */
    float pressure;      /* 1/s²; NaN unless there was a crowd throughout the last seconds */
    float least_density; /* over those seconds */
} ThrongLocal;

typedef struct ThrongLocality ThrongLocality;

/* `in_view` has a flag for each cell, or is NULL if the whole site is observed. `floor` may be NULL. Both outlive it.
 */
ThrongLocality *throng_locality_new(ThrongGrid grid, double slice_s, const bool *in_view, const ThrongWalkable *floor);
/* For a site without a walkable area, before the first slice: throng_locality_surrounding then leaves out the ground
 * that the whole field shows to be wall (used_floor.h). The narrower kernels, and so the alerts, use no hindsight. */
void throng_locality_infer_floor(ThrongLocality *locality, const ThrongField *field);
/* Where no more than this can stand on a square metre, a higher local density is only the error of the estimate. */
void throng_locality_limit(ThrongLocality *locality, double most_per_m2);
/* Takes the next slice. Returns an array of ThrongLocal for the cells near anyone, valid until the next call. After a
 * slice that was not observed, which is passed as empty, pressure is unknown for some seconds. */
const GArray *throng_locality_push(ThrongLocality *locality, const ThrongParcel *parcels, int count);
/* The density over a wider area, R = 1.5 m, in which a couple is no crowd. */
float throng_locality_surrounding(ThrongLocality *locality, int cell);
/* Whether anyone could be seen standing in the cell. */
bool throng_locality_is_floor(ThrongLocality *locality, int cell);
void throng_locality_free(ThrongLocality *locality);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongLocality, throng_locality_free)
