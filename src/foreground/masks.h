/* Operations on masks. */
#pragma once

#include <glib.h>

#include "core/image.h"
#include "cv/blobs.h"

typedef struct {
    ThrongBlob *blobs; /* by label; 0 is the background */
    int count;
    int32_t *labels; /* for each pixel */
    int width;
} ThrongBlobs;

ThrongBlobs throng_mask_blobs(const ThrongImagePlane *mask);
void throng_blobs_clear(ThrongBlobs *blobs);

static inline int throng_blob_at(const ThrongBlobs *blobs, int x, int y) {
    return blobs->labels[(ptrdiff_t)y * blobs->width + x];
}

static inline ThrongBox throng_blob_box(ThrongBlob blob) {
    return (ThrongBox){(float)blob.left, (float)blob.top, (float)blob.width, (float)blob.height};
}

void throng_mask_filter(ThrongImagePlane *mask, ThrongCvFilter filter, int reach_x, int reach_y);
/* 255 where `from` is above the level. The two may be the same plane. */
void throng_mask_above(ThrongImagePlane *mask, const ThrongImagePlane *from, uint8_t level);
/* A new mask, smaller by `factor`, that is set where most of the pixels are. */
ThrongImagePlane throng_mask_shrunk(const ThrongImagePlane *mask, int factor);
/* Zeroes the plane outside the mask. */
void throng_mask_keep(ThrongImagePlane *plane, const ThrongImagePlane *mask);
/* Fills the part of the box that lies in the plane. */
void throng_mask_paint(ThrongImagePlane *mask, ThrongBox box, uint8_t value);
/* The share of pixels that are set. */
double throng_mask_share(const ThrongImagePlane *mask);
/* The value at a point, or 0 outside. */
uint8_t throng_mask_at(const ThrongImagePlane *mask, ThrongPoint px);
