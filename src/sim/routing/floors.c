#include "sim/routing/floors.h"

#include "sim/routing/passage_graph.h"
#include "sim/routing/ways.h"

static const double DOOR_THICKNESS_M = 0.1;

static void cut_out(ThrongShape **floor, const ThrongShape *blocked) {
    if (*floor)
        throng_shape_replace(floor, GEOSDifference_r(throng_geos(), *floor, blocked));
}

static void cut_line(ThrongShape **floor, ThrongPoint from, ThrongPoint to) {
    g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint[]){from, to}, 2});
    g_autoptr(ThrongShape) leaf =
        GEOSBufferWithStyle_r(throng_geos(), line, DOOR_THICKNESS_M / 2, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 1);
    cut_out(floor, leaf);
}

static bool lay(const ThrongWorld *world, ThrongFloorPlan *floor, const GPtrArray *blocked, const bool *shut) {
    const GArray *doors = world->scenario->doors, *gates = world->scenario->gates;
    for (guint i = 0; i < blocked->len; i++)
        cut_out(&floor->shape, blocked->pdata[i]);
    for (guint i = 0; i < doors->len; i++)
        if (shut[i] || (floor->kind && throng_indices_hold(floor->kind->doors, (int)i)))
            cut_line(&floor->shape, g_array_index(doors, ThrongDoor, i).from, g_array_index(doors, ThrongDoor, i).to);
    for (guint i = 0; i < gates->len; i++)
        cut_line(&floor->shape, g_array_index(gates, ThrongServiceGate, i).from,
                 g_array_index(gates, ThrongServiceGate, i).to);
    ThrongWaySettings settings = world->settings.ways;
    floor->mesh = floor->shape ? throng_mesh_new(floor->shape, settings.clearance_m, settings.bevels) : NULL;
    if (!floor->mesh)
        return false;
    floor->ways = throng_ways_new(floor->shape, floor->mesh, settings.clearance_m);
    for (int i = 0; i < (int)world->targets->len; i++)
        throng_ways_add_target(floor->ways, throng_target(world, i)->polygon);
    floor->passages = throng_passage_graph_new(world, floor);
    floor->loads = g_new0(int, throng_ways_bends(floor->ways) + 1);
    return true;
}

bool throng_floors_lay(ThrongWorld *world, const ThrongShape *walkable, const GPtrArray *blocked, const bool *shut,
                       ThrongError *error) {
    const GArray *kinds = world->scenario->kinds;
    throng_floors_clear(world);
    world->floors = g_new0(ThrongFloorPlan, kinds->len + 1);
    for (guint number = 0; number <= kinds->len; number++) {
        const ThrongKind *kind = number ? &g_array_index(kinds, ThrongKind, number - 1) : NULL;
        if (kind && !(kind->doors && kind->doors->len) && !(kind->avoids_stairs && world->scenario->site.levels))
            continue;
        ThrongFloorPlan *floor = &world->floors[world->floor_count++];
        *floor = (ThrongFloorPlan){.shape = GEOSGeom_clone_r(throng_geos(), walkable), .kind = kind};
        if (!lay(world, floor, blocked, shut))
            return throng_fail(error, "the floor cannot be cut into triangles; look for walls that only just touch");
    }
    return true;
}

int throng_floors_mask(const ThrongWorld *world, int kind) {
    for (int mask = 1; kind && mask < world->floor_count; mask++)
        if (world->floors[mask].kind == &g_array_index(world->scenario->kinds, ThrongKind, kind - 1))
            return mask;
    return 0;
}

void throng_floors_clear(ThrongWorld *world) {
    for (int i = 0; i < world->floor_count; i++) {
        g_free(world->floors[i].loads);
        throng_passage_graph_free(world->floors[i].passages);
        throng_ways_free(world->floors[i].ways);
        throng_mesh_free(world->floors[i].mesh);
        throng_shape_free(world->floors[i].shape);
    }
    g_clear_pointer(&world->floors, g_free);
    world->floor_count = 0;
}
