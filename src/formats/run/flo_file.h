/* Optical flow as Middlebury .flo files. */
#pragma once

#include "core/files/output.h"
#include "core/image.h"

/* Writes flow/NNNNNN.flo, the displacement over `seconds` of each of `width` by `height` pixels, which are `shrink`
 * times finer than those of `motion`. With a NULL `motion`, every pixel has the format's mark for "unknown". */
bool throng_flo_write(const ThrongOutput *output, int frame, const ThrongMotion *motion, double seconds, int width,
                      int height, int shrink, ThrongError *error);
