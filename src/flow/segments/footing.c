#include "flow/segments/footing.h"

enum {
    PROBE_PX = 4
};

static const double CELL_M = 0.5;
/* Where a pixel spans more ground than this, as near the horizon, no place or speed can be told. */
static const double COARSEST_M_PER_PX = 0.6;

static ThrongFoothold foothold_at(const ThrongCamera *camera, ThrongPoint px) {
    const ThrongFoothold none = {.x = NAN, .y = NAN};
    ThrongPoint at, right, below;
    if (!throng_camera_locate(camera, px, THRONG_CHEST_M, &at) ||
        !throng_camera_locate(camera, (ThrongPoint){px.x + 0.1, px.y}, THRONG_CHEST_M, &right) ||
        !throng_camera_locate(camera, (ThrongPoint){px.x, px.y + 0.1}, THRONG_CHEST_M, &below))
        return none;
    right = throng_scale(throng_subtract(right, at), 10);
    below = throng_scale(throng_subtract(below, at), 10);
    if (MAX(throng_length(right), throng_length(below)) > COARSEST_M_PER_PX)
        return none;
    return (ThrongFoothold){at.x, at.y, right.x, right.y, below.x, below.y};
}

ThrongFooting throng_footing_new(const ThrongCamera *camera, const ThrongMap *map) {
    ThrongFooting footing = {g_new(ThrongFoothold, (size_t)map->columns * map->rows), map->columns, map->rows,
                             map->cell_px};
    for (int row = 0, cell = 0; row < map->rows; row++)
        for (int column = 0; column < map->columns; column++)
            footing.cells[cell++] =
                foothold_at(camera, throng_scale((ThrongPoint){column + 0.5, row + 0.5}, map->cell_px));
    return footing;
}

void throng_footing_clear(ThrongFooting *footing) {
    g_free(footing->cells);
    *footing = (ThrongFooting){0};
}

static bool shows(const ThrongCamera *camera, const ThrongImagePlane *region, ThrongPoint ground) {
    ThrongPoint px;
    return throng_camera_project(camera, ground, THRONG_CHEST_M, &px) && px.x >= 0 && px.y >= 0 &&
           px.x < region->width && px.y < region->height && throng_row(region, (int)px.y)[(int)px.x] &&
           !isnan(foothold_at(camera, px).x);
}

ThrongField *throng_footing_field(const ThrongCamera *camera, const ThrongImagePlane *region, double start_s,
                                  double slice_s) {
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int y = 0; y < region->height + PROBE_PX; y += PROBE_PX) {
        for (int x = 0; x < region->width + PROBE_PX; x += PROBE_PX) {
            ThrongFoothold hold = foothold_at(camera, (ThrongPoint){x, y});
            if (!isnan(hold.x))
                throng_extent_add(&low, &high, (ThrongPoint){hold.x, hold.y});
        }
    }
    ThrongField *field = throng_field_new(throng_grid_covering(low, high, CELL_M), start_s, slice_s);
    for (int cell = 0; cell < throng_grid_size(&field->grid); cell++)
        field->in_view[cell] = shows(camera, region, throng_grid_centre(&field->grid, cell));
    return field;
}

static int label_behind(ThrongRecentLabels recent, const ThrongMotion *motion, int cell) {
    float back = (float)(recent.age_s / motion->u.cell_px);
    int column = cell % motion->u.columns, row = cell / motion->u.columns;
    float x = (float)column + 0.5F - back * motion->u.values[cell],
          y = (float)row + 0.5F - back * motion->v.values[cell];
    bool inside = x >= 0 && y >= 0 && x < (float)motion->u.columns && y < (float)motion->u.rows;
    return inside ? throng_row(recent.labels, (int)y)[(int)x] : 0;
}

/* A cell takes the flow under its centre, not a blend: between two streams a blend is a speed that no one has. */
void throng_footing_collect(const ThrongFooting *footing, const ThrongMap *people, const ThrongMotion *motion,
                            ThrongRecentLabels recent, GArray *parcels) {
    guint count = parcels->len;
    ThrongParcel *next = (ThrongParcel *)g_array_set_size(parcels, count + people->columns * people->rows)->data;
    for (int row = 0, cell = 0; row < people->rows; row++) {
        for (int column = 0; column < people->columns; column++, cell++) {
            if (!(people->values[cell] > 0) || isnan(footing->cells[cell].x))
                continue;
            int there = motion ? throng_map_cell_under(&motion->u, people, column, row) : 0;
            float u = motion ? motion->u.values[there] : NAN, v = motion ? motion->v.values[there] : NAN;
            next[count] = throng_foothold_parcel(&footing->cells[cell], u, v, people->values[cell]);
            next[count++].segment = motion ? label_behind(recent, motion, there) : 0;
        }
    }
    g_array_set_size(parcels, count);
}
