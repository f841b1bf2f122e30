/* OpenCV's dense inverse search at its medium preset: the quality that our own optical flow is tested against. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fills `flow` with a displacement, x then y, for each pixel of `from`. Both pictures have the same stride. */
bool reference_flow(const uint8_t *from, const uint8_t *to, int width, int height, int stride, float *flow);

#ifdef __cplusplus
}
#endif
