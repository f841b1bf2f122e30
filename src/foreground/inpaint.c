#include "foreground/inpaint.h"

#include "core/kernel.h"

#include "foreground/masks.h"

enum {
    FINEST_CELL_PX = 8,
    MOST_LEVELS = 16
};

/* Known pixels are averaged over ever larger cells; then each level, coarsest first, fills the gaps of the next. */
void throng_inpaint(ThrongImagePlane *plane, const ThrongImagePlane *known) {
    if (throng_mask_share(known) == 1)
        return;
    int coarser = plane->width > known->width ? 1 : 0, levels = 0;
    ThrongMap sums[MOST_LEVELS], weights[MOST_LEVELS];
    for (int cell = FINEST_CELL_PX; !levels || cell < 2 * MAX(plane->width, plane->height); cell *= 2, levels++) {
        sums[levels] = throng_map_new(plane->width, plane->height, cell);
        weights[levels] = throng_map_new(plane->width, plane->height, cell);
    }
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0; x < plane->width; x++) {
            float weight = throng_row(known, y >> coarser)[x >> coarser] ? 1 : 1e-6F;
            throng_map_row(sums, y / FINEST_CELL_PX)[x / FINEST_CELL_PX] += weight * (float)throng_row(plane, y)[x];
            throng_map_row(weights, y / FINEST_CELL_PX)[x / FINEST_CELL_PX] += weight;
        }
    }
    for (int level = 1; level < levels; level++) {
        for (int row = 0; row < sums[level - 1].rows; row++) {
            for (int column = 0; column < sums[level - 1].columns; column++) {
                throng_map_row(&sums[level], row / 2)[column / 2] += throng_map_row(&sums[level - 1], row)[column];
                throng_map_row(&weights[level], row / 2)[column / 2] +=
                    throng_map_row(&weights[level - 1], row)[column];
            }
        }
    }
    sums[levels - 1].values[0] /= weights[levels - 1].values[0];
    for (int level = levels - 2; level >= 0; level--) {
        int cell = sums[level].cell_px;
        float lent = (float)(cell * cell) / 8;
        for (int row = 0; row < sums[level].rows; row++) {
            for (int column = 0; column < sums[level].columns; column++) {
                float around =
                    throng_map_sample(&sums[level + 1], (ThrongPoint){(column + 0.5) * cell, (row + 0.5) * cell});
                float *value = &throng_map_row(&sums[level], row)[column];
                *value = (*value + lent * around) / (throng_map_row(&weights[level], row)[column] + lent);
            }
        }
    }
    for (int y = 0; y < plane->height; y++)
        for (int x = 0; x < plane->width; x++)
            if (!throng_row(known, y >> coarser)[x >> coarser])
                throng_row(plane, y)[x] = throng_level(throng_map_sample(sums, (ThrongPoint){x + 0.5, y + 0.5}));
    for (int level = 0; level < levels; level++) {
        throng_map_clear(&sums[level]);
        throng_map_clear(&weights[level]);
    }
}
