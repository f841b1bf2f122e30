/* Smooth filling of holes in a plane. */
#pragma once

#include "core/image.h"

/* Replaces the pixels outside `known`, a mask of the plane's size or half of it, by a blend of those around the
 * hole. With nothing known, the plane becomes its own mean. */
void throng_inpaint(ThrongImagePlane *plane, const ThrongImagePlane *known);
