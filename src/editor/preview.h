/* What a draft of a scene comes to: its camera, its shapes both in the picture and on the plan, and whether the
 * analysis would take it. A draft may be unfinished or wrong in places; all else of it is still shown. */
#pragma once

#include "formats/scene/calibration.h"

/* Returns the Appraisal of web/scene/protocol.ts. `given` has the scene's path, the camera file if there is one, and
 * the size of the video. */
json_t *throng_appraise(json_t *content, const ThrongCalibration *given, ThrongPoint figure_px);
