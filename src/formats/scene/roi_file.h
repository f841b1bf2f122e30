/* The region to analyse, as a PNG file: light is in; dark and transparent are out. */
#pragma once

#include "core/error.h"
#include "core/image.h"

/* Fills `mask`, which is allocated and may have any size, with 0 and 255. The file has the shape of the video, whose
 * size is given. */
bool throng_roi_read(const char *path, int width, int height, ThrongImagePlane *mask, ThrongError *error);
