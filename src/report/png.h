/* PNG files, written for speed. */
#pragma once

#include "core/files/output.h"
#include "video/raster.h"

/* Footage is stored as it is: deflating it saves a third of the bytes, and takes longer than the rest of the report. */
bool throng_png_write(const ThrongOutput *output, const char *name, ThrongRaster raster, bool is_footage,
                      ThrongError *error);
