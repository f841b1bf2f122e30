#include "formats/scenario/levels_json.h"

#include "formats/scenario/scenario_values.h"
#include "formats/scene/site_json.h"

static const char *const TYPES[] = {"stair", "ramp", "escalator", NULL}, *const WAYS[] = {"down", "up", NULL};
static const char *const END_KEYS[] = {"bottom", "top"}, *const SPEED_KEYS[] = {"down_m_s", "up_m_s"};
static const char *const FLOW_KEYS[] = {"down_flow_per_m_s", "up_flow_per_m_s"};
/* The keys that hold a point or a list of points, and the lists whose items may have such keys or further lists. */
static const char *const PLACE_KEYS[] = {"polygon", "path", "at", "from", "to", "facing", NULL};
static const char *const LIST_KEYS[] = {"exits", "sources", "crowds", "people", "flows",  "doors", "gates",
                                        "lines", "zones",   "events", "trials", "routes", "via",   NULL};

/* By type and way. Stairs have Weidmann's figures. A ramp slows those who climb it by about a tenth. An escalator runs
 * at 0.5 m/s at 30°, and carries at most 6,000 people an hour on steps of 1 m. */
static const double USUAL_M_S[][2] = {{0.69, 0.61}, {1.34, 1.2}, {0.43, 0.43}};
static const double USUAL_FLOW_PER_M_S[][2] = {{0.98, 0.85}, {1.3, 1.2}, {1.3, 1.3}};
static const double NARROWEST_M = 0.5, SHORTEST_M = 0.25, STEEPEST = 1.75, OFF_EDGE_M = 0.1, HIGHEST_M = 1e4;

static int index_of(const char *const *words, const char *word) {
    int index = 0;
    while (words[index + 1] && words[index] != word)
        index++;
    return index;
}

static bool read_level(ThrongNode node, GHashTable *names, ThrongLevel *level) {
    if (!throng_node_object(node, "name, z_m, walkable, plan") ||
        !throng_name_from_json(node, "level", names, &level->name) ||
        !throng_value_required(node, "z_m", "the height of its floor in metres") ||
        !throng_value_number(node, "z_m", -HIGHEST_M, HIGHEST_M, &level->z_m))
        return false;
    g_autoptr(ThrongShape) floor = throng_wkt_from_json(throng_node_key(node, "walkable"), &(ThrongPlacing){0});
    level->walkable_wkt = floor ? throng_shape_wkt(floor) : NULL;
    return floor;
}

static bool read_end(ThrongNode node, const ThrongLevels *levels, ThrongStairEnd *end) {
    return throng_node_object(node, "level, from, to") && throng_value_required(node, "level", "the name of a level") &&
           throng_value_reference(throng_node_key(node, "level"), levels->levels, "levels", &end->level) &&
           throng_node_point(throng_node_key(node, "from"), &end->from) &&
           throng_node_point(throng_node_key(node, "to"), &end->to) &&
           (throng_distance(end->from, end->to) >= NARROWEST_M ||
            throng_node_fail(node, "is %.2f m wide; draw it across the whole stair, at least %.1f m",
                             throng_distance(end->from, end->to), NARROWEST_M));
}

/* Finds which way the end faces, and checks that its level's floor lies before it. */
static bool join_end(ThrongNode node, const ThrongLevels *levels, ThrongStairEnd *end, const ThrongStairEnd *other) {
    ThrongPoint along = throng_direction(throng_subtract(end->to, end->from)), square = {-along.y, along.x};
    double first_m = throng_dot(throng_subtract(other->from, end->from), square);
    double second_m = throng_dot(throng_subtract(other->to, end->from), square);
    if (first_m * second_m <= 0 || fabs(first_m + second_m) < 2 * SHORTEST_M)
        return throng_node_fail(node, "does not face the stair's other end; give each straight flight as a stair of "
                                      "its own, and each landing as a level");
    end->inwards = throng_scale(square, copysign(1, first_m));
    const ThrongLevel *level = throng_level_of(levels, end->level);
    ThrongPoint before =
        throng_subtract(throng_between(end->from, end->to, 0.5), throng_scale(end->inwards, OFF_EDGE_M / 2));
    g_autoptr(ThrongShape) floor = throng_shape_read(level->walkable_wkt);
    g_autoptr(ThrongShape) probe = GEOSGeom_createPointFromXY_r(throng_geos(), before.x, before.y);
    return GEOSIntersects_r(throng_geos(), floor, probe) == 1 ||
           throng_node_fail(node, "has no floor of \"%s\" before it, at (%.2f, %.2f); put it on that level's edge",
                            level->name, before.x, before.y);
}

static bool check_slope(ThrongNode node, const ThrongLevels *levels, const ThrongStair *stair) {
    const ThrongStairEnd *bottom = &stair->ends[THRONG_DOWN], *top = &stair->ends[THRONG_UP];
    double rise_m = throng_level_of(levels, top->level)->z_m - throng_level_of(levels, bottom->level)->z_m;
    double run_m =
        throng_distance(throng_between(top->from, top->to, 0.5), throng_between(bottom->from, bottom->to, 0.5));
    if (!(rise_m > 0))
        return throng_node_fail(node, "has its top no higher than its bottom; swap them, or correct the levels' z_m");
    return rise_m <= STEEPEST * run_m ||
           throng_node_fail(node, "rises %.1f m in %.1f m, which is a ladder; give its true length", rise_m, run_m);
}

static bool read_stair(ThrongNode node, GHashTable *names, const ThrongLevels *levels, ThrongStair *stair) {
    const char *type = TYPES[0], *only = NULL;
    if (!throng_node_object(
            node, "name, top, bottom, type, direction, up_m_s, down_m_s, up_flow_per_m_s, down_flow_per_m_s") ||
        !throng_name_from_json(node, "stair", names, &stair->name) || !throng_value_word(node, "type", TYPES, &type) ||
        !throng_value_word(node, "direction", WAYS, &only))
        return false;
    stair->type = index_of(TYPES, type);
    if (stair->type == THRONG_STAIR_ESCALATOR && !only)
        return throng_node_expect(throng_node_key(node, "direction"),
                                  "the way in which the escalator runs, up or down");
    for (int way = 0; way < 2; way++) {
        stair->allows[way] = !only || only == WAYS[way];
        stair->speed_m_s[way] = USUAL_M_S[stair->type][way];
        stair->flow_per_m_s[way] = USUAL_FLOW_PER_M_S[stair->type][way];
        if (!read_end(throng_node_key(node, END_KEYS[way]), levels, &stair->ends[way]) ||
            !throng_value_number(node, SPEED_KEYS[way], 0.1, 3, &stair->speed_m_s[way]) ||
            !throng_value_number(node, FLOW_KEYS[way], 0.1, 3, &stair->flow_per_m_s[way]))
            return false;
    }
    for (int way = 0; way < 2; way++)
        if (!join_end(throng_node_key(node, END_KEYS[way]), levels, &stair->ends[way], &stair->ends[1 - way]))
            return false;
    return check_slope(node, levels, stair);
}

bool throng_levels_from_json(ThrongNode root, ThrongSite *site) {
    ThrongNode list = throng_node_key(root, "levels"), stairs = throng_node_key(root, "stairs");
    int count = 0, stair_count = 0;
    if (!throng_node_list(list, THRONG_MOST_LEVELS, &count) ||
        !throng_node_list(stairs, THRONG_MOST_STAIRS, &stair_count))
        return false;
    if (!count)
        return !stair_count || throng_node_fail(stairs, "need levels to join; add \"levels\"");
    if (throng_node_key(root, "walkable").value)
        return throng_node_fail(root, "has both walkable and levels; give each level its own walkable");
    ThrongLevels *levels = site->levels = throng_levels_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_set_size(levels->levels, count);
    g_array_set_size(levels->stairs, stair_count);
    for (int i = 0; i < count; i++)
        if (!read_level(throng_node_item(list, i), names, &g_array_index(levels->levels, ThrongLevel, i)))
            return false;
    g_autoptr(GHashTable) stair_names = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < stair_count; i++) {
        ThrongStair *stair = &g_array_index(levels->stairs, ThrongStair, i);
        if (!read_stair(throng_node_item(stairs, i), stair_names, levels, stair))
            return false;
        if (g_hash_table_contains(names, stair->name))
            return throng_node_fail(throng_node_item(stairs, i), "has the name of a level; give it its own");
    }
    g_autoptr(ThrongShape) sheet = throng_levels_lay_out(levels);
    g_free(site->walkable_wkt);
    site->walkable_wkt = sheet ? throng_shape_wkt(sheet) : NULL;
    return sheet || throng_node_fail(list, "cannot be joined to their stairs; look for edges that only just touch");
}

static ThrongPoint point_of(const json_t *pair) {
    return (ThrongPoint){json_number_value(json_array_get(pair, 0)), json_number_value(json_array_get(pair, 1))};
}

/* A point, or a list of them. */
static void shift_place(json_t *place, ThrongPoint by) {
    if (json_is_number(json_array_get(place, 0)) && json_is_number(json_array_get(place, 1))) {
        ThrongPoint at = throng_add(point_of(place), by);
        json_array_set_new(place, 0, throng_json_number(at.x, 6));
        json_array_set_new(place, 1, throng_json_number(at.y, 6));
        return;
    }
    for (size_t i = 0; i < json_array_size(place); i++)
        shift_place(json_array_get(place, i), by);
}

static bool is_within(const json_t *place, const ThrongPiece *piece) {
    if (json_is_number(json_array_get(place, 0))) {
        ThrongPoint at = point_of(place);
        return at.x >= piece->low.x && at.x <= piece->high.x && at.y >= piece->low.y && at.y <= piece->high.y;
    }
    for (size_t i = 0; i < json_array_size(place); i++)
        if (!is_within(json_array_get(place, i), piece))
            return false;
    return true;
}

/* A polygon may be drawn generously, but must not reach onto another piece of the sheet. */
static void trim_polygon(ThrongNode item, const ThrongPiece *piece) {
    g_auto(ThrongPoints) polygon = {0};
    ThrongError ignored;
    item.error = &ignored;
    if (!throng_polygon_from_json(item, &(ThrongPlacing){0}, &polygon))
        return;
    g_autoptr(ThrongShape) area = throng_shape_polygon(polygon);
    throng_shape_replace(&area,
                         GEOSClipByRect_r(throng_geos(), area, piece->low.x + OFF_EDGE_M, piece->low.y + OFF_EDGE_M,
                                          piece->high.x - OFF_EDGE_M, piece->high.y - OFF_EDGE_M));
    g_auto(ThrongPoints) kept = area ? throng_shape_outline(area) : (ThrongPoints){0};
    if (kept.count && GEOSGetNumGeometries_r(throng_geos(), area) == 1)
        json_object_set_new(item.value, "polygon", throng_json_points(kept));
}

/* JSON keys may be in any letter case. */
static const char *spelling_of(const json_t *object, const char *key) {
    const char *own = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)object, own, value) {
        if (!g_ascii_strcasecmp(own, key))
            return own;
    }
    return key;
}

static ThrongNode key_of(ThrongNode object, const char *key) {
    return throng_node_key(object, spelling_of(object.value, key));
}

static bool move_places(ThrongNode item, const ThrongLevels *levels, int piece) {
    const ThrongPiece *own = throng_piece_of(levels, piece);
    for (const char *const *key = PLACE_KEYS; *key; key++) {
        ThrongNode place = key_of(item, *key);
        shift_place(place.value, own->offset);
        if (g_str_equal(*key, "polygon") && !is_within(place.value, own))
            trim_polygon(item, own);
        if (!g_str_equal(*key, "facing") && !is_within(key_of(item, *key).value, own))
            return throng_node_fail(place, "lies off the floor of \"%s\"; move it, or name its true level",
                                    throng_piece_name(levels, piece));
    }
    return true;
}

static bool find_piece(ThrongNode name, const ThrongLevels *levels, int *piece) {
    for (int i = 0; i < (int)levels->stairs->len; i++) {
        if (throng_node_means(name, throng_stair_of(levels, i)->name)) {
            *piece = (int)levels->levels->len + i;
            return true;
        }
    }
    return throng_value_reference(name, levels->levels, "levels", piece);
}

static bool has_place(ThrongNode item) {
    for (const char *const *key = PLACE_KEYS; *key; key++)
        if (key_of(item, *key).value)
            return true;
    return false;
}

static bool move_lists(ThrongNode object, const ThrongLevels *levels, int piece);

/* A waypoint is on the level of whatever it belongs to, unless it names another. */
static bool move_item(ThrongNode item, const ThrongLevels *levels, int piece) {
    ThrongNode name = key_of(item, "level");
    if (!find_piece(name, levels, &piece))
        return false;
    if (has_place(item) && piece == THRONG_NONE)
        return throng_node_expect(name, "the name of the level that it is on");
    if (has_place(item) && !move_places(item, levels, piece))
        return false;
    g_autofree char *key = g_strdup(spelling_of(item.value, "level"));
    json_object_del(item.value, key);
    return move_lists(item, levels, piece);
}

static bool move_lists(ThrongNode object, const ThrongLevels *levels, int piece) {
    for (const char *const *key = LIST_KEYS; *key; key++) {
        ThrongNode list = key_of(object, *key);
        for (int i = 0; i < (int)json_array_size(list.value); i++)
            if (!move_item(throng_node_item(list, i), levels, piece))
                return false;
    }
    return true;
}

bool throng_places_to_sheet(ThrongNode root, const ThrongLevels *levels) {
    return !levels || move_lists(root, levels, levels->levels->len == 1 ? 0 : THRONG_NONE);
}

static void restore_places(const ThrongLevels *levels, json_t *object) {
    int piece = THRONG_NONE;
    for (const char *const *key = PLACE_KEYS; *key; key++) {
        json_t *place = json_object_get(object, *key), *first = json_array_get(place, 0);
        if (place && piece == THRONG_NONE) {
            piece = throng_levels_piece_at(levels, point_of(json_is_array(first) ? first : place));
            json_object_set_new(object, "level", json_string(throng_piece_name(levels, piece)));
        }
        if (place)
            shift_place(place, throng_scale(throng_piece_of(levels, piece)->offset, -1));
    }
    for (const char *const *key = LIST_KEYS; *key; key++)
        for (size_t i = 0; i < json_array_size(json_object_get(object, *key)); i++)
            restore_places(levels, json_array_get(json_object_get(object, *key), i));
}

static json_t *describe_stair(const ThrongLevels *levels, const ThrongStair *stair) {
    bool is_one_way = stair->allows[THRONG_UP] != stair->allows[THRONG_DOWN];
    json_t *object = json_pack("{ss ss ss*}", "name", stair->name, "type", TYPES[stair->type], "direction",
                               is_one_way ? WAYS[stair->allows[THRONG_UP]] : NULL);
    for (int way = 0; way < 2; way++) {
        const ThrongStairEnd *end = &stair->ends[way];
        json_object_set_new(object, END_KEYS[way],
                            json_pack("{ss s[ff] s[ff]}", "level", throng_level_of(levels, end->level)->name, "from",
                                      end->from.x, end->from.y, "to", end->to.x, end->to.y));
        json_object_set_new(object, SPEED_KEYS[way], throng_json_number(stair->speed_m_s[way], 3));
        json_object_set_new(object, FLOW_KEYS[way], throng_json_number(stair->flow_per_m_s[way], 3));
    }
    return object;
}

void throng_levels_to_json(const ThrongLevels *levels, json_t *root) {
    if (!levels)
        return;
    restore_places(levels, root);
    json_t *list = json_array(), *stairs = json_array();
    for (int i = 0; i < (int)levels->levels->len; i++) {
        const ThrongLevel *level = throng_level_of(levels, i);
        json_array_append_new(list, json_pack("{ss so ss}", "name", level->name, "z_m",
                                              throng_json_number(level->z_m, 3), "walkable", level->walkable_wkt));
    }
    for (int i = 0; i < (int)levels->stairs->len; i++)
        json_array_append_new(stairs, describe_stair(levels, throng_stair_of(levels, i)));
    json_object_del(root, "walkable");
    json_object_set_new(root, "levels", list);
    json_object_set_new(root, "stairs", stairs);
}
