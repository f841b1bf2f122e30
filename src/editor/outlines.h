/* Shapes as the page draws them: lists of paths, of which a closed one repeats its first point. */
#pragma once

#include "core/json.h"
#include "core/shape.h"
#include "scene/camera.h"

/* In metres. The shape may be NULL. */
json_t *throng_outlines_on_plan(const ThrongShape *shape);
/* In pixels: the part of it that lies in `view`, the camera's ground. Either shape may be NULL. */
json_t *throng_outlines_in_picture(const ThrongShape *shape, const ThrongCamera *camera, const ThrongShape *view);
/* An array of ThrongPoints, as it is. */
json_t *throng_outlines_of_paths(const GArray *paths);
