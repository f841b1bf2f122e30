/* Scaling a plane of bytes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The rows of `to` have no gaps between them. False if memory ran out. */
bool throng_cv_resize(const uint8_t *from, int width, int height, int stride, uint8_t *to, int to_width, int to_height);

#ifdef __cplusplus
}
#endif
