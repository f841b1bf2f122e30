#include "flow/optical/pyramid.h"

#include <glib.h>
#include <string.h>

#include "core/kernel.h"

static float *first_of(const ThrongPyramidLevel *level) {
    return throng_level_row(level, -THRONG_MARGIN) - THRONG_MARGIN;
}

/* Two more rows below the margin are scratch space for halving. */
ThrongPyramidLevel throng_level_new(int width, int height) {
    int stride = (width + 3 * THRONG_MARGIN - 1) / THRONG_MARGIN * THRONG_MARGIN;
    float *first = g_aligned_alloc0((size_t)stride * (height + 2 * THRONG_MARGIN + 2), sizeof(float), 64);
    return (ThrongPyramidLevel){first + (ptrdiff_t)THRONG_MARGIN * (stride + 1), width, height, stride};
}

ThrongPyramidLevel throng_level_new_half(const ThrongPyramidLevel *of) {
    return throng_level_new((of->width + 1) / 2, (of->height + 1) / 2);
}

THRONG_INLINE void extend_row(float *row, int width) {
    float first = row[0], last = row[width - 1];
    for (int x = 0; x < THRONG_MARGIN; x++)
        row[x - THRONG_MARGIN] = first;
    for (int x = 0; x < THRONG_MARGIN; x++)
        row[width + x] = last;
}

static void extend_columns(ThrongPyramidLevel *level) {
    size_t size = level->stride * sizeof(float);
    int last = level->height - 1;
    for (int y = 1; y <= THRONG_MARGIN; y++) {
        memcpy(throng_level_row(level, -y) - THRONG_MARGIN, throng_level_row(level, 0) - THRONG_MARGIN, size);
        memcpy(throng_level_row(level, last + y) - THRONG_MARGIN, throng_level_row(level, last) - THRONG_MARGIN, size);
    }
}

THRONG_KERNEL static void load_row(float *restrict to, const uint8_t *restrict from, int width) {
    for (int x = 0; x < width; x++)
        to[x] = from[x];
    extend_row(to, width);
}

void throng_level_load(ThrongPyramidLevel *to, const ThrongImagePlane *from) {
    for (int y = 0; y < to->height; y++)
        load_row(throng_level_row(to, y), throng_row(from, y), to->width);
    extend_columns(to);
}

THRONG_KERNEL static void halve_row(float *restrict to, float *restrict sums, const float *restrict from,
                                    ptrdiff_t stride, int width) {
    for (ptrdiff_t x = 0; x < 2 * width + 2; x++)
        sums[x] = (from[x] + from[x + 3 * stride]) + 3 * (from[x + stride] + from[x + 2 * stride]);
    for (ptrdiff_t x = 0; x < width; x++)
        to[x] = ((sums[2 * x] + sums[2 * x + 3]) + 3 * (sums[2 * x + 1] + sums[2 * x + 2])) / 64;
    extend_row(to, width);
}

void throng_level_halve(ThrongPyramidLevel *to, const ThrongPyramidLevel *from) {
    float *sums = throng_level_row(to, to->height + THRONG_MARGIN) - THRONG_MARGIN;
    for (int y = 0; y < to->height; y++)
        halve_row(throng_level_row(to, y), sums, throng_level_row(from, 2 * y - 1) - 1, from->stride, to->width);
    extend_columns(to);
}

void throng_level_clear(ThrongPyramidLevel *level) {
    if (level->origin)
        g_aligned_free(first_of(level));
    *level = (ThrongPyramidLevel){0};
}
