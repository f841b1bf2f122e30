/* A photograph with a dot on each person counted. */
#pragma once

#include "app/count_photo.h"

/* A JPEG file whose longer side has `side_px`. What lies outside the region is darkened. */
GBytes *throng_photo_marked(const ThrongPhoto *photo, const GArray *heads, int side_px, ThrongError *error);
