#include "video/change.h"

#include <glib.h>

#include "core/kernel.h"

enum {
    LEAST_ROWS = 120,
    NOISE_LEVELS = 16
};

ThrongImagePlane throng_change_rows(const ThrongImagePlane *luma) {
    int step = MAX(luma->height / LEAST_ROWS, 1);
    return (ThrongImagePlane){luma->pixels, luma->width, luma->height / step, luma->stride * step};
}

THRONG_KERNEL int throng_change_between(const ThrongImagePlane *rows, const ThrongImagePlane *other_rows) {
    int changed = 0, width = rows->width;
    for (int y = 0; y < rows->height; y++) {
        const uint8_t *one = throng_row(rows, y), *other = throng_row(other_rows, y);
        for (int x = 0; x < width; x++)
            changed += (uint8_t)(MAX(one[x], other[x]) - MIN(one[x], other[x])) > NOISE_LEVELS;
    }
    return changed;
}
