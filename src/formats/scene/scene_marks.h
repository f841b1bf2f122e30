/* A scene's key "camera": ground points, given in metres, by tape or as the corners of a rectangle. */
#pragma once

#include "formats/scene/site_json.h"
#include "scene/homography.h"

/* An array of ThrongMark, the rectangle's corners first; NULL on failure. In a draft, `m` is NaN for a point that has
 * no place yet, and so is whatever it lacks. */
GArray *throng_marks_from_json(ThrongNode camera, const ThrongPlacing *placing);
