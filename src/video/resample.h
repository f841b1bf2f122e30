/* A part of a picture, at another size and as RGB: what a neural network takes. */
#pragma once

#include "core/image.h"

/* Scales the crop, whose corner is at even coordinates, to `width` by `height` pixels at the top left of a new
 * picture of `canvas_width` by `canvas_height`, which is grey elsewhere. Returns its rows of RGB bytes, without gaps.
 * The caller frees them. */
uint8_t *throng_resample_rgb(const ThrongPicture *picture, ThrongCrop crop, int width, int height, int canvas_width,
                             int canvas_height);
