#include "formats/gltf/room.h"

#include "formats/gltf/figure.h"
#include "formats/room_layout.h"
#include "sim/routing/triangles.h"

static const double WALL_THICKNESS_M = 0.15, SLAB_M = 0.1, MAT_M = 0.005;
/* Where no ceiling tells their height. */
static const double WALL_HEIGHT_M = 2.5;
/* Thin, so that it is flush with the wall on whichever side the room is. */
static const double LINTEL_THICKNESS_M = 0.01;
static const double GATE_THICKNESS_M = 0.03, GATE_LOW_M = 0.5, GATE_HIGH_M = 1;
static const double SIGN_WIDTH_M = 0.5, SIGN_HEIGHT_M = 0.2, SIGN_THICKNESS_M = 0.06;
static const double WAIST_M = 0.25, MITRE_LIMIT = 3, SHORTEST_EDGE_M = 1e-3;

typedef struct {
    ThrongGlb *glb;
    ThrongPoint origin;
    double base_m; /* the height of the level in hand */
    json_t *children;
    GArray *vertices, *normals; /* of the part in hand, three to a triangle */
} Room;

static void add_face(Room *room, const ThrongPoint *at, const double *heights_m, ThrongVertex normal) {
    for (int i = 0; i < 3; i++) {
        ThrongVertex vertex = throng_glb_place(throng_subtract(at[i], room->origin), room->base_m + heights_m[i]);
        g_array_append_val(room->vertices, vertex);
        g_array_append_val(room->normals, normal);
    }
}

static void add_prism(Room *room, const ThrongShape *shape, double low_m, double high_m) {
    g_autoptr(GArray) triangles = shape && throng_shape_area(shape) > 0 ? throng_triangulate(shape) : NULL;
    for (guint i = 0; triangles && i < triangles->len; i++) {
        const ThrongTriangle *triangle = &g_array_index(triangles, ThrongTriangle, i);
        const ThrongPoint *at = triangle->corners;
        add_face(room, at, (double[]){high_m, high_m, high_m}, (ThrongVertex){0, 1, 0});
        add_face(room, (ThrongPoint[]){at[2], at[1], at[0]}, (double[]){low_m, low_m, low_m}, (ThrongVertex){0, -1, 0});
        for (int k = 0; k < 3; k++) {
            ThrongPoint a = at[k], b = at[(k + 1) % 3], along = throng_direction(throng_subtract(b, a));
            if (triangle->across[k] >= 0 || throng_distance(a, b) < SHORTEST_EDGE_M)
                continue;
            ThrongVertex out = throng_glb_place((ThrongPoint){along.y, -along.x}, 0);
            add_face(room, (ThrongPoint[]){a, b, b}, (double[]){low_m, low_m, high_m}, out);
            add_face(room, (ThrongPoint[]){a, b, a}, (double[]){low_m, high_m, high_m}, out);
        }
    }
}

static void add_board(Room *room, ThrongPoint from, ThrongPoint to, double thickness_m, double low_m, double high_m) {
    ThrongPoint half = throng_scale(throng_direction((ThrongPoint){from.y - to.y, to.x - from.x}), thickness_m / 2);
    ThrongPoint corners[] = {throng_subtract(from, half), throng_subtract(to, half), throng_add(to, half),
                             throng_add(from, half)};
    g_autoptr(ThrongShape) shape = throng_shape_polygon((ThrongPoints){corners, 4});
    add_prism(room, shape, low_m, high_m);
}

static void add_node(Room *room, json_t *node) {
    json_array_append_new(room->children, json_integer(throng_glb_add(room->glb, "nodes", node)));
}

/* Makes a node of the solids that were added since the last part. */
static void finish_part(Room *room, const char *name, unsigned colour, bool glows) {
    int count = (int)room->vertices->len;
    if (!count)
        return;
    int positions = throng_glb_store(room->glb, THRONG_GLB_VERTICES, room->vertices->data, count, 3);
    int normals = throng_glb_store(room->glb, THRONG_GLB_VERTICES, room->normals->data, count, 3);
    json_t *mesh = json_pack("{ss s[{s{si si} si}]}", "name", name, "primitives", "attributes", "POSITION", positions,
                             "NORMAL", normals, "material", throng_glb_material(room->glb, name, colour, glows));
    add_node(room, json_pack("{ss si}", "name", name, "mesh", throng_glb_add(room->glb, "meshes", mesh)));
    g_array_set_size(room->vertices, 0);
    g_array_set_size(room->normals, 0);
}

static ThrongShape *widened(const ThrongShape *shape, double by_m) {
    return GEOSBufferWithStyle_r(throng_geos(), shape, by_m, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
}

/* Keeps the shape as it is if GEOS cannot combine them. */
static void combine(ThrongShape **shape,
                    ThrongShape *(*operation)(GEOSContextHandle_t, const ThrongShape *, const ThrongShape *),
                    const ThrongShape *other) {
    ThrongShape *next = *shape && other ? operation(throng_geos(), *shape, other) : NULL;
    if (next)
        throng_shape_replace(shape, next);
}

static void add_staging(Room *room, const ThrongStaging *staging, const ThrongShape *stage) {
    add_prism(room, stage, 0, fmax(staging->stage_height_m, MAT_M));
    finish_part(room, "stage", 0x6B4A32, false);
    for (const ThrongExitSign *sign = staging->signs; sign < staging->signs + staging->sign_count; sign++) {
        double heading = isnan(sign->heading_deg) ? 0 : sign->heading_deg * M_PI / 180;
        ThrongPoint at = {sign->at.x, sign->at.y},
                    half = {-sin(heading) * SIGN_WIDTH_M / 2, cos(heading) * SIGN_WIDTH_M / 2};
        add_board(room, throng_subtract(at, half), throng_add(at, half), SIGN_THICKNESS_M,
                  sign->at.z - SIGN_HEIGHT_M / 2, sign->at.z + SIGN_HEIGHT_M / 2);
    }
    finish_part(room, "exit signs", 0x22C55E, true);
    if (!staging->robot.given)
        return;
    bool on_stage = stage && throng_polygon_contains(staging->stage, staging->robot.at);
    ThrongVertex at =
        throng_glb_place(throng_subtract(staging->robot.at, room->origin), on_stage * staging->stage_height_m);
    float turn[4];
    throng_glb_turn(isnan(staging->robot.heading_deg) ? 0 : staging->robot.heading_deg * M_PI / 180, turn);
    add_node(room, json_pack("{ss si s[fff] so}", "name", "robot", "mesh", throng_figure_add_robot(room->glb),
                             "translation", at.x, at.y, at.z, "rotation", throng_glb_floats(turn, 4)));
}

/* Takes from the shape what lies within the thickness of a wall from the edges. */
static void cut_gaps(ThrongShape **shape, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        ThrongRoomEdge edge = g_array_index(edges, ThrongRoomEdge, i);
        g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint[]){edge.from, edge.to}, 2});
        g_autoptr(ThrongShape) gap = widened(line, 1.5 * WALL_THICKNESS_M);
        combine(shape, GEOSDifference_r, gap);
    }
}

static void add_boards(Room *room, const GArray *edges, double thickness_m, double low_m, double high_m) {
    for (guint i = 0; high_m > low_m && i < edges->len; i++)
        add_board(room, g_array_index(edges, ThrongRoomEdge, i).from, g_array_index(edges, ThrongRoomEdge, i).to,
                  thickness_m, low_m, high_m);
}

/* Walls stand just outside the floor and the stage, which may be NULL. */
static void add_storey(Room *room, const ThrongRoomStorey *storey, const ThrongShape *stage) {
    g_autoptr(ThrongShape) inside = GEOSGeom_clone_r(throng_geos(), storey->floor);
    combine(&inside, GEOSUnion_r, stage);
    for (guint i = 0; i < storey->cabinets->len; i++) {
        g_autoptr(ThrongShape) cabinet = throng_shape_polygon(g_array_index(storey->cabinets, ThrongPoints, i));
        combine(&inside, GEOSUnion_r, cabinet);
        add_prism(room, cabinet, 0, THRONG_CABINET_HEIGHT_M);
    }
    add_boards(room, storey->edges[THRONG_EDGE_GATE], GATE_THICKNESS_M, GATE_LOW_M, GATE_HIGH_M);
    finish_part(room, "gates", 0x9AA0A6, false);
    g_autoptr(ThrongShape) walls = widened(inside, WALL_THICKNESS_M);
    cut_gaps(&walls, storey->edges[THRONG_EDGE_STAIR_WELL]);
    combine(&walls, GEOSUnion_r, inside);
    add_prism(room, walls, -SLAB_M, 0);
    finish_part(room, "floor", 0x9A9C9E, false);
    for (guint i = 0; i < storey->exits->len; i++) {
        g_autoptr(ThrongShape) exit = throng_shape_polygon(g_array_index(storey->exits, ThrongRoomExit, i).polygon);
        combine(&exit, GEOSIntersection_r, inside);
        add_prism(room, exit, 0, MAT_M);
    }
    finish_part(room, "exits", 0x3FA56B, false);
    combine(&walls, GEOSDifference_r, inside);
    cut_gaps(&walls, storey->edges[THRONG_EDGE_OPENING]);
    add_prism(room, walls, 0, storey->height_m > 0 ? storey->height_m : WALL_HEIGHT_M);
    add_boards(room, storey->edges[THRONG_EDGE_OPENING], LINTEL_THICKNESS_M, THRONG_DOOR_HEIGHT_M, storey->height_m);
    add_boards(room, storey->edges[THRONG_EDGE_DOOR], LINTEL_THICKNESS_M, THRONG_DOOR_HEIGHT_M, storey->height_m);
    finish_part(room, "walls", 0xE4DFD5, false);
}

static void add_flight(Room *room, const ThrongFlight *flight) {
    const ThrongPoint *corners = flight->corners;
    for (int i = 0; i < flight->steps; i++) {
        double near = (double)i / flight->steps, far = (i + 1.0) / flight->steps;
        double top_m = flight->bottom_m + (flight->top_m - flight->bottom_m) * (near + far) / 2;
        ThrongPoint tread[] = {
            throng_between(corners[0], corners[3], near), throng_between(corners[1], corners[2], near),
            throng_between(corners[1], corners[2], far), throng_between(corners[0], corners[3], far)};
        g_autoptr(ThrongShape) shape = throng_shape_polygon((ThrongPoints){tread, 4});
        add_prism(room, shape, top_m - WAIST_M, top_m);
    }
    finish_part(room, flight->stair->name, 0xB9B4A8, false);
}

/* Each level is a node of its own, so that the upper ones can be hidden. */
static void add_building(Room *room, const ThrongShape *floor, const ThrongLevels *levels,
                         const ThrongScenario *scenario) {
    g_auto(ThrongRoomLayout) layout = throng_room_layout(floor, levels, scenario);
    ThrongStaging staging = scenario ? scenario->staging : (ThrongStaging){0};
    g_autoptr(ThrongShape) stage = staging.stage.count ? throng_shape_polygon(staging.stage) : NULL;
    for (const ThrongRoomStorey *storey = layout.storeys; storey < layout.storeys + layout.storey_count; storey++) {
        Room level = *room;
        level.base_m = storey->z_m;
        level.children = levels ? json_array() : room->children;
        add_storey(&level, storey, stage);
        if (levels)
            add_node(room, json_pack("{ss so}", "name", storey->name, "children", level.children));
    }
    for (int i = 0; i < layout.flight_count; i++)
        add_flight(room, &layout.flights[i]);
    add_staging(room, &staging, stage);
}

int throng_room_add(ThrongGlb *glb, const ThrongExport *export) {
    g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(ThrongVertex));
    g_autoptr(GArray) normals = g_array_new(FALSE, FALSE, sizeof(ThrongVertex));
    Room room = {glb, export->shift.origin, 0, json_array(), vertices, normals};
    const char *wkt = throng_export_site(export)->walkable_wkt;
    ThrongPoint low = throng_add(export->shift.low, room.origin), high = throng_add(export->shift.high, room.origin);
    g_autoptr(ThrongShape) floor =
        wkt ? throng_shape_read(wkt) : GEOSGeom_createRectangle_r(throng_geos(), low.x, low.y, high.x, high.y);
    if (wkt) {
        add_building(&room, floor, throng_export_site(export)->levels, export->scenario);
    } else {
        add_prism(&room, floor, -SLAB_M, 0);
        finish_part(&room, "floor", 0x9A9C9E, false);
        throng_export_note(export, "The run has no walls, so the floor is a rectangle round the tracks.");
    }
    return throng_glb_add(glb, "nodes", json_pack("{ss so}", "name", "room", "children", room.children));
}
