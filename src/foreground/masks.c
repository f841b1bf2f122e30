#include "foreground/masks.h"

#include <stdlib.h>
#include <string.h>

#include "core/kernel.h"

/* OpenCV fails here only when memory runs out, which ends the program as it does for every other allocation. */
static void require_memory(bool succeeded) {
    if (!succeeded)
        g_error("out of memory");
}

ThrongBlobs throng_mask_blobs(const ThrongImagePlane *mask) {
    ThrongBlobs found = {.labels = g_new(int32_t, (size_t)mask->width * mask->height), .width = mask->width};
    found.blobs = throng_cv_blobs(mask->pixels, mask->width, mask->height, mask->stride, found.labels, &found.count);
    require_memory(found.blobs);
    return found;
}

void throng_blobs_clear(ThrongBlobs *blobs) {
    free(blobs->blobs);
    g_free(blobs->labels);
    *blobs = (ThrongBlobs){0};
}

void throng_mask_filter(ThrongImagePlane *mask, ThrongCvFilter filter, int reach_x, int reach_y) {
    require_memory(throng_cv_filter(mask->pixels, mask->width, mask->height, mask->stride, filter, reach_x, reach_y));
}

THRONG_KERNEL void throng_mask_above(ThrongImagePlane *mask, const ThrongImagePlane *from, uint8_t level) {
    for (int y = 0, width = mask->width; y < mask->height; y++) {
        uint8_t *to = throng_row(mask, y);
        const uint8_t *row = throng_row(from, y);
        for (int x = 0; x < width; x++)
            to[x] = row[x] > level ? 255 : 0;
    }
}

ThrongImagePlane throng_mask_shrunk(const ThrongImagePlane *mask, int factor) {
    ThrongImagePlane shrunk = throng_plane_new(mask->width / factor, mask->height / factor);
    throng_plane_shrink(&shrunk, mask, factor);
    throng_mask_above(&shrunk, &shrunk, 127);
    return shrunk;
}

THRONG_KERNEL void throng_mask_keep(ThrongImagePlane *plane, const ThrongImagePlane *mask) {
    for (int y = 0, width = plane->width; y < plane->height; y++) {
        uint8_t *restrict row = throng_row(plane, y);
        const uint8_t *restrict kept = throng_row(mask, y);
        for (int x = 0; x < width; x++)
            row[x] &= kept[x];
    }
}

void throng_mask_paint(ThrongImagePlane *mask, ThrongBox box, uint8_t value) {
    int left = MAX((int)box.left, 0), right = MIN((int)ceilf(box.left + box.width), mask->width);
    int bottom = MIN((int)ceilf(box.top + box.height), mask->height);
    for (int y = MAX((int)box.top, 0); y < bottom && left < right; y++)
        memset(throng_row(mask, y) + left, value, right - left);
}

THRONG_KERNEL double throng_mask_share(const ThrongImagePlane *mask) {
    int set = 0;
    for (int y = 0; y < mask->height; y++) {
        const uint8_t *row = throng_row(mask, y);
        for (int x = 0; x < mask->width; x++)
            set += row[x] != 0;
    }
    return (double)set / mask->width / mask->height;
}

uint8_t throng_mask_at(const ThrongImagePlane *mask, ThrongPoint px) {
    bool inside = px.x >= 0 && px.y >= 0 && px.x < mask->width && px.y < mask->height;
    return inside ? throng_row(mask, (int)px.y)[(int)px.x] : 0;
}
