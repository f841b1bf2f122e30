/* Where on the ground the people seen in each cell of a picture stand, and how their motion there turns into metres. */
#pragma once

#include "core/field.h"
#include "core/image.h"
#include "scene/camera.h"

/* What shows of a crowd is mostly chests and heads. Projected from the floor, its speeds would come out too high. */
#define THRONG_CHEST_M 1.2

typedef struct {
    float x, y;           /* metres; NaN where the cell shows no ground near enough to measure */
    float xu, yu, xv, yv; /* metres for a pixel to the right, and for a pixel down */
} ThrongFoothold;

typedef struct {
    ThrongFoothold *cells;
    int columns, rows, cell_px;
} ThrongFooting;

/* For the cells of `map`. */
ThrongFooting throng_footing_new(const ThrongCamera *camera, const ThrongMap *map);
void throng_footing_clear(ThrongFooting *footing);

/* The index of the cell of `map` that lies under the centre of a cell of `other`. */
static inline int throng_map_cell_under(const ThrongMap *map, const ThrongMap *other, int column, int row) {
    int x = (2 * column + 1) * other->cell_px / (2 * map->cell_px),
        y = (2 * row + 1) * other->cell_px / (2 * map->cell_px);
    return MIN(y, map->rows - 1) * map->columns + MIN(x, map->columns - 1);
}

/* `u` and `v` are in pixels a second. */
static inline ThrongParcel throng_foothold_parcel(const ThrongFoothold *hold, float u, float v, float people) {
    return (ThrongParcel){{hold->x, hold->y}, hold->xu * u + hold->xv * v, hold->yu * u + hold->yv * v, people, 0};
}

/* An empty field over the ground that the camera shows within `region`, a mask of its picture. */
ThrongField *throng_footing_field(const ThrongCamera *camera, const ThrongImagePlane *region, double start_s,
                                  double slice_s);

/* The labels of a segmentation, which has the cells of the motion, and how long ago it was made. */
typedef struct {
    const ThrongImagePlane *labels;
    double age_s;
} ThrongRecentLabels;

/* Appends to `parcels` the people of each cell, in the segment from which their motion has carried them. With a NULL
 * `motion` their velocity and their segment are unknown. */
void throng_footing_collect(const ThrongFooting *footing, const ThrongMap *people, const ThrongMotion *motion,
                            ThrongRecentLabels recent, GArray *parcels);
