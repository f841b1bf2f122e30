#include "formats/scenario/plan_keys.h"

#include "core/limits.h"
#include "formats/scenario/scenario_values.h"
#include "formats/scene/plan_file.h"

/* Lines that come this near to each other, as the treads of a stair do, are one thing. */
static const double JOINED_M = 0.2;
/* An exit is at least twice this deep. */
static const double EXIT_MARGIN_M = 0.15;
/* The floor is looked for this far before the end of a stair. */
static const double BEFORE_STAIR_M = 0.4;

typedef struct {
    ThrongNode owner, node; /* the level or the scenario, and its key plan */
    char *path, *layers, *exit_layers, *stair_layers, *unit;
    ThrongShape *region; /* of the drawing; NULL for all of it */
    ThrongPoint origin;
    ThrongShape *floor;
} Storey;

static void clear_storey(void *item) {
    Storey *storey = item;
    char *texts[] = {storey->path, storey->layers, storey->exit_layers, storey->stair_layers, storey->unit};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    throng_shape_free(storey->region);
    throng_shape_free(storey->floor);
}

static char *beside(const char *scenario, const char *file) {
    g_autofree char *folder = g_path_get_dirname(scenario);
    return g_path_is_absolute(file) ? g_strdup(file) : g_build_filename(folder, file, NULL);
}

static bool read_region(ThrongNode node, Storey *storey) {
    g_auto(ThrongPoints) corners = {0};
    if (!node.value)
        return true;
    if (!throng_node_points(node, 2, &corners))
        return false;
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int i = 0; i < corners.count; i++)
        throng_extent_add(&low, &high, corners.points[i]);
    storey->region = GEOSGeom_createRectangle_r(throng_geos(), low.x, low.y, high.x, high.y);
    return true;
}

static bool read_keys(Storey *storey) {
    ThrongNode node = storey->node, origin;
    g_autofree char *file = NULL;
    if (throng_node_key(storey->owner, "walkable").value)
        return throng_node_fail(storey->owner, "has both walkable and plan; keep one");
    if (!throng_node_object(node, "file, layers, exit_layers, stair_layers, unit, region, origin") ||
        !throng_value_required(node, "file", "the name of a DXF, GeoJSON or WKT file") ||
        !throng_value_text(node, "file", &file))
        return false;
    storey->path = beside(node.path, file);
    origin = throng_node_key(node, "origin");
    return throng_value_text(node, "layers", &storey->layers) &&
           throng_value_text(node, "exit_layers", &storey->exit_layers) &&
           throng_value_text(node, "stair_layers", &storey->stair_layers) &&
           throng_value_text(node, "unit", &storey->unit) && read_region(throng_node_key(node, "region"), storey) &&
           (!origin.value || throng_node_point(origin, &storey->origin));
}

/* Cuts the shape, which may be NULL, to the storey's region, and moves it to the storey's origin. */
static void crop(const Storey *storey, ThrongShape **shape) {
    if (*shape && storey->region)
        throng_shape_replace(shape, GEOSIntersection_r(throng_geos(), *shape, storey->region));
    if (*shape)
        throng_shape_replace(shape, throng_shape_mapped(*shape, throng_affine_shift(throng_scale(storey->origin, -1))));
}

static bool read_layers(const Storey *storey, const char *layers, ThrongPlan *plan) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    ThrongError cause;
    if (!throng_plan_read(storey->path, (ThrongPlanChoices){layers, storey->unit, NULL}, plan, notes, &cause)) {
        g_autoptr(GString) message = g_string_new(cause.message);
        g_string_replace(message, "--layers", "the key layers", 0);
        g_string_replace(message, "--unit", "the key unit", 0);
        return throng_node_fail(storey->node, "cannot be used: %s", message->str);
    }
    crop(storey, &plan->solid);
    crop(storey, &plan->floor);
    return throng_shape_area(plan->floor ? plan->floor : plan->solid) > 0 ||
           throng_node_fail(storey->node, "finds nothing%s%s in its region of %s; give the region in metres",
                            layers ? " on " : "", layers ? layers : "", storey->path);
}

static ThrongShape *grown(const ThrongShape *shape, double by_m) {
    return GEOSBufferWithStyle_r(throng_geos(), shape, by_m, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 2);
}

/* The smallest rectangle round each thing that is drawn on the layers, widened by `margin_m`: an array of ThrongPoints.
 */
static GArray *read_rectangles(const Storey *storey, const char *layers, double margin_m) {
    GEOSContextHandle_t geos = throng_geos();
    g_auto(ThrongPlan) plan = {0};
    if (layers && !read_layers(storey, layers, &plan))
        return NULL;
    GArray *rectangles = throng_rings_new();
    g_autoptr(ThrongShape) things = plan.solid ? grown(plan.solid, JOINED_M) : NULL;
    for (int i = 0; things && i < GEOSGetNumGeometries_r(geos, things); i++) {
        g_autoptr(ThrongShape) thing = GEOSIntersection_r(geos, GEOSGetGeometryN_r(geos, things, i), plan.solid);
        throng_shape_replace(&thing, thing ? GEOSMinimumRotatedRectangle_r(geos, thing) : NULL);
        throng_shape_replace(&thing, thing ? grown(thing, margin_m) : NULL);
        ThrongPoints outline = thing ? throng_shape_outline(thing) : (ThrongPoints){0};
        if (outline.count == 4)
            g_array_append_val(rectangles, outline);
        else
            throng_points_clear(&outline);
    }
    return rectangles;
}

static json_t *level_name(const Storey *storey) {
    return throng_node_key(storey->owner, "name").value;
}

static void append_to(json_t *root, const char *key, json_t *item) {
    if (!json_object_get(root, key))
        json_object_set_new(root, key, json_array());
    json_array_append_new(json_object_get(root, key), item);
}

static json_t *numbered(const Storey *storey, const char *kind, guint number) {
    const char *level = json_string_value(level_name(storey));
    return json_sprintf("%s%s%s %u", level ? level : "", level ? " " : "", kind, number);
}

static bool add_exits(const Storey *storey, const ThrongPlan *plan, json_t *root) {
    g_autoptr(GArray) drawn = read_rectangles(storey, storey->exit_layers, EXIT_MARGIN_M);
    for (guint i = 0; drawn && i < drawn->len; i++)
        append_to(root, "exits",
                  json_pack("{so sO* so}", "name", numbered(storey, "exit", i + 1), "level", level_name(storey),
                            "polygon", throng_json_points(g_array_index(drawn, ThrongPoints, i))));
    for (guint i = 0; drawn && i < plan->exits->len; i++) {
        const ThrongZone *exit = &g_array_index(plan->exits, ThrongZone, i);
        g_autoptr(ThrongShape) area = throng_shape_polygon(exit->polygon);
        crop(storey, &area);
        g_auto(ThrongPoints) outline = area ? throng_shape_outline(area) : (ThrongPoints){0};
        if (outline.count)
            append_to(
                root, "exits",
                json_pack("{so sO* so}", "name",
                          exit->name ? throng_json_text(exit->name) : numbered(storey, "exit", drawn->len + i + 1),
                          "level", level_name(storey), "polygon", throng_json_points(outline)));
    }
    return drawn;
}

static void clear_zone(void *zone) {
    throng_points_clear(&((ThrongZone *)zone)->polygon);
}

/* An array of ThrongZone without names. Exits that are malformed are left for the scenario's reader to refuse. */
static GArray *exits_on(const Storey *storey, ThrongNode root) {
    GArray *exits = g_array_new(FALSE, FALSE, sizeof(ThrongZone));
    g_array_set_clear_func(exits, clear_zone);
    ThrongError ignored;
    root.error = &ignored;
    ThrongNode list = throng_node_key(root, "exits");
    const char *level = json_string_value(level_name(storey));
    for (int i = 0; i < (int)json_array_size(list.value); i++) {
        ThrongNode item = throng_node_item(list, i);
        ThrongZone exit = {0};
        if ((!level || throng_node_means(throng_node_key(item, "level"), level)) &&
            throng_node_points(throng_node_key(item, "polygon"), 3, &exit.polygon))
            g_array_append_val(exits, exit);
        else
            clear_zone(&exit);
    }
    return exits;
}

static bool holds_exit(const ThrongShape *room, const GArray *exits) {
    bool holds = false;
    for (guint i = 0; i < exits->len && !holds; i++) {
        g_autoptr(ThrongShape) exit = throng_shape_polygon(g_array_index(exits, ThrongZone, i).polygon);
        holds = GEOSIntersects_r(throng_geos(), room, exit) == 1;
    }
    return holds;
}

/* Walls also enclose the insides of pillars and shafts. The floor is the largest room, and any other with an exit. */
static ThrongShape *find_floor(const ThrongPlan *plan, const GArray *exits) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) ground = throng_plan_open_ground(plan, exits);
    ThrongShape *floor = GEOSGeom_createEmptyPolygon_r(geos);
    double largest_m2 = 0;
    for (int i = 0; ground && i < GEOSGetNumGeometries_r(geos, ground); i++)
        largest_m2 = fmax(largest_m2, throng_shape_area(GEOSGetGeometryN_r(geos, ground, i)));
    for (int i = 0; ground && floor && i < GEOSGetNumGeometries_r(geos, ground); i++) {
        const ThrongShape *room = GEOSGetGeometryN_r(geos, ground, i);
        if (!plan->solid || throng_shape_area(room) == largest_m2 || holds_exit(room, exits))
            throng_shape_replace(&floor, GEOSUnion_r(geos, floor, room));
    }
    return floor;
}

static bool lay_floor(Storey *storey, ThrongNode root) {
    g_auto(ThrongPlan) plan = {0};
    if (!read_keys(storey) || !read_layers(storey, storey->layers, &plan) || !add_exits(storey, &plan, root.value))
        return false;
    g_autoptr(GArray) exits = exits_on(storey, root);
    storey->floor = find_floor(&plan, exits);
    if (!storey->floor || !(throng_shape_area(storey->floor) > 0))
        return throng_node_fail(storey->node, "finds no floor between the walls of %s; check its layers", storey->path);
    g_autofree char *wkt = throng_shape_wkt(storey->floor);
    json_object_set_new(storey->owner.value, "walkable", json_string(wkt));
    return true;
}

static double height_of(const Storey *storey) {
    return json_number_value(throng_node_key(storey->owner, "z_m").value);
}

/* Whether one can step from the floor straight onto that edge of an anticlockwise rectangle. */
static bool opens_onto(const ThrongShape *floor, ThrongPoints rectangle, int edge) {
    ThrongPoint from = rectangle.points[edge], to = rectangle.points[(edge + 1) % 4];
    ThrongPoint along = throng_direction(throng_subtract(to, from)), out = {along.y, -along.x};
    ThrongPoint middle = throng_between(from, to, 0.5);
    ThrongPoint ends[] = {throng_add(middle, throng_scale(out, 0.03)),
                          throng_add(middle, throng_scale(out, BEFORE_STAIR_M))};
    g_autoptr(ThrongShape) step = throng_shape_path((ThrongPoints){ends, 2});
    return floor && GEOSCovers_r(throng_geos(), floor, step) == 1;
}

static json_t *describe_end(const Storey *storey, ThrongPoints rectangle, int edge) {
    return json_pack("{sO* so so}", "level", level_name(storey), "from", throng_json_point(rectangle.points[edge]),
                     "to", throng_json_point(rectangle.points[(edge + 1) % 4]));
}

/* A flight leads down from the storey on which it is drawn. Its ends are the short sides of its outline. */
static bool add_stairs(const Storey *upper, const Storey *lower, json_t *root) {
    g_autoptr(GArray) flights = read_rectangles(upper, upper->stair_layers, 0);
    if (flights && !lower)
        return throng_node_fail(upper->node, "has stair_layers, but no level lies below it; give them to the level "
                                             "from which the stairs lead down");
    for (guint i = 0; flights && i < flights->len; i++) {
        ThrongPoints flight = g_array_index(flights, ThrongPoints, i);
        int edge =
            throng_distance(flight.points[0], flight.points[1]) > throng_distance(flight.points[1], flight.points[2]);
        bool first = opens_onto(upper->floor, flight, edge) && opens_onto(lower->floor, flight, edge + 2);
        bool second = opens_onto(upper->floor, flight, edge + 2) && opens_onto(lower->floor, flight, edge);
        ThrongPoint middle = throng_between(flight.points[0], flight.points[2], 0.5);
        if (first == second)
            return throng_node_fail(
                upper->node, "has a stair at (%.1f, %.1f) %s; list the stairs under \"stairs\" instead of stair_layers",
                middle.x, middle.y,
                first ? "that is open at both ends on both levels, so that its top is unknown"
                      : "that is no straight flight from this level to the one below");
        edge += 2 * second;
        append_to(root, "stairs",
                  json_pack("{so so so}", "name", numbered(upper, "stair", i + 1), "top",
                            describe_end(upper, flight, edge), "bottom", describe_end(lower, flight, (edge + 2) % 4)));
    }
    return flights;
}

static const Storey *storey_below(const GArray *storeys, const Storey *upper) {
    const Storey *lower = NULL;
    for (guint i = 0; i < storeys->len; i++) {
        const Storey *other = &g_array_index(storeys, Storey, i);
        if (height_of(other) < height_of(upper) && (!lower || height_of(other) > height_of(lower)))
            lower = other;
    }
    return lower;
}

bool throng_plan_keys_expand(ThrongNode root) {
    ThrongNode levels = throng_node_key(root, "levels");
    int count = 0;
    if (!throng_node_list(levels, THRONG_MOST_LEVELS, &count))
        return false;
    if (count && throng_node_key(root, "plan").value)
        return throng_node_fail(root, "has both plan and levels; give each level its own plan");
    g_autoptr(GArray) storeys = g_array_new(FALSE, TRUE, sizeof(Storey));
    g_array_set_clear_func(g_array_set_size(storeys, MAX(count, 1)), clear_storey);
    for (int i = 0; i < MAX(count, 1); i++) {
        Storey *storey = &g_array_index(storeys, Storey, i);
        storey->owner = count ? throng_node_item(levels, i) : root;
        if (count && !(throng_node_object(storey->owner, "name, z_m, walkable, plan") &&
                       throng_value_required(storey->owner, "name", "the level's name")))
            return false;
        storey->node = throng_node_key(storey->owner, "plan");
        const char *wkt = json_string_value(throng_node_key(storey->owner, "walkable").value);
        if (storey->node.value && !lay_floor(storey, root))
            return false;
        storey->floor = !storey->floor && wkt && count ? throng_shape_read(wkt) : storey->floor;
    }
    for (guint i = 0; i < storeys->len; i++) {
        const Storey *storey = &g_array_index(storeys, Storey, i);
        if (storey->stair_layers && !add_stairs(storey, storey_below(storeys, storey), root.value))
            return false;
    }
    return true;
}

char **throng_plan_keys_files(const char *path) {
    ThrongError ignored;
    g_autoptr(json_t) root = throng_json_load(path, THRONG_MOST_SCENARIO_MB, &ignored);
    const json_t *levels = json_object_get(root, "levels");
    GPtrArray *files = g_ptr_array_new();
    for (size_t i = 0; i < MAX(json_array_size(levels), 1); i++) {
        const json_t *plan = json_object_get(json_array_size(levels) ? json_array_get(levels, i) : root, "plan");
        const char *file = json_string_value(json_object_get(plan, "file"));
        if (file)
            g_ptr_array_add(files, beside(path, file));
    }
    g_ptr_array_add(files, NULL);
    return (char **)g_ptr_array_free(files, FALSE);
}
