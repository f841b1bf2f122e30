/* masks/000001.png: the foreground of one frame, in white. */
#pragma once

#include "core/files/output.h"
#include "core/image.h"

/* The file has the video's size; each pixel of `mask` stands for `shrink` of them to a side. */
bool throng_mask_write(const ThrongOutput *output, int frame, const ThrongImagePlane *mask, int width, int height,
                       int shrink, ThrongError *error);
