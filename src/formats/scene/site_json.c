#include "formats/scene/site_json.h"

static const double SHORTEST_LINE = 0.01;

static int flip_y(double *x, double *y, void *user) {
    (void)x, (void)user;
    *y = 0 - *y;
    return 1;
}

bool throng_placing_object(const ThrongPlacing *placing, ThrongNode node, const char *keys) {
    return (placing->is_draft && json_is_object(node.value)) || throng_node_object(node, keys);
}

ThrongShape *throng_wkt_from_json(ThrongNode node, ThrongPlacing *placing) {
    if (!json_is_string(node.value)) {
        throng_node_expect(node, "WKT text, as \"POLYGON ((0 0, 9 0, 9 4, 0 4, 0 0))\"");
        return NULL;
    }
    g_autoptr(ThrongShape) shape = throng_shape_read(json_string_value(node.value));
    g_autofree char *fault = throng_shape_fault(shape);
    if (fault) {
        throng_node_fail(node, "is not a valid area (%s); %s", fault,
                         strstr(fault, "limit")
                             ? "simplify it, and give it in metres"
                             : "in POLYGON ((x y, x y, ...)) each ring must end where it began, and none may cross");
        return NULL;
    }
    placing->saw_metres = true;
    return placing->flips ? GEOSGeom_transformXY_r(throng_geos(), shape, flip_y, NULL) : g_steal_pointer(&shape);
}

static bool read_walkable(ThrongNode node, ThrongPlacing *placing, char **wkt) {
    g_autoptr(ThrongShape) shape = node.value ? throng_wkt_from_json(node, placing) : NULL;
    *wkt = shape ? throng_shape_wkt(shape) : NULL;
    return shape || !node.value;
}

/* Finds `key` or the same in pixels. */
static bool choose_key(ThrongNode shape, const char *key, ThrongNode *node, bool *in_pixels) {
    g_autofree char *pixel_key = g_strconcat(key, "_px", NULL);
    ThrongNode metres = throng_node_key(shape, key), pixels = throng_node_key(shape, pixel_key);
    *in_pixels = pixels.value != NULL;
    *node = *in_pixels ? pixels : metres;
    return !(metres.value && pixels.value) || throng_node_fail(shape, "has both %s and %s; keep one", key, pixel_key);
}

static bool place(ThrongNode node, bool in_pixels, ThrongPlacing *placing, ThrongPoint *point) {
    *(in_pixels ? &placing->saw_pixels : &placing->saw_metres) = true;
    if (!in_pixels && placing->flips)
        point->y = 0 - point->y;
    if (!in_pixels || placing->checks_only)
        return true;
    if (!placing->camera)
        return throng_node_fail(node, "is in pixels, but there is no camera; give it in metres, or add ground points");
    return throng_camera_locate(placing->camera, *point, 0, point) ||
           throng_node_fail(node, "reaches the horizon, or past the lens's view; draw it on the floor");
}

static bool read_end(ThrongNode line, const char *key, ThrongPlacing *placing, ThrongPoint *point) {
    ThrongNode node;
    bool in_pixels = false;
    return choose_key(line, key, &node, &in_pixels) && throng_node_point(node, point) &&
           place(node, in_pixels, placing, point);
}

bool throng_name_from_json(ThrongNode shape, const char *kind, GHashTable *taken, char **name) {
    ThrongNode node = throng_node_key(shape, "name");
    if (node.value && !json_is_string(node.value))
        return throng_node_expect(node, "text, in quotes");
    *name = node.value ? g_strdup(json_string_value(node.value))
                       : g_strdup_printf("%s %u", kind, g_hash_table_size(taken) + 1);
    for (char *letter = *name; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    if (!*g_strstrip(*name))
        return throng_node_expect(node, "a name that is not empty");
    if (g_utf8_strlen(*name, -1) > THRONG_MOST_NAME_LETTERS)
        return throng_node_fail(node, "is longer than the limit of %d letters; shorten it", THRONG_MOST_NAME_LETTERS);
    return g_hash_table_add(taken, *name) ||
           throng_node_fail(node, "is \"%.40s\", as is another %s's; give each its own", *name, kind);
}

bool throng_ends_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoint *from, ThrongPoint *to) {
    return read_end(shape_node, "from", placing, from) && read_end(shape_node, "to", placing, to) &&
           (throng_distance(*from, *to) >= SHORTEST_LINE ||
            throng_node_fail(shape_node, "begins where it ends; give it two different ends"));
}

static bool read_line(ThrongNode node, ThrongPlacing *placing, GHashTable *names, ThrongLine *line) {
    return throng_node_object(node, "name, from, to, from_px, to_px") &&
           throng_name_from_json(node, "line", names, &line->name) &&
           throng_ends_from_json(node, placing, &line->from, &line->to);
}

/* `node` becomes the list that was read. */
static bool read_points(ThrongNode shape_node, const char *key, int least, ThrongPlacing *placing, ThrongNode *node,
                        ThrongPoints *points) {
    bool in_pixels = false;
    if (!choose_key(shape_node, key, node, &in_pixels) || !throng_node_points(*node, least, points))
        return false;
    for (int i = 0; i < points->count; i++)
        if (!place(*node, in_pixels, placing, &points->points[i]))
            return false;
    return true;
}

bool throng_path_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoints *path) {
    ThrongNode node;
    return read_points(shape_node, "path", 2, placing, &node, path) &&
           (throng_path_length(*path) >= SHORTEST_LINE || throng_node_fail(node, "has no length; give it two ends"));
}

bool throng_polygon_from_json(ThrongNode shape_node, ThrongPlacing *placing, ThrongPoints *polygon) {
    ThrongNode node;
    if (!read_points(shape_node, "polygon", 3, placing, &node, polygon))
        return false;
    if (polygon->count > 3 && throng_distance(polygon->points[0], polygon->points[polygon->count - 1]) == 0)
        polygon->count--;
    g_autoptr(ThrongShape) shape = throng_shape_polygon(*polygon);
    g_autofree char *fault = throng_shape_fault(shape);
    return !fault || throng_node_fail(node, "is not a valid area (%s); list its corners in order round it", fault);
}

static bool read_zone(ThrongNode node, ThrongPlacing *placing, GHashTable *names, ThrongZone *zone) {
    return throng_node_object(node, "name, polygon, polygon_px") &&
           throng_name_from_json(node, "zone", names, &zone->name) &&
           throng_polygon_from_json(node, placing, &zone->polygon);
}

bool throng_site_from_json(ThrongNode root, ThrongPlacing *placing, ThrongSite *site) {
    *site = (ThrongSite){0};
    ThrongNode lines = throng_node_key(root, "lines"), zones = throng_node_key(root, "zones");
    int line_count = 0, zone_count = 0;
    if (!read_walkable(throng_node_key(root, "walkable"), placing, &site->walkable_wkt) ||
        !throng_node_list(lines, THRONG_MOST_SHAPES, &line_count) ||
        !throng_node_list(zones, THRONG_MOST_SHAPES, &zone_count))
        return false;
    site->lines = g_new0(ThrongLine, line_count);
    site->zones = g_new0(ThrongZone, zone_count);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < line_count; i++)
        if (!read_line(throng_node_item(lines, i), placing, names, &site->lines[site->line_count++]))
            return false;
    g_hash_table_remove_all(names);
    for (int i = 0; i < zone_count; i++)
        if (!read_zone(throng_node_item(zones, i), placing, names, &site->zones[site->zone_count++]))
            return false;
    return true;
}

json_t *throng_zone_to_json(const ThrongZone *zone) {
    return json_pack("{so so}", "name", throng_json_text(zone->name), "polygon", throng_json_points(zone->polygon));
}

void throng_site_to_json(const ThrongSite *site, json_t *object) {
    g_autoptr(json_t) lines = json_array();
    g_autoptr(json_t) zones = json_array();
    for (const ThrongLine *line = site->lines; line && line < site->lines + site->line_count; line++)
        json_array_append_new(lines, json_pack("{so so so}", "name", throng_json_text(line->name), "from",
                                               throng_json_point(line->from), "to", throng_json_point(line->to)));
    for (const ThrongZone *zone = site->zones; zone && zone < site->zones + site->zone_count; zone++)
        json_array_append_new(zones, throng_zone_to_json(zone));
    if (site->walkable_wkt)
        json_object_set_new(object, "walkable", json_string(site->walkable_wkt));
    if (site->line_count)
        json_object_set(object, "lines", lines);
    if (site->zone_count)
        json_object_set(object, "zones", zones);
}
