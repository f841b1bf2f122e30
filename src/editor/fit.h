/* The camera that a draft's ground points give, and the means to judge it. */
#pragma once

#include "formats/scene/calibration.h"

/* Returns the Ground of web/scene/protocol.ts. `given` has the camera file, if there is one, and the picture's size.
 * `camera` comes out in the draft's own axes, even if those are left-handed; its source is THRONG_SCALE_NONE if there
 * is none. A figure of mean stature is stood at `figure_px`. */
json_t *throng_draft_fit(ThrongNode draft, ThrongCalibration given, ThrongPoint figure_px, ThrongCamera *camera);
