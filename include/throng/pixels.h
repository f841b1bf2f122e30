/* Turning pictures as other libraries hold them into the frames that a survey and a stream take. */
#pragma once

#include "throng/stream.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A byte for each letter, pixel by pixel, with levels from 0 to 255. */
typedef enum {
    THRONG_PIXELS_RGB,
    THRONG_PIXELS_BGR, /* OpenCV's order */
    THRONG_PIXELS_GREY,
} ThrongPixelOrder;

typedef struct ThrongConverter ThrongConverter;

ThrongConverter *throng_converter_new(int width, int height, ThrongPixelOrder order, ThrongError *error);
/* `stride` is the bytes from one row to the next. The frame's planes are the converter's, until its next call. */
ThrongFrame throng_converter_frame(ThrongConverter *converter, const uint8_t *pixels, int stride, int number,
                                   double time_s);
void throng_converter_free(ThrongConverter *converter);

#ifdef __cplusplus
}
#endif
