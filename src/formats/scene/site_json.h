/* The keys walkable, lines and zones, which scenes and scenarios share. */
#pragma once

#include "core/limits.h"
#include "core/shape.h"
#include "core/site.h"
#include "formats/json_read.h"
#include "scene/camera.h"

/* How the file's shapes come to the ground. */
typedef struct {
    const ThrongCamera *camera; /* in the file's pixels; NULL if there is none, and shapes in pixels are refused */
    bool checks_only;           /* pixels are taken as they stand */
    bool flips;                 /* the file's y in metres runs the other way */
    bool is_draft;              /* it is being edited: unknown keys and unfinished ground points pass */
    bool saw_metres, saw_pixels;
} ThrongPlacing;

/* As throng_node_object, but for a draft. */
bool throng_placing_object(const ThrongPlacing *placing, ThrongNode node, const char *keys);

/* The caller clears `site`, whatever the outcome. */
bool throng_site_from_json(ThrongNode root, ThrongPlacing *placing, ThrongSite *site);
/* The shape's "name", which is not yet `taken` and is added to those; by default its kind and a number. */
bool throng_name_from_json(ThrongNode shape, const char *kind, GHashTable *taken, char **name);
/* The shape's "polygon". The caller clears it, whatever the outcome. */
bool throng_polygon_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoints *polygon);
/* The same for its "path". */
bool throng_path_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoints *path);
/* Its "from" and "to", which differ. */
bool throng_ends_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoint *from, ThrongPoint *to);
/* A valid area, or NULL. */
ThrongShape *throng_wkt_from_json(ThrongNode node, ThrongPlacing *placing);
/* Adds to `object` the keys for which the site has something. */
void throng_site_to_json(const ThrongSite *site, json_t *object);
json_t *throng_zone_to_json(const ThrongZone *zone);
