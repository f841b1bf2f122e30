/* Pictures as the decoder gives them (Y, Cb and Cr planes), and coarse maps of numbers laid over them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/geometry.h"

/* One byte a pixel. A mask is a plane of 0 and 255. */
typedef struct {
    uint8_t *pixels;
    int width, height, stride;
} ThrongImagePlane;

/* 8-bit 4:2:0, BT.601, limited range: `cb` and `cr` are half the size of `y`, rounded up. */
typedef struct {
    ThrongImagePlane y, cb, cr;
} ThrongPicture;

/* A part of a picture, in its pixels. */
typedef struct {
    int left, top, width, height;
} ThrongCrop;

/* A value for each square of `cell_px` pixels, row by row; a value stands at the centre of its square. */
typedef struct {
    float *values;
    int columns, rows, cell_px;
} ThrongMap;

/* Optical flow, in pixels a second. */
typedef struct {
    ThrongMap u, v;
} ThrongMotion;

static inline uint8_t *throng_row(const ThrongImagePlane *plane, int y) {
    return plane->pixels + (ptrdiff_t)y * plane->stride;
}

static inline float *throng_map_row(const ThrongMap *map, int row) {
    return map->values + (ptrdiff_t)row * map->columns;
}

/* Zeroed. A kernel may read, but not write, up to 64 bytes past the end of any row. */
ThrongImagePlane throng_plane_new(int width, int height);
void throng_plane_copy(ThrongImagePlane *to, const ThrongImagePlane *from);
void throng_plane_fill(ThrongImagePlane *plane, uint8_t value);
/* Each pixel of `to` becomes the mean of a square of `factor` pixels; the edge of `from` repeats where it runs out. */
void throng_plane_shrink(ThrongImagePlane *to, const ThrongImagePlane *from, int factor);
void throng_plane_clear(ThrongImagePlane *plane);

ThrongPicture throng_picture_new(int width, int height);
ThrongPicture throng_picture_clone(const ThrongPicture *from);
/* A factor of 1 copies. */
void throng_picture_shrink(ThrongPicture *to, const ThrongPicture *from, int factor);
/* A view of the same pixels. The crop's corner is at even coordinates. */
ThrongPicture throng_picture_cropped(const ThrongPicture *picture, ThrongCrop crop);
void throng_picture_clear(ThrongPicture *picture);

/* Zeroed, and large enough to cover a picture of that size. */
ThrongMap throng_map_new(int width, int height, int cell_px);
/* Bilinear; the edge repeats outside. */
float throng_map_sample(const ThrongMap *map, ThrongPoint px);
double throng_map_sum(const ThrongMap *map);
void throng_map_clear(ThrongMap *map);

ThrongPoint throng_motion_sample(const ThrongMotion *motion, ThrongPoint px);
