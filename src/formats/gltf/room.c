#include "formats/gltf/room.h"

#include "formats/gltf/figure.h"
#include "sim/routing/triangles.h"

static const double WALL_THICKNESS_M = 0.15, SLAB_M = 0.1, MAT_M = 0.005, DOOR_HEIGHT_M = 2.1;
/* Where no ceiling tells their height. */
static const double WALL_HEIGHT_M = 2.5;
/* Thin, so that it is flush with the wall on whichever side the room is. */
static const double LINTEL_THICKNESS_M = 0.01;
static const double SIGN_WIDTH_M = 0.5, SIGN_HEIGHT_M = 0.2, SIGN_THICKNESS_M = 0.06;
static const double RISER_M = 0.17, WAIST_M = 0.25, MITRE_LIMIT = 3, SHORTEST_EDGE_M = 1e-3;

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

/* Walls stand just outside the floor and the stage, with gaps at the exits and at the `wells` of stairs, which may be
 * NULL. */
static void add_building(Room *room, const ThrongShape *walkable, const ThrongScenario *scenario,
                         const ThrongShape *wells) {
    ThrongStaging staging = scenario ? scenario->staging : (ThrongStaging){0};
    double height_m = staging.height_m > 0 ? staging.height_m : WALL_HEIGHT_M;
    g_autoptr(ThrongShape) stage = staging.stage.count ? throng_shape_polygon(staging.stage) : NULL;
    g_autoptr(ThrongShape) inside = GEOSGeom_clone_r(throng_geos(), walkable);
    combine(&inside, GEOSUnion_r, stage);
    g_autoptr(ThrongShape) walls = widened(inside, WALL_THICKNESS_M);
    combine(&walls, GEOSDifference_r, wells);
    add_prism(room, walls, -SLAB_M, 0);
    finish_part(room, "floor", 0x9A9C9E, false);
    combine(&walls, GEOSDifference_r, inside);
    for (guint i = 0; scenario && i < scenario->exits->len; i++) {
        g_autoptr(ThrongShape) exit = throng_shape_polygon(g_array_index(scenario->exits, ThrongZone, i).polygon);
        g_autoptr(ThrongShape) gap = widened(exit, 1.5 * WALL_THICKNESS_M);
        combine(&walls, GEOSDifference_r, gap);
        combine(&exit, GEOSIntersection_r, inside);
        add_prism(room, exit, 0, MAT_M);
    }
    finish_part(room, "exits", 0x3FA56B, false);
    add_prism(room, walls, 0, height_m);
    for (guint i = 0; scenario && staging.height_m > DOOR_HEIGHT_M && i < scenario->doors->len; i++) {
        const ThrongDoor *door = &g_array_index(scenario->doors, ThrongDoor, i);
        add_board(room, door->from, door->to, LINTEL_THICKNESS_M, DOOR_HEIGHT_M, height_m);
    }
    finish_part(room, "walls", 0xE4DFD5, false);
    add_staging(room, &staging, stage);
}

/* A ramp is drawn as low steps. */
static void add_stair(Room *room, const ThrongLevels *levels, const ThrongStair *stair) {
    double bottom_m = throng_level_of(levels, stair->ends[THRONG_DOWN].level)->z_m;
    double rise_m = throng_level_of(levels, stair->ends[THRONG_UP].level)->z_m - bottom_m;
    int steps = (int)CLAMP(round(rise_m / RISER_M * (stair->type == THRONG_STAIR_RAMP ? 4 : 1)), 1, 1000);
    ThrongPoint corners[4];
    throng_stair_corners(stair, corners);
    for (int i = 0; i < steps; i++) {
        double near = (double)i / steps, far = (i + 1.0) / steps, top_m = bottom_m + rise_m * (near + far) / 2;
        ThrongPoint tread[] = {
            throng_between(corners[0], corners[3], near), throng_between(corners[1], corners[2], near),
            throng_between(corners[1], corners[2], far), throng_between(corners[0], corners[3], far)};
        g_autoptr(ThrongShape) shape = throng_shape_polygon((ThrongPoints){tread, 4});
        add_prism(room, shape, top_m - WAIST_M, top_m);
    }
    finish_part(room, stair->name, 0xB9B4A8, false);
}

/* The aprons of the stairs that meet the level, with room for the walls round them, on the sheet. */
static ThrongShape *aprons_of(const ThrongLevels *levels, int level) {
    ThrongShape *aprons = GEOSGeom_createEmptyPolygon_r(throng_geos());
    for (int i = 0; i < 2 * (int)levels->stairs->len; i++) {
        const ThrongStairEnd *end = &throng_stair_of(levels, i / 2)->ends[i % 2];
        ThrongPoint corners[4];
        throng_stair_strip(end, 0, THRONG_APRON_M + 2 * WALL_THICKNESS_M, corners);
        g_autoptr(ThrongShape) apron = throng_shape_polygon((ThrongPoints){corners, 4});
        combine(&aprons, GEOSUnion_r, end->level == level ? apron : NULL);
    }
    throng_shape_replace(&aprons,
                         throng_shape_mapped(aprons, throng_affine_shift(throng_piece_of(levels, level)->offset)));
    return aprons;
}

/* Each level is a node of its own, so that the upper ones can be hidden. */
static void add_levels(Room *room, const ThrongShape *sheet, const ThrongLevels *levels,
                       const ThrongScenario *scenario) {
    for (int i = 0; i < (int)levels->levels->len; i++) {
        const ThrongPiece *piece = throng_piece_of(levels, i);
        Room level = *room;
        level.origin = throng_add(room->origin, piece->offset);
        level.base_m = throng_level_of(levels, i)->z_m;
        level.children = json_array();
        g_autoptr(ThrongShape) floor =
            GEOSGeom_createRectangle_r(throng_geos(), piece->low.x, piece->low.y, piece->high.x, piece->high.y);
        g_autoptr(ThrongShape) aprons = aprons_of(levels, i);
        combine(&floor, GEOSIntersection_r, sheet);
        add_building(&level, floor, scenario, aprons);
        add_node(room, json_pack("{ss so}", "name", throng_piece_name(levels, i), "children", level.children));
    }
    for (int i = 0; i < (int)levels->stairs->len; i++)
        add_stair(room, levels, throng_stair_of(levels, i));
}

int throng_room_add(ThrongGlb *glb, const ThrongExport *export) {
    g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(ThrongVertex));
    g_autoptr(GArray) normals = g_array_new(FALSE, FALSE, sizeof(ThrongVertex));
    Room room = {glb, export->shift.origin, 0, json_array(), vertices, normals};
    const char *wkt = throng_export_site(export)->walkable_wkt;
    ThrongPoint low = throng_add(export->shift.low, room.origin), high = throng_add(export->shift.high, room.origin);
    g_autoptr(ThrongShape) floor =
        wkt ? throng_shape_read(wkt) : GEOSGeom_createRectangle_r(throng_geos(), low.x, low.y, high.x, high.y);
    if (throng_export_site(export)->levels) {
        add_levels(&room, floor, throng_export_site(export)->levels, export->scenario);
    } else if (wkt) {
        add_building(&room, floor, export->scenario, NULL);
    } else {
        add_prism(&room, floor, -SLAB_M, 0);
        finish_part(&room, "floor", 0x9A9C9E, false);
        throng_export_note(export, "The run has no walls, so the floor is a rectangle round the tracks.");
    }
    return throng_glb_add(glb, "nodes", json_pack("{ss so}", "name", "room", "children", room.children));
}
