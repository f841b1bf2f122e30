/* DXF drawings, read by GDAL, which is loaded on the first call. */
#pragma once

#include "core/error.h"
#include "core/shape.h"

/* Appends to `lines` the shapes of the lines, polylines, arcs and circles on the `layers`, which are separated by
 * commas and may be NULL if only one layer has any. `metres` becomes the drawing's unit, or 0 if it states none. */
bool throng_dxf_read(const char *path, const char *layers, GPtrArray *lines, double *metres, ThrongError *error);
