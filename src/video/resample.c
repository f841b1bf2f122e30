#include "video/resample.h"

#include <glib.h>
#include <libswscale/swscale.h>

#include "core/kernel.h"

enum {
    GREY = 118,
    OVERRUN = 64, /* bytes that the scaler's vector code may write past the end of a row */
};

THRONG_KERNEL static void interleave(uint8_t *restrict to, const uint8_t *red, const uint8_t *green,
                                     const uint8_t *blue, ptrdiff_t width) {
    for (ptrdiff_t x = 0; x < width; x++) {
        to[3 * x] = red[x];
        to[3 * x + 1] = green[x];
        to[3 * x + 2] = blue[x];
    }
}

/* The scaler has vector code for planes of colour, and none for interleaved ones of this quality. */
uint8_t *throng_resample_rgb(const ThrongPicture *picture, ThrongCrop crop, int width, int height, int canvas_width,
                             int canvas_height) {
    ThrongPicture part = throng_picture_cropped(picture, crop);
    const uint8_t *const from[4] = {part.y.pixels, part.cb.pixels, part.cr.pixels};
    const int from_strides[4] = {picture->y.stride, picture->cb.stride, picture->cr.stride};
    const int stride = (width / OVERRUN + 2) * OVERRUN, strides[4] = {stride, stride, stride};
    ptrdiff_t plane = (ptrdiff_t)height * stride;
    uint8_t *green = g_aligned_alloc0(3, plane, OVERRUN), *blue = green + plane, *red = blue + plane;
    struct SwsContext *scaler =
        sws_getContext(crop.width, crop.height, AV_PIX_FMT_YUV420P, width, height, AV_PIX_FMT_GBRP,
                       SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (scaler)
        sws_scale(scaler, from, from_strides, 0, crop.height, (uint8_t *const[4]){green, blue, red}, strides);
    sws_freeContext(scaler);
    size_t row_size = 3 * (size_t)canvas_width;
    uint8_t *canvas = memset(g_malloc_n(canvas_height, row_size), GREY, canvas_height * row_size);
    for (ptrdiff_t y = 0; y < height; y++)
        interleave(canvas + y * row_size, red + y * stride, green + y * stride, blue + y * stride, width);
    g_aligned_free(green);
    return canvas;
}
