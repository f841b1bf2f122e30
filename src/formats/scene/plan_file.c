#include "formats/scene/plan_file.h"

#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/scene/alignment.h"
#include "formats/scene/dxf_file.h"
#include "formats/table/text.h"
#include "formats/tracks/trajectory_dialect.h"

/* Nothing narrower is a floor. */
static const double NARROWEST_M = 0.5;
/* A line becomes a wall of twice this thickness, which also closes the hairline gaps of a drawing. */
static const double HALF_WALL_M = 0.01;

/* What a file holds, in its own coordinates: lists of shapes, and the exits' names. */
typedef struct {
    GPtrArray *floors, *obstacles, *walls, *exits, *names;
    double metres; /* 0 if it does not say */
} Drawing;

static void clear_drawing(Drawing *drawing) {
    GPtrArray *lists[] = {drawing->floors, drawing->obstacles, drawing->walls, drawing->exits, drawing->names};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, clear_drawing)

static GPtrArray *shapes_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)throng_shape_free);
}

static bool is_lines(const ThrongShape *shape) {
    return shape && GEOSGeom_getDimensions_r(throng_geos(), shape) == 1;
}

static double length_of(const ThrongShape *shape) {
    double length = NAN;
    GEOSLength_r(throng_geos(), shape, &length);
    return length;
}

/* Takes over the shape. Lines are walls, whatever list they were meant for. Returns what is wrong with it, or NULL. */
static char *sort_shape(ThrongShape *given, GPtrArray *areas, Drawing *drawing) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) shape = given;
    char *fault = NULL;
    if (shape && GEOSGeomTypeId_r(geos, shape) == GEOS_GEOMETRYCOLLECTION) {
        for (int i = 0; !fault && i < GEOSGetNumGeometries_r(geos, shape); i++)
            fault = sort_shape(GEOSGeom_clone_r(geos, GEOSGetGeometryN_r(geos, shape, i)), areas, drawing);
        return fault;
    }
    GPtrArray *list = is_lines(shape) && areas != drawing->exits ? drawing->walls : areas;
    if (list == areas)
        fault = throng_shape_fault(shape);
    else if (!isfinite(length_of(shape)))
        fault = g_strdup("a coordinate is not finite");
    if (!fault)
        g_ptr_array_add(list, g_steal_pointer(&shape));
    return fault;
}

static const char *property(ThrongNode feature, const char *key) {
    return json_string_value(throng_node_key(throng_node_key(feature, "properties"), key).value);
}

/* The list is NULL for the other roles of our own export, which are no part of a plan. */
static bool list_for_role(ThrongNode feature, Drawing *drawing, GPtrArray **list) {
    static const char *const others[] = {"line", "zone", "door", "flow", "source", "crowd", "person", "track", NULL};
    g_autofree char *role = g_ascii_strdown(property(feature, "role") ? property(feature, "role") : "walkable", -1);
    *list = g_str_equal(role, "walkable")                                ? drawing->floors
            : g_str_equal(role, "exit")                                  ? drawing->exits
            : g_str_equal(role, "obstacle") || g_str_equal(role, "wall") ? drawing->obstacles
                                                                         : NULL;
    return *list || g_strv_contains(others, role) ||
           throng_node_fail(feature, "has the role \"%s\"; give walkable, obstacle, wall or exit", role);
}

/* GEOS takes no heights, and crashes on an empty position, for which this gives false. */
static bool flatten(json_t *part) {
    while (json_is_number(json_array_get(part, 0)) && json_array_size(part) > 2)
        json_array_remove(part, 2);
    for (size_t i = 0; i < json_array_size(part); i++) {
        json_t *item = json_array_get(part, i);
        if ((json_is_array(item) && !json_array_size(item)) || !flatten(item))
            return false;
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(part, key, value) {
        if (!g_str_equal(key, "properties") && !flatten(value))
            return false;
    }
    return true;
}

static bool read_feature(ThrongNode feature, Drawing *drawing) {
    GPtrArray *list = NULL;
    json_t *geometry = json_object_get(feature.value, "geometry");
    geometry = geometry ? geometry : feature.value;
    if (!list_for_role(feature, drawing, &list))
        return false;
    if (!list || json_is_null(geometry) || !g_strcmp0(json_string_value(json_object_get(geometry, "type")), "Point"))
        return true;
    if (!flatten(geometry))
        return throng_node_fail(feature, "has an empty [] among its coordinates; fill it in or remove it");
    g_autofree char *text = json_dumps(geometry, 0);
    GEOSGeoJSONReader *reader = GEOSGeoJSONReader_create_r(throng_geos());
    ThrongShape *shape = GEOSGeoJSONReader_readGeometry_r(throng_geos(), reader, text ? text : "");
    GEOSGeoJSONReader_destroy_r(throng_geos(), reader);
    g_autofree char *fault = sort_shape(shape, list, drawing);
    while (drawing->names->len < drawing->exits->len)
        g_ptr_array_add(drawing->names, g_strdup(property(feature, "name")));
    return !fault || throng_node_fail(feature, "is no usable GeoJSON shape (%s); correct or remove it", fault);
}

static bool read_geojson(const char *path, Drawing *drawing, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_PLAN_MB, error);
    ThrongNode root = throng_node_root(content, path, error), features = throng_node_key(root, "features");
    int count = 0;
    if (!content || !throng_node_list(features, THRONG_MOST_FEATURES, &count))
        return false;
    for (int i = 0; i < count; i++)
        if (!read_feature(throng_node_item(features, i), drawing))
            return false;
    return features.value || read_feature(root, drawing);
}

static bool read_drawing(const char *path, const char *layers, Drawing *drawing, ThrongError *error) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".dxf"))
        return throng_dxf_read(path, layers, drawing->walls, &drawing->metres, error);
    if (layers)
        return throng_misuse(error, "--layers is for DXF plans, and %s is none; leave it out", path);
    g_autofree char *text = throng_text_read(path, THRONG_MOST_PLAN_MB, error);
    if (!text)
        return false;
    if (*g_strstrip(text) == '{')
        return read_geojson(path, drawing, error);
    g_autofree char *fault = sort_shape(throng_shape_read(text), drawing->floors, drawing);
    return !fault ||
           throng_fail(error, "%s: is no usable plan (%s); give a WKT polygon, GeoJSON, or a file ending in .dxf", path,
                       fault);
}

static void count_meeting(G_GNUC_UNUSED void *shape, void *meetings) {
    ++*(int *)meetings;
}

/* A union takes memory for every crossing, and hatching has millions. Shapes whose boxes meet may cross. */
static bool check_crossings(const char *path, const GPtrArray *shapes, ThrongError *error) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, 10);
    for (guint i = 0; i < shapes->len; i++) {
        for (int k = 0; k < GEOSGetNumGeometries_r(geos, shapes->pdata[i]); k++) {
            void *part = (void *)GEOSGetGeometryN_r(geos, shapes->pdata[i], k);
            GEOSSTRtree_insert_r(geos, tree, part, part);
            g_ptr_array_add(parts, part);
        }
    }
    int meetings = 0;
    for (guint i = 0; i < parts->len && meetings <= 2 * THRONG_MOST_CROSSINGS; i++, meetings--)
        GEOSSTRtree_query_r(geos, tree, parts->pdata[i], count_meeting, &meetings);
    GEOSSTRtree_destroy_r(geos, tree);
    return meetings <= 2 * THRONG_MOST_CROSSINGS ||
           throng_fail(error, "%s: its lines overlap in more than the limit of %d pairs; leave out hatching and grids",
                       path, THRONG_MOST_CROSSINGS);
}

/* The union of the shapes, in our metres; NULL if there are none. Empties the list. */
static ThrongShape *merge(GPtrArray *shapes, ThrongAffine map) {
    if (!shapes->len)
        return NULL;
    gsize count = 0;
    g_autofree ThrongShape **parts = (ThrongShape **)g_ptr_array_steal(shapes, &count);
    g_autoptr(ThrongShape) all = GEOSGeom_createCollection_r(throng_geos(), GEOS_GEOMETRYCOLLECTION, parts, count);
    throng_shape_replace(&all, throng_shape_mapped(all, map));
    return all ? GEOSUnaryUnion_r(throng_geos(), all) : NULL;
}

static bool find_map(const Drawing *drawing, ThrongPlanChoices choices, ThrongAffine *map, GPtrArray *notes,
                     ThrongError *error) {
    double metres = choices.unit ? throng_unit_metres(choices.unit) : drawing->metres;
    if (choices.unit && !metres)
        return throng_misuse(error, "--unit cannot be \"%s\"; give m, cm, mm or ft", choices.unit);
    ThrongAlignment alignment = {metres ? metres : 1, !metres, throng_affine_shift((ThrongPoint){0, 0}), NAN};
    if (choices.align && !throng_alignment_fit(choices.align, &alignment, notes, error))
        return false;
    *map = (ThrongAffine){alignment.map.origin, throng_scale(alignment.map.along_x, alignment.metres),
                          throng_scale(alignment.map.along_y, alignment.metres)};
    return true;
}

static void add_exits(const Drawing *drawing, ThrongAffine map, ThrongPlan *plan) {
    for (guint i = 0; i < drawing->exits->len; i++) {
        g_autoptr(ThrongShape) area = throng_shape_mapped(drawing->exits->pdata[i], map);
        throng_shape_replace(&area, GEOSConvexHull_r(throng_geos(), area));
        ThrongZone zone = {g_strdup(drawing->names->pdata[i]), throng_shape_outline(area)};
        g_array_append_val(plan->exits, zone);
    }
}

static bool check_size(const char *path, const ThrongShape *shape, ThrongError *error) {
    ThrongPoint low, high;
    if (!shape || GEOSisEmpty_r(throng_geos(), shape))
        return throng_fail(
            error, "%s: has no floor; give a polygon on which people can walk, or the lines of the walls", path);
    throng_shape_extent(shape, &low, &high);
    double across_m = throng_distance(low, high);
    return (across_m >= NARROWEST_M && across_m <= THRONG_WIDEST_PLAN_M) ||
           throng_fail(error, "%s: the plan is %.3g m across; %s", path, across_m,
                       across_m < NARROWEST_M ? "give it in metres, not in degrees" : "give its unit with --unit");
}

ThrongShape *throng_plan_walls(const ThrongShape *lines) {
    return GEOSBufferWithStyle_r(throng_geos(), lines, HALF_WALL_M, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2);
}

bool throng_plan_read(const char *path, ThrongPlanChoices choices, ThrongPlan *plan, GPtrArray *notes,
                      ThrongError *error) {
    *plan = (ThrongPlan){.exits = g_array_new(FALSE, FALSE, sizeof(ThrongZone))};
    g_auto(Drawing)
        drawing = {shapes_new(), shapes_new(), shapes_new(), shapes_new(), g_ptr_array_new_with_free_func(g_free), 0};
    ThrongAffine map = {0};
    if (!read_drawing(path, choices.layers, &drawing, error) || !find_map(&drawing, choices, &map, notes, error) ||
        !check_crossings(path, drawing.walls, error) || !check_crossings(path, drawing.obstacles, error))
        return false;
    g_autoptr(ThrongShape) walls = merge(drawing.walls, map);
    g_autoptr(ThrongShape) obstacles = merge(drawing.obstacles, map);
    plan->floor = merge(drawing.floors, map);
    if (!check_size(path, plan->floor ? plan->floor : walls ? walls : obstacles, error))
        return false;
    if (walls) {
        throng_shape_replace(&walls, GEOSLineMerge_r(throng_geos(), walls));
        plan->solid = throng_plan_walls(walls);
    }
    if (obstacles)
        throng_shape_replace(&plan->solid, plan->solid ? GEOSUnion_r(throng_geos(), plan->solid, obstacles)
                                                       : g_steal_pointer(&obstacles));
    plan->unit_assumed = !drawing.metres && !choices.unit && !choices.align;
    add_exits(&drawing, map, plan);
    return true;
}

ThrongShape *throng_plan_open_ground(const ThrongPlan *plan, const GArray *exits) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) ground = plan->floor ? GEOSGeom_clone_r(geos, plan->floor) : NULL;
    if (!plan->floor) {
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        g_ptr_array_add(parts, GEOSGeom_clone_r(geos, plan->solid));
        for (guint i = 0; i < exits->len; i++)
            g_ptr_array_add(parts, throng_shape_polygon(g_array_index(exits, ThrongZone, i).polygon));
        ground = GEOSGeom_createCollection_r(geos, GEOS_GEOMETRYCOLLECTION, (ThrongShape **)parts->pdata, parts->len);
        throng_shape_replace(&ground, GEOSConvexHull_r(geos, ground));
    }
    return plan->solid ? GEOSDifference_r(geos, ground, plan->solid) : g_steal_pointer(&ground);
}

void throng_plan_clear(ThrongPlan *plan) {
    for (guint i = 0; plan->exits && i < plan->exits->len; i++) {
        ThrongZone *exit = &g_array_index(plan->exits, ThrongZone, i);
        g_free(exit->name);
        throng_points_clear(&exit->polygon);
    }
    g_clear_pointer(&plan->exits, g_array_unref);
    g_clear_pointer(&plan->floor, throng_shape_free);
    g_clear_pointer(&plan->solid, throng_shape_free);
}
