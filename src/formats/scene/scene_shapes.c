#include "formats/scene/scene_shapes.h"

#include "formats/scene/plan_file.h"
#include "scene/ground.h"

/* An exit that is given by its two door posts reaches this far to either side. */
static const double HALF_EXIT_M = 0.4;

const ThrongShapeKind throng_shape_kinds[THRONG_SHAPE_KINDS] = {
    {"floor", "floor", "name, polygon, polygon_px, wkt"},
    {"obstacles", "obstacle", "name, polygon, polygon_px"},
    {"walls", "wall", "name, path, path_px"},
    {"exits", "exit", "name, from, to, from_px, to_px, polygon, polygon_px"},
};

static ThrongShape *read_wall(ThrongNode node, ThrongPlacing *placing) {
    g_auto(ThrongPoints) path = {0};
    if (!throng_path_from_json(node, placing, &path))
        return NULL;
    g_autoptr(ThrongShape) line = throng_shape_path(path);
    return throng_plan_walls(line);
}

static ThrongShape *read_doorway(ThrongNode node, ThrongPlacing *placing) {
    ThrongPoint posts[2];
    if (!throng_ends_from_json(node, placing, &posts[0], &posts[1]))
        return NULL;
    g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){posts, 2});
    return GEOSBufferWithStyle_r(throng_geos(), line, HALF_EXIT_M, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2);
}

ThrongShape *throng_area_from_json(ThrongNode shape, ThrongShapeRole role, ThrongPlacing *placing) {
    ThrongNode wkt = throng_node_key(shape, "wkt");
    if (!throng_placing_object(placing, shape, throng_shape_kinds[role].keys))
        return NULL;
    if (role == THRONG_SHAPE_WALL)
        return read_wall(shape, placing);
    if (role == THRONG_SHAPE_FLOOR && wkt.value)
        return throng_wkt_from_json(wkt, placing);
    if (role == THRONG_SHAPE_EXIT && !throng_node_key(shape, "polygon").value &&
        !throng_node_key(shape, "polygon_px").value)
        return read_doorway(shape, placing);
    g_auto(ThrongPoints) polygon = {0};
    return throng_polygon_from_json(shape, placing, &polygon) ? throng_shape_polygon(polygon) : NULL;
}

static ThrongShape *union_of(const GPtrArray *areas) {
    GEOSContextHandle_t geos = throng_geos();
    g_autofree ThrongShape **parts = g_new(ThrongShape *, areas->len);
    for (guint i = 0; i < areas->len; i++)
        parts[i] = GEOSGeom_clone_r(geos, areas->pdata[i]);
    g_autoptr(ThrongShape) all = GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, parts, areas->len);
    return GEOSUnaryUnion_r(geos, all);
}

ThrongShape *throng_walkable_of(GPtrArray *const areas[THRONG_SHAPE_KINDS], const ThrongCamera *camera) {
    ThrongShape *floor = NULL;
    if (areas[THRONG_SHAPE_FLOOR]->len)
        floor = union_of(areas[THRONG_SHAPE_FLOOR]);
    else if (camera && areas[THRONG_SHAPE_OBSTACLE]->len + areas[THRONG_SHAPE_WALL]->len)
        floor = throng_ground_area(camera);
    for (ThrongShapeRole role = THRONG_SHAPE_OBSTACLE; floor && role <= THRONG_SHAPE_WALL; role++) {
        g_autoptr(ThrongShape) solid = areas[role]->len ? union_of(areas[role]) : NULL;
        if (solid)
            throng_shape_replace(&floor, GEOSDifference_r(throng_geos(), floor, solid));
    }
    return floor;
}

static bool read_areas(ThrongNode root, ThrongShapeRole role, ThrongPlacing *placing, GPtrArray *areas) {
    ThrongNode list = throng_node_key(root, throng_shape_kinds[role].key);
    int count = 0;
    if (!throng_node_list(list, THRONG_MOST_SHAPES, &count))
        return false;
    for (int i = 0; i < count; i++) {
        ThrongShape *area = throng_area_from_json(throng_node_item(list, i), role, placing);
        if (!area)
            return false;
        g_ptr_array_add(areas, area);
    }
    return true;
}

static bool name_exits(ThrongNode list, const GPtrArray *areas, ThrongSite *site) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    site->exits = g_new0(ThrongZone, areas->len);
    for (guint i = 0; i < areas->len; i++) {
        ThrongZone *exit = &site->exits[site->exit_count++];
        exit->polygon = throng_shape_outline(areas->pdata[i]);
        if (!throng_name_from_json(throng_node_item(list, (int)i), "exit", names, &exit->name))
            return false;
    }
    return true;
}

static bool lay_floor(ThrongNode root, GPtrArray *const *areas, const ThrongPlacing *placing, ThrongSite *site) {
    if (!areas[THRONG_SHAPE_FLOOR]->len && !areas[THRONG_SHAPE_OBSTACLE]->len && !areas[THRONG_SHAPE_WALL]->len)
        return true;
    if (site->walkable_wkt)
        g_ptr_array_add(areas[THRONG_SHAPE_FLOOR], throng_shape_read(site->walkable_wkt));
    g_autoptr(ThrongShape) floor = throng_walkable_of(areas, placing->camera);
    if (!floor)
        return throng_node_fail(root, "has walls or obstacles, but nothing tells where the floor ends; outline it");
    if (!(throng_shape_area(floor) > 0))
        return throng_node_fail(root, "has obstacles that cover the whole floor; draw them round what is solid");
    g_free(site->walkable_wkt);
    site->walkable_wkt = throng_shape_wkt(floor);
    return true;
}

bool throng_scene_shapes_from_json(ThrongNode root, ThrongPlacing *placing, ThrongSite *site) {
    GPtrArray *areas[THRONG_SHAPE_KINDS];
    bool is_sound = throng_site_from_json(root, placing, site);
    for (ThrongShapeRole role = 0; role < THRONG_SHAPE_KINDS; role++) {
        areas[role] = g_ptr_array_new_with_free_func((GDestroyNotify)throng_shape_free);
        is_sound = is_sound && read_areas(root, role, placing, areas[role]);
    }
    is_sound = is_sound && name_exits(throng_node_key(root, "exits"), areas[THRONG_SHAPE_EXIT], site) &&
               (placing->checks_only || lay_floor(root, areas, placing, site));
    for (ThrongShapeRole role = 0; role < THRONG_SHAPE_KINDS; role++)
        g_ptr_array_unref(areas[role]);
    return is_sound;
}

void throng_scene_shapes_to_json(const ThrongSite *site, json_t *object) {
    g_autoptr(json_t) exits = json_array();
    for (int i = 0; i < site->exit_count; i++)
        json_array_append_new(exits, throng_zone_to_json(&site->exits[i]));
    throng_site_to_json(site, object);
    if (site->exit_count)
        json_object_set(object, "exits", exits);
}

bool throng_ignored_from_json(ThrongNode root, GArray *polygons) {
    ThrongNode list = throng_node_key(root, "ignore");
    int count = 0;
    if (!throng_node_list(list, THRONG_MOST_SHAPES, &count))
        return false;
    for (int i = 0; i < count; i++) {
        ThrongNode area = throng_node_item(list, i), corners = throng_node_key(area, "polygon_px");
        ThrongPoints polygon = {0};
        bool is_sound = throng_node_object(area, "name, polygon_px") &&
                        (corners.value || throng_node_expect(corners, "its corners, in pixels")) &&
                        throng_polygon_from_json(area, &(ThrongPlacing){.checks_only = true}, &polygon);
        g_array_append_val(polygons, polygon);
        if (!is_sound)
            return false;
    }
    return true;
}
