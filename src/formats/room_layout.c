#include "formats/room_layout.h"

/* Lines that are nearer to each other than the first coincide. What lies beside an edge is probed at the second. */
static const double TOUCH_M = 0.02, BESIDE_M = 0.06;
/* Of a level's ceiling: where the staging gives none, and the least that a level above can leave. */
static const double USUAL_HEIGHT_M = 3, LEAST_HEIGHT_M = 2.2;
static const double SLAB_M = 0.2, RISER_M = 0.17, LEAST_OVERLAP_M2 = 0.1, LARGEST_CABINET_M2 = 2;

static GArray *new_edges(void) {
    return g_array_new(FALSE, FALSE, sizeof(ThrongRoomEdge));
}

static ThrongRoomEdge edge_at(const GArray *edges, guint index) {
    return g_array_index(edges, ThrongRoomEdge, index);
}

static void add_edge(GArray *edges, ThrongPoint from, ThrongPoint to) {
    g_array_append_vals(edges, &(ThrongRoomEdge){NULL, from, to}, 1);
}

static void add_ring(GArray *edges, ThrongPoints ring) {
    for (int i = 0; i < ring.count; i++)
        add_edge(edges, ring.points[i], ring.points[(i + 1) % ring.count]);
}

/* With the polygon on their left. */
static GArray *sides_of(ThrongPoints polygon) {
    GArray *sides = new_edges();
    add_ring(sides, polygon);
    for (guint i = 0; throng_polygon_area(polygon) < 0 && i < sides->len; i++)
        g_array_index(sides, ThrongRoomEdge, i) = (ThrongRoomEdge){NULL, edge_at(sides, i).to, edge_at(sides, i).from};
    return sides;
}

static ThrongPoint along(ThrongRoomEdge edge) {
    return throng_subtract(edge.to, edge.from);
}

/* So far to the right of its middle. */
static ThrongPoint beyond(ThrongRoomEdge edge, double by_m) {
    ThrongPoint way = throng_direction(along(edge));
    return throng_add(throng_between(edge.from, edge.to, 0.5), throng_scale((ThrongPoint){way.y, -way.x}, by_m));
}

static bool is_on(ThrongRoomEdge edge, ThrongPoint at) {
    return throng_segment_distance(edge.from, edge.to, at) < TOUCH_M;
}

static bool is_floor(const ThrongRoomStorey *storey, ThrongPoint at) {
    bool is_inside = false;
    for (guint i = 0; i < storey->rings->len; i++)
        is_inside ^= throng_polygon_contains(g_array_index(storey->rings, ThrongPoints, i), at);
    return is_inside;
}

/* The share of the edge at which the next of the others, after `share`, touches or crosses it; 1 if none does. */
static double next_cut(ThrongRoomEdge edge, const GArray *others, double share) {
    double touch = TOUCH_M / throng_length(along(edge)), next = 1;
    for (guint i = 0; i < others->len; i++) {
        ThrongRoomEdge other = edge_at(others, i);
        double before = throng_cross(along(edge), throng_subtract(other.from, edge.from));
        double after = throng_cross(along(edge), throng_subtract(other.to, edge.from));
        const ThrongPoint points[] = {
            other.from, other.to,
            throng_between(other.from, other.to, before * after < 0 ? before / (before - after) : 0)};
        for (size_t k = 0; k < G_N_ELEMENTS(points); k++) {
            double at = throng_segment_share(edge.from, edge.to, points[k]);
            next = is_on(edge, points[k]) && at > share + touch && at < 1 - touch ? fmin(next, at) : next;
        }
    }
    return next;
}

/* The edges in pieces, cut wherever one of the others touches or crosses them. */
static GArray *cut_by(const GArray *edges, const GArray *others) {
    GArray *pieces = new_edges();
    for (guint i = 0; i < edges->len; i++) {
        ThrongRoomEdge edge = edge_at(edges, i);
        for (double share = 0; share < 1;) {
            ThrongPoint from = throng_between(edge.from, edge.to, share);
            share = next_cut(edge, others, share);
            add_edge(pieces, from, throng_between(edge.from, edge.to, share));
        }
    }
    return pieces;
}

/* The stretches of wall that lie along one of the lines become edges of another kind. */
static void open_walls(ThrongRoomStorey *storey, const GArray *lines, ThrongRoomEdgeKind kind) {
    g_autoptr(GArray) pieces = cut_by(storey->edges[THRONG_EDGE_WALL], lines);
    g_array_set_size(storey->edges[THRONG_EDGE_WALL], 0);
    for (guint i = 0; i < pieces->len; i++) {
        ThrongRoomEdge piece = edge_at(pieces, i);
        bool is_open = false;
        for (guint k = 0; k < lines->len; k++)
            is_open |= is_on(edge_at(lines, k), beyond(piece, 0));
        g_array_append_val(storey->edges[is_open ? kind : THRONG_EDGE_WALL], piece);
    }
}

static bool is_cabinet(const ThrongRoomStorey *storey, ThrongPoints ring) {
    const GArray *gates = storey->edges[THRONG_EDGE_GATE];
    double area_m2 = -throng_polygon_area(ring);
    for (int i = 0; area_m2 > 0 && area_m2 < LARGEST_CABINET_M2 && i < ring.count; i++) {
        ThrongRoomEdge side = {NULL, ring.points[i], ring.points[(i + 1) % ring.count]};
        for (guint k = 0; k < gates->len; k++)
            if (is_on(side, edge_at(gates, k).from) || is_on(side, edge_at(gates, k).to))
                return true;
    }
    return false;
}

static void add_walls(ThrongRoomStorey *storey, ThrongPoints stage) {
    g_autoptr(GArray) outline = new_edges(), sides = sides_of(stage);
    for (guint i = 0; i < storey->rings->len; i++) {
        ThrongPoints ring = g_array_index(storey->rings, ThrongPoints, i);
        if (is_cabinet(storey, ring))
            g_array_append_vals(storey->cabinets, (ThrongPoints[]){throng_points_copy(ring.points, ring.count)}, 1);
        else
            add_ring(outline, ring);
    }
    g_autoptr(GArray) pieces = cut_by(outline, sides), of_stage = cut_by(sides, outline);
    for (guint i = 0; i < pieces->len; i++) {
        bool is_riser = stage.count && throng_polygon_contains(stage, beyond(edge_at(pieces, i), BESIDE_M));
        add_edge(storey->edges[is_riser ? THRONG_EDGE_RISER : THRONG_EDGE_WALL], edge_at(pieces, i).from,
                 edge_at(pieces, i).to);
    }
    for (guint i = 0; i < of_stage->len; i++)
        if (!is_floor(storey, beyond(edge_at(of_stage, i), BESIDE_M)))
            add_edge(storey->edges[THRONG_EDGE_BACKDROP], edge_at(of_stage, i).from, edge_at(of_stage, i).to);
}

/* Of the stretches of wall that an exit touches, it opens through the one that those who come to it face. */
static bool find_opening(const ThrongRoomStorey *storey, ThrongPoints exit, ThrongRoomEdge *opening) {
    g_autoptr(GArray) sides = sides_of(exit), pieces = cut_by(storey->edges[THRONG_EDGE_WALL], sides);
    ThrongPoint entrances = {0, 0};
    for (guint i = 0; i < sides->len; i++)
        if (is_floor(storey, beyond(edge_at(sides, i), BESIDE_M)))
            entrances = throng_add(entrances, along(edge_at(sides, i)));
    double best = -INFINITY;
    for (guint i = 0; i < pieces->len; i++) {
        ThrongRoomEdge piece = edge_at(pieces, i);
        double score = 0.01 * throng_length(along(piece)) - throng_dot(entrances, throng_direction(along(piece)));
        if (score > best && (throng_polygon_contains(exit, beyond(piece, BESIDE_M)) ||
                             throng_polygon_contains(exit, beyond(piece, -BESIDE_M)))) {
            best = score;
            *opening = piece;
        }
    }
    return isfinite(best);
}

/* What takes a place of the sheet into the building. */
static ThrongPoint back_from(const ThrongLevels *levels, int piece) {
    return levels ? throng_scale(throng_piece_of(levels, piece)->offset, -1) : (ThrongPoint){0, 0};
}

static void add_exits(ThrongRoomStorey *storey, const ThrongScenario *scenario, const ThrongLevels *levels, int level) {
    g_autoptr(GArray) openings = new_edges();
    for (int i = 0; i < (int)scenario->exits->len; i++) {
        const ThrongZone *zone = &g_array_index(scenario->exits, ThrongZone, i);
        if (throng_levels_piece_at(levels, zone->polygon.points[0]) != level)
            continue;
        ThrongRoomExit exit = {zone->name, throng_points_copy(zone->polygon.points, zone->polygon.count), false};
        for (int k = 0; k < exit.polygon.count; k++)
            exit.polygon.points[k] = throng_add(exit.polygon.points[k], back_from(levels, level));
        ThrongRoomEdge opening;
        exit.has_opening = !throng_indices_hold(scenario->refuges, i) && find_opening(storey, exit.polygon, &opening);
        if (exit.has_opening)
            g_array_append_val(openings, opening);
        g_array_append_val(storey->exits, exit);
    }
    open_walls(storey, openings, THRONG_EDGE_OPENING);
}

static void add_line(GArray *edges, ThrongRoomEdge line, const ThrongLevels *levels, int level) {
    ThrongPoint back = back_from(levels, level);
    if (throng_levels_piece_at(levels, line.from) == level)
        g_array_append_vals(edges, &(ThrongRoomEdge){line.name, throng_add(line.from, back), throng_add(line.to, back)},
                            1);
}

static void add_doors_and_gates(ThrongRoomStorey *storey, const ThrongScenario *scenario, const ThrongLevels *levels,
                                int level) {
    for (guint i = 0; i < scenario->doors->len; i++) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, i);
        add_line(storey->edges[THRONG_EDGE_DOOR], (ThrongRoomEdge){door->name, door->from, door->to}, levels, level);
    }
    for (guint i = 0; i < scenario->gates->len; i++) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, i);
        add_line(storey->edges[THRONG_EDGE_GATE], (ThrongRoomEdge){gate->name, gate->from, gate->to}, levels, level);
    }
}

/* The level's part of the sheet, without the aprons of its stairs, whose edges are added to `wells`. */
static ThrongShape *floor_of(const ThrongShape *sheet, const ThrongLevels *levels, int level, GArray *wells) {
    const ThrongPiece *piece = throng_piece_of(levels, level);
    g_autoptr(ThrongShape) own =
        GEOSClipByRect_r(throng_geos(), sheet, piece->low.x, piece->low.y, piece->high.x, piece->high.y);
    ThrongShape *floor = throng_shape_mapped(own, throng_affine_shift(back_from(levels, level)));
    for (int i = 0; i < 2 * (int)levels->stairs->len; i++) {
        ThrongStairEnd end = throng_stair_of(levels, i / 2)->ends[i % 2];
        if (end.level != level)
            continue;
        add_edge(wells, end.from, end.to);
        /* A little larger than the apron, so that rounding leaves no sliver of it. */
        ThrongPoint wider = throng_scale(throng_direction(throng_subtract(end.to, end.from)), TOUCH_M / 4), corners[4];
        end.from = throng_subtract(end.from, wider);
        end.to = throng_add(end.to, wider);
        throng_stair_strip(&end, 0, THRONG_APRON_M + TOUCH_M / 4, corners);
        g_autoptr(ThrongShape) apron = throng_shape_polygon((ThrongPoints){corners, 4});
        ThrongShape *rest = GEOSDifference_r(throng_geos(), floor, apron);
        if (rest)
            throng_shape_replace(&floor, rest);
    }
    /* A straight wall is one edge again. */
    throng_shape_replace(&floor, GEOSTopologyPreserveSimplify_r(throng_geos(), floor, TOUCH_M / 10));
    return floor;
}

static void clear_exit(void *exit) {
    throng_points_clear(&((ThrongRoomExit *)exit)->polygon);
}

static ThrongRoomStorey storey_of(const ThrongShape *sheet, const ThrongLevels *levels, const ThrongScenario *scenario,
                                  int level) {
    ThrongStaging staging = scenario ? scenario->staging : (ThrongStaging){0};
    g_autoptr(GArray) wells = new_edges();
    ThrongRoomStorey storey = {.name = levels ? throng_piece_name(levels, level) : NULL,
                               .z_m = levels ? throng_level_of(levels, level)->z_m : 0,
                               .height_m = levels && !(staging.height_m > 0) ? USUAL_HEIGHT_M : staging.height_m,
                               .floor = levels ? floor_of(sheet, levels, level, wells)
                                               : GEOSGeom_clone_r(throng_geos(), sheet),
                               .exits = g_array_new(FALSE, FALSE, sizeof(ThrongRoomExit))};
    g_array_set_clear_func(storey.exits, clear_exit);
    storey.cabinets = throng_rings_new();
    storey.rings = throng_shape_rings(storey.floor);
    for (int kind = 0; kind < THRONG_EDGE_KINDS; kind++)
        storey.edges[kind] = new_edges();
    if (scenario)
        add_doors_and_gates(&storey, scenario, levels, level);
    add_walls(&storey, staging.stage);
    open_walls(&storey, wells, THRONG_EDGE_STAIR_WELL);
    if (scenario)
        add_exits(&storey, scenario, levels, level);
    return storey;
}

static void keep_below(ThrongRoomStorey *storey, const ThrongRoomStorey *other) {
    double headroom_m = other->z_m - storey->z_m - SLAB_M;
    if (other->z_m <= storey->z_m || headroom_m >= storey->height_m)
        return;
    g_autoptr(ThrongShape) shared = GEOSIntersection_r(throng_geos(), storey->floor, other->floor);
    if (shared && throng_shape_area(shared) > LEAST_OVERLAP_M2)
        storey->height_m = fmin(storey->height_m, fmax(headroom_m, LEAST_HEIGHT_M));
}

static ThrongFlight flight_of(const ThrongStair *stair, const ThrongRoomStorey *storeys) {
    const ThrongRoomStorey *bottom = &storeys[stair->ends[THRONG_DOWN].level],
                           *top = &storeys[stair->ends[THRONG_UP].level];
    double steps = (top->z_m - bottom->z_m) / RISER_M * (stair->type == THRONG_STAIR_RAMP ? 4 : 1);
    ThrongFlight flight = {.stair = stair,
                           .bottom_m = bottom->z_m,
                           .top_m = top->z_m,
                           .height_m = fmin(bottom->height_m, top->height_m),
                           .steps = (int)CLAMP(round(steps), 1, 1000)};
    ThrongPoint corners[4];
    throng_stair_corners(stair, corners);
    int flip = throng_polygon_area((ThrongPoints){corners, 4}) < 0;
    for (int i = 0; i < 4; i++)
        flight.corners[i] = corners[i ^ flip];
    return flight;
}

ThrongRoomLayout throng_room_layout(const ThrongShape *floor, const ThrongLevels *levels,
                                    const ThrongScenario *scenario) {
    ThrongRoomLayout layout = {.storey_count = levels ? (int)levels->levels->len : 1,
                               .flight_count = levels ? (int)levels->stairs->len : 0};
    layout.storeys = g_new(ThrongRoomStorey, layout.storey_count);
    layout.flights = g_new(ThrongFlight, layout.flight_count);
    for (int i = 0; i < layout.storey_count; i++)
        layout.storeys[i] = storey_of(floor, levels, scenario, i);
    for (int i = 0; i < layout.storey_count; i++)
        for (int other = 0; other < layout.storey_count; other++)
            keep_below(&layout.storeys[i], &layout.storeys[other]);
    for (int i = 0; i < layout.flight_count; i++)
        layout.flights[i] = flight_of(throng_stair_of(levels, i), layout.storeys);
    return layout;
}

void throng_room_layout_clear(ThrongRoomLayout *layout) {
    for (ThrongRoomStorey *storey = layout->storeys; storey < layout->storeys + layout->storey_count; storey++) {
        throng_shape_free(storey->floor);
        g_array_unref(storey->rings);
        g_array_unref(storey->cabinets);
        g_array_unref(storey->exits);
        for (int kind = 0; kind < THRONG_EDGE_KINDS; kind++)
            g_array_unref(storey->edges[kind]);
    }
    g_free(layout->storeys);
    g_free(layout->flights);
    *layout = (ThrongRoomLayout){0};
}

json_t *throng_room_rings_json(const GArray *rings) {
    json_t *list = json_array();
    for (guint i = 0; i < rings->len; i++)
        json_array_append_new(list, throng_json_points(g_array_index(rings, ThrongPoints, i)));
    return list;
}

json_t *throng_room_edges_json(const GArray *edges) {
    json_t *list = json_array();
    for (guint i = 0; i < edges->len; i++)
        json_array_append_new(list, json_pack("{ss* so so}", "name", edge_at(edges, i).name, "from",
                                              throng_json_point(edge_at(edges, i).from), "to",
                                              throng_json_point(edge_at(edges, i).to)));
    return list;
}

json_t *throng_room_exits_json(const ThrongRoomStorey *storey) {
    json_t *list = json_array();
    for (guint i = 0; i < storey->exits->len; i++) {
        const ThrongRoomExit *exit = &g_array_index(storey->exits, ThrongRoomExit, i);
        json_array_append_new(list, json_pack("{ss so sb}", "name", exit->name, "polygon",
                                              throng_json_points(exit->polygon), "has_opening", exit->has_opening));
    }
    return list;
}
