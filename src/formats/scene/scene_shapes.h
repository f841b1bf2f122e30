/* The shapes of a scene: those of site_json.h, and floor, obstacles, walls, exits and ignore. */
#pragma once

#include "core/shape.h"
#include "formats/scene/site_json.h"

typedef struct {
    const char *key, *noun; /* of the list, and of one of its shapes */
    const char *keys;       /* that such a shape may have */
} ThrongShapeKind;

typedef enum {
    THRONG_SHAPE_FLOOR,
    THRONG_SHAPE_OBSTACLE,
    THRONG_SHAPE_WALL,
    THRONG_SHAPE_EXIT,
    THRONG_SHAPE_KINDS,
} ThrongShapeRole;

/* What one shape covers on the ground; NULL on failure. */
ThrongShape *throng_area_from_json(ThrongNode shape, ThrongShapeRole role, ThrongPlacing *placing);
/* The floor, without what is solid. `areas` has a list of ThrongShape for each role; with no floor among them, it is
 * the ground that the camera, which may be NULL, has in view. NULL if there is nothing to make it of. */
ThrongShape *throng_walkable_of(GPtrArray *const areas[THRONG_SHAPE_KINDS], const ThrongCamera *camera);
extern const ThrongShapeKind throng_shape_kinds[THRONG_SHAPE_KINDS];

/* The whole site. The caller clears it, whatever the outcome. */
bool throng_scene_shapes_from_json(ThrongNode root, ThrongPlacing *placing, ThrongSite *site);
void throng_scene_shapes_to_json(const ThrongSite *site, json_t *object);

/* Adds the areas to ignore, in the file's pixels, to an array of ThrongPoints. */
bool throng_ignored_from_json(ThrongNode root, GArray *polygons);
