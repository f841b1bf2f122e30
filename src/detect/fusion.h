/* One list of people from two detectors that fail in different ways. */
#pragma once

#include <glib.h>

#include "core/image.h"

/* Both arrays are of ThrongDetection. `detections` comes with the foreground detector's and leaves with the result. */
void throng_fuse_detections(GArray *detections, const GArray *networks, const ThrongImagePlane *mask);
