/* A camera's frame as a JPEG for the wall. */
#pragma once

#include "scene/perspective.h"
#include "watch/sources.h"

/* Blurred if the source's settings say so. `perspective` is NULL while it is not known how large people are, and a
 * picture that must be blurred is then NULL too. The caller releases it. */
GBytes *throng_snapshot(const ThrongLiveSource *source, const ThrongPicture *picture,
                        const ThrongPerspective *perspective);
