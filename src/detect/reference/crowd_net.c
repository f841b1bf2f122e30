#include "detect/reference/crowd_net.h"

enum {
    PATCH_PX = 14,
    PATCHES = THRONG_CROWD_TILE_PX / PATCH_PX, /* to a side */
    /* The network needs to see this far round the tile's own heads, and their bodies below them. */
    BESIDE_PX = 28,
    BELOW_PX = 84,
};

/* The network skips a patch whose first pixel has this colour. */
static const uint8_t LEFT_OUT[3] = {255, 0, 255};
/* In tiles: what a run costs however few patches it has. */
static const double FIXED_COST = 0.08;
/* Less density in a cell, and a lower peak, are the network's noise. */
static const float LEAST_DENSITY = 5e-4F, LEAST_PEAK = 0.02F;

/* The outputs for one tile. */
typedef struct {
    const float *density, *heads, *box;
    int side; /* cells */
    const ThrongCrowdTile *tile;
    bool is_shown[PATCHES][PATCHES];
} Maps;

/* Returns how many are shown, or 0 if the tile owns none of them. */
static int choose_patches(Maps *maps, const ThrongSearchArea *area) {
    const ThrongCrowdTile *tile = maps->tile;
    float px = (float)(1 / tile->scale), side = PATCH_PX * px;
    ThrongBox owned = tile->owned,
              around = {owned.left - BESIDE_PX * px, owned.top - BESIDE_PX * px, owned.width + 2 * BESIDE_PX * px,
                        owned.height + (BESIDE_PX + BELOW_PX) * px};
    int shown = 0;
    bool owns_any = false;
    for (int row = 0; row < PATCHES; row++) {
        for (int column = 0; column < PATCHES; column++) {
            ThrongBox patch = {(float)tile->crop.left + (float)column * side, (float)tile->crop.top + (float)row * side,
                               side, side};
            bool is_shown = throng_box_shared_area(patch, around) > 0 && throng_search_area_touches(area, patch);
            shown += maps->is_shown[row][column] = is_shown;
            owns_any |= is_shown && throng_box_shared_area(patch, owned) > 0;
        }
    }
    return owns_any * shown;
}

static bool is_cell_shown(const Maps *maps, int column, int row) {
    return maps->is_shown[row * PATCHES / maps->side][column * PATCHES / maps->side];
}

static bool is_peak(const Maps *maps, int column, int row) {
    int own = row * maps->side + column;
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, maps->side - 1); y++) {
        for (int x = MAX(column - 1, 0); x <= MIN(column + 1, maps->side - 1); x++) {
            int other = y * maps->side + x;
            if (is_cell_shown(maps, x, y) &&
                (maps->heads[other] > maps->heads[own] || (maps->heads[other] == maps->heads[own] && other < own)))
                return false;
        }
    }
    return true;
}

static void read_cell(const Maps *maps, int column, int row, ThrongReferenceLook *look) {
    const ThrongCrowdTile *tile = maps->tile;
    double cell_px = (double)THRONG_CROWD_TILE_PX / maps->side / tile->scale;
    ThrongPoint head = {tile->crop.left + (column + 0.5) * cell_px, tile->crop.top + (row + 0.5) * cell_px};
    ThrongBox square = {(float)(head.x - cell_px / 2), (float)(head.y - cell_px / 2), (float)cell_px, (float)cell_px};
    float owned = throng_box_shared_area(square, tile->owned) / (square.width * square.height);
    ptrdiff_t cells = (ptrdiff_t)maps->side * maps->side, cell = (ptrdiff_t)row * maps->side + column;
    const float *box = &maps->box[cell];
    float height = expf(box[2 * cells]) / (float)tile->scale, width = expf(box[3 * cells]) / (float)tile->scale;
    ThrongPoint middle = throng_add(head, throng_scale((ThrongPoint){box[0], box[cells]}, 1 / tile->scale));
    ThrongDetection person = {
        {(float)middle.x - width / 2, (float)middle.y - height / 2, width, height}, maps->heads[cell], {NAN, NAN}};
    if (owned <= 0 || !is_cell_shown(maps, column, row) || !isfinite(middle.x + middle.y + width + height))
        return;
    ThrongMass mass = throng_box_mass(person.box, owned * maps->density[cell]);
    if (maps->density[cell] > LEAST_DENSITY)
        g_array_append_val(look->masses, mass);
    if (owned > 0.5F && person.confidence > LEAST_PEAK && is_peak(maps, column, row))
        g_array_append_val(look->boxes, person);
}

bool throng_crowd_net_run(ThrongNet *net, const ThrongPicture *picture, const ThrongCrowdTile *tile,
                          const ThrongSearchArea *area, ThrongReferenceLook *look, ThrongError *error) {
    Maps maps = {.tile = tile};
    int shown = choose_patches(&maps, area);
    if (!shown)
        return true;
    look->cost += FIXED_COST + (double)shown / (PATCHES * PATCHES);
    const int side = THRONG_CROWD_TILE_PX;
    g_autofree uint8_t *pixels =
        throng_resample_rgb(picture, tile->crop, CLAMP((int)lround(tile->crop.width * tile->scale), 1, side),
                            CLAMP((int)lround(tile->crop.height * tile->scale), 1, side), side, side);
    for (ptrdiff_t row = 0; row < PATCHES; row++)
        for (ptrdiff_t column = 0; column < PATCHES; column++)
            if (!maps.is_shown[row][column])
                memcpy(pixels + (row * side + column) * PATCH_PX * 3, LEFT_OUT, sizeof LEFT_OUT);
    g_autoptr(ThrongNetResult) result = throng_net_run(net, pixels, side, side, error);
    if (!result)
        return false;
    const ThrongNetOutput *density = throng_net_output(result, "density"), *heads = throng_net_output(result, "heads");
    const ThrongNetOutput *box = throng_net_output(result, "box");
    if (!density || !heads || !box || density->axes != 4 ||
        density->count != (size_t)density->size[3] * density->size[3] || heads->count != density->count ||
        box->count != 4 * density->count)
        return throng_fail(error, "crowd.onnx: lacks the square outputs density, heads and box; remove it from the "
                                  "folder that THRONG_MODELS names");
    maps.density = density->values;
    maps.heads = heads->values;
    maps.box = box->values;
    maps.side = density->size[3];
    for (int row = 0; row < maps.side; row++)
        for (int column = 0; column < maps.side; column++)
            read_cell(&maps, column, row, look);
    return true;
}
