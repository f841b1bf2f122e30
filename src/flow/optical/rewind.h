/* Flow as it stood a moment earlier: each vector is moved back along itself to where its pixel then was. */
#pragma once

#include "core/image.h"

/* Replaces the maps of `earlier`, which the caller clears. Moving pixels are taken to be in front of still ones. */
void throng_motion_rewind(const ThrongMotion *motion, double seconds, ThrongMotion *earlier);
