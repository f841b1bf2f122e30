/* Grey pictures in floating point, with a margin in which their edge repeats, and their halvings. */
#pragma once

#include "core/image.h"

enum {
    THRONG_MARGIN = 16
};

typedef struct {
    float *origin; /* pixel (0, 0) */
    int width, height, stride;
} ThrongPyramidLevel;

static inline float *throng_level_row(const ThrongPyramidLevel *level, int y) {
    return level->origin + (ptrdiff_t)y * level->stride;
}

ThrongPyramidLevel throng_level_new(int width, int height);
/* Half the size, rounded up. */
ThrongPyramidLevel throng_level_new_half(const ThrongPyramidLevel *of);
void throng_level_load(ThrongPyramidLevel *to, const ThrongImagePlane *from);
/* Smoothed by (1 3 3 1) / 8 each way. */
void throng_level_halve(ThrongPyramidLevel *to, const ThrongPyramidLevel *from);
void throng_level_clear(ThrongPyramidLevel *level);
