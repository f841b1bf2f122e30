#include "video/resample.h"

#include <glib.h>
#include <libswscale/swscale.h>

enum {
    GREY = 118,
    OVERRUN = 64, /* bytes that the scaler's vector code may write past the end of a row */
};

uint8_t *throng_resample_rgb(const ThrongPicture *picture, ThrongCrop crop, int width, int height, int canvas_width,
                             int canvas_height) {
    ThrongPicture part = throng_picture_cropped(picture, crop);
    const uint8_t *const from[4] = {part.y.pixels, part.cb.pixels, part.cr.pixels};
    const int from_strides[4] = {picture->y.stride, picture->cb.stride, picture->cr.stride};
    const int strides[4] = {(3 * width / OVERRUN + 2) * OVERRUN};
    uint8_t *const scaled[4] = {g_aligned_alloc0(height, strides[0], OVERRUN)};
    struct SwsContext *scaler =
        sws_getContext(crop.width, crop.height, AV_PIX_FMT_YUV420P, width, height, AV_PIX_FMT_RGB24,
                       SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (scaler)
        sws_scale(scaler, from, from_strides, 0, crop.height, scaled, strides);
    sws_freeContext(scaler);
    size_t row_size = 3 * (size_t)canvas_width;
    uint8_t *canvas = memset(g_malloc_n(canvas_height, row_size), GREY, canvas_height * row_size);
    for (ptrdiff_t y = 0; y < height; y++)
        memcpy(canvas + y * row_size, scaled[0] + y * strides[0], 3 * (size_t)width);
    g_aligned_free(scaled[0]);
    return canvas;
}
