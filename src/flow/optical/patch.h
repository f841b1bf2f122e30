/* Patches of 8 by 8 pixels, and how they are sought in another picture: the inner loop of flow and of steadying.
 * A row of a patch is one vector. Sums run in a fixed order, so every CPU variant gives the same bits. */
#pragma once

#include <glib.h>

#include "core/lanes.h"
#include "flow/optical/pyramid.h"

enum {
    THRONG_PATCH = THRONG_LANES
};

typedef struct {
    float x, y;
} ThrongDisplacement;

typedef struct {
    ThrongLanes pixels[THRONG_PATCH], weights[THRONG_PATCH];
    ThrongLanes slope_x[THRONG_PATCH], slope_y[THRONG_PATCH]; /* weighted */
    float xx, xy, yy;                                         /* sums of products of the slopes */
    int left, top;
} ThrongPatch;

/* How a patch compares with the other picture at one shift. */
typedef struct {
    ThrongLanes difference[THRONG_PATCH]; /* weighted */
    float cost;                           /* its mean square */
    ThrongDisplacement shift;
} ThrongFit;

THRONG_INLINE float throng_shift_gap(ThrongDisplacement a, ThrongDisplacement b) {
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* Takes the patch at `left` and `top` from a level, under the weights that the caller has set. */
THRONG_INLINE void throng_patch_take(ThrongPatch *patch, const ThrongPyramidLevel *level) {
    ThrongLanes xx = {0}, xy = {0}, yy = {0};
    const float *row = throng_level_row(level, patch->top) + patch->left;
    for (int y = 0; y < THRONG_PATCH; y++, row += level->stride) {
        ThrongLanes half = patch->weights[y] * 0.5F;
        ThrongLanes across = (throng_lanes_load(row + 1) - throng_lanes_load(row - 1)) * half;
        ThrongLanes down = (throng_lanes_load(row + level->stride) - throng_lanes_load(row - level->stride)) * half;
        patch->pixels[y] = throng_lanes_load(row);
        patch->slope_x[y] = across;
        patch->slope_y[y] = down;
        xx += across * across;
        xy += across * down;
        yy += down * down;
    }
    patch->xx = throng_lanes_sum(&xx);
    patch->xy = throng_lanes_sum(&xy);
    patch->yy = throng_lanes_sum(&yy);
}

/* The shift is cut short where it would leave the level's margin. */
THRONG_INLINE void throng_patch_compare(const ThrongPatch *patch, const ThrongPyramidLevel *other,
                                        ThrongDisplacement shift, ThrongFit *fit) {
    float x = (float)(patch->left + THRONG_MARGIN) + shift.x, y = (float)(patch->top + THRONG_MARGIN) + shift.y;
    x = CLAMP(x, 0, (float)(other->width + 2 * THRONG_MARGIN - THRONG_PATCH - 1));
    y = CLAMP(y, 0, (float)(other->height + 2 * THRONG_MARGIN - THRONG_PATCH - 1));
    int left = (int)x, top = (int)y;
    ptrdiff_t stride = other->stride;
    float across = x - (float)left, down = y - (float)top;
    const float *row = throng_level_row(other, top - THRONG_MARGIN) + left - THRONG_MARGIN;
    ThrongLanes above = throng_lanes_load(row), squares = {0};
    above += (throng_lanes_load(row + 1) - above) * across;
    for (int k = 0; k < THRONG_PATCH; k++) {
        row += stride;
        ThrongLanes below = throng_lanes_load(row);
        below += (throng_lanes_load(row + 1) - below) * across;
        ThrongLanes difference = (above - patch->pixels[k] + (below - above) * down) * patch->weights[k];
        fit->difference[k] = difference;
        squares += difference * difference;
        above = below;
    }
    fit->shift = shift;
    fit->cost = throng_lanes_sum(&squares) / (THRONG_PATCH * THRONG_PATCH);
}

/* One Gauss-Newton step from a fit. Damping holds it still along an edge, where the patch says nothing. */
THRONG_INLINE ThrongDisplacement throng_patch_step(const ThrongPatch *patch, const ThrongFit *fit) {
    ThrongLanes across = {0}, down = {0};
    for (int y = 0; y < THRONG_PATCH; y++) {
        across += fit->difference[y] * patch->slope_x[y];
        down += fit->difference[y] * patch->slope_y[y];
    }
    float pull_x = throng_lanes_sum(&across), pull_y = throng_lanes_sum(&down);
    float damping = THRONG_PATCH * THRONG_PATCH + 0.02F * (patch->xx + patch->yy);
    float xx = patch->xx + damping, yy = patch->yy + damping, scale = 1 / (xx * yy - patch->xy * patch->xy);
    return (ThrongDisplacement){fit->shift.x - (yy * pull_x - patch->xy * pull_y) * scale,
                                fit->shift.y - (xx * pull_y - patch->xy * pull_x) * scale};
}
