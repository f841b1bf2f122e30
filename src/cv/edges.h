/* Straight edges in a picture, by OpenCV's line segment detector (von Gioi et al., 2012). */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float from_x, from_y, to_x, to_y;
} ThrongPictureEdge;

/* Returns `count` of them, to be passed to free(); NULL if there are none. */
ThrongPictureEdge *throng_cv_edges(const uint8_t *pixels, int width, int height, int stride, int *count);

#ifdef __cplusplus
}
#endif
