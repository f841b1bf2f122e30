/* Grey pictures in floating point, with a margin in which their edge repeats, and their halvings. */
#pragma once

#include "core/image.h"

enum {
    THRONG_MARGIN = 16
};

typedef struct {
    float *origin; /* pixel (0, 0) */
    int width, height, stride;
} ThrongLevel;

static inline float *throng_level_row(const ThrongLevel *level, int y) {
    return level->origin + (ptrdiff_t)y * level->stride;
}

ThrongLevel throng_level_new(int width, int height);
/* Half the size, rounded up. */
ThrongLevel throng_level_new_half(const ThrongLevel *of);
void throng_level_load(ThrongLevel *to, const ThrongImagePlane *from);
/* Smoothed by (1 3 3 1) / 8 each way. */
void throng_level_halve(ThrongLevel *to, const ThrongLevel *from);
void throng_level_clear(ThrongLevel *level);
