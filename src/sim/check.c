/* Mistakes in a scenario that show only once it is laid out on its floor. */
#include "sim/engine.h"
#include "sim/routing/floors.h"

static const double FURTHEST_OFF_FLOOR_M = 1;

static const char *exit_name(const ThrongScenario *scenario, int exit) {
    return g_array_index(scenario->exits, ThrongZone, exit).name;
}

static bool check_door(const ThrongSimulation *simulation, const ThrongDoor *door, ThrongError *error) {
    const ThrongMesh *mesh = simulation->world.floors[0].mesh;
    g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint[]){door->from, door->to}, 2});
    if (GEOSIntersects_r(throng_geos(), line, mesh->shape) != 1)
        return throng_fail(error, "the door \"%s\" crosses no floor; draw it from jamb to jamb", door->name);
    return (throng_mesh_locate(mesh, door->from) < 0 && throng_mesh_locate(mesh, door->to) < 0) ||
           throng_fail(error,
                       "the door \"%s\" ends short of a wall, so people would walk round it; draw it from jamb to jamb",
                       door->name);
}

bool throng_check_floor(const ThrongSimulation *simulation, ThrongError *error) {
    const ThrongWorld *world = &simulation->world;
    const ThrongScenario *scenario = world->scenario;
    if (!world->floors[0].mesh->triangle_count)
        return throng_fail(error, "the floor is nowhere %.2f m wide, so no one fits; give it in metres",
                           2 * world->settings.ways.clearance_m);
    for (guint i = 0; i < scenario->exits->len; i++)
        if (!throng_ways_has_exit(world->floors[0].ways, (int)i))
            return throng_fail(
                error,
                "the exit \"%s\" cannot be reached: it lies off the floor, or where that is under %.2f m "
                "wide; move it, or extend the floor to it",
                exit_name(scenario, (int)i), 2 * world->settings.ways.clearance_m);
    for (guint i = 0; i < scenario->doors->len; i++)
        if (!check_door(simulation, &g_array_index(scenario->doors, ThrongDoor, i), error))
            return false;
    for (guint i = 0; i < scenario->guides->len; i++)
        if (!(simulation->courses[i].length_m > 0))
            return throng_fail(error, "the flow \"%s\" has no length; give its path in metres",
                               simulation->courses[i].guide->name);
    return true;
}

static bool complain(const ThrongWorld *world, int index, const char *goal, ThrongError *error) {
    const ThrongItinerary *plan = &world->plans[index];
    g_autofree char *who =
        plan->person != THRONG_NONE ? g_strdup_printf("people[%d]", plan->person)
        : plan->crowd != THRONG_NONE
            ? g_strdup_printf("crowds[%d]", plan->crowd)
            : g_strdup_printf("the source \"%s\"",
                              g_array_index(world->scenario->sources, ThrongSource, plan->source).name);
    return throng_fail(error, "%s cannot be reached by %s, from (%.2f, %.2f); open a way at least %.2f m wide%s", goal,
                       who, world->agents[index].at.x, world->agents[index].at.y, 2 * world->settings.ways.clearance_m,
                       plan->kind ? " that their kind does not avoid" : "");
}

static bool check_waypoints(const ThrongWorld *world, int index, ThrongSpot start, ThrongError *error) {
    const ThrongMesh *mesh = world->floors[world->agents[index].mask].mesh;
    const GArray *via = world->plans[index].via;
    for (guint i = 0; via && i < via->len; i++) {
        ThrongPoint at = g_array_index(via, ThrongWaypoint, i).at;
        ThrongSpot spot = throng_mesh_nearest(mesh, at, NULL);
        if (spot.triangle >= 0 && throng_distance(spot.at, at) <= FURTHEST_OFF_FLOOR_M &&
            mesh->triangles[spot.triangle].room == mesh->triangles[start.triangle].room)
            continue;
        g_autofree char *goal = throng_format("the waypoint (%.2f, %.2f)", at.x, at.y);
        return complain(world, index, goal, error);
    }
    return true;
}

static bool check_exit(const ThrongWorld *world, int index, ThrongSpot start, ThrongError *error) {
    const ThrongItinerary *plan = &world->plans[index];
    const ThrongScenario *scenario = world->scenario;
    bool needs_one = plan->flow != THRONG_NONE ? plan->laps > 0 : !plan->stays && !plan->via;
    if (plan->exit == THRONG_NONE && !needs_one)
        return true;
    if (!scenario->exits->len)
        return throng_fail(error,
                           "there are no exits; add one, or let people stay with \"routes\": [{\"stay\": true}]");
    bool chooses = plan->exit == THRONG_NONE || throng_floors_bars_exit(world, plan->kind, plan->exit);
    const ThrongWays *ways = world->floors[world->agents[index].mask].ways;
    for (int exit = 0; exit < (int)scenario->exits->len; exit++)
        if ((chooses ? !throng_floors_bars_exit(world, plan->kind, exit) : exit == plan->exit) &&
            isfinite(throng_ways_to_exit(ways, start, exit).length_m))
            return true;
    g_autofree char *goal = chooses && scenario->exits->len > 1
                                ? g_strdup("the exits")
                                : g_strdup_printf("the exit \"%s\"", exit_name(scenario, chooses ? 0 : plan->exit));
    return complain(world, index, goal, error);
}

bool throng_check_ways(const ThrongSimulation *simulation, ThrongError *error) {
    const ThrongWorld *world = &simulation->world;
    for (int i = 0; i < simulation->next_visitor; i++) {
        ThrongSpot start = throng_mesh_nearest(throng_floor_of(simulation, i)->mesh, world->agents[i].at, NULL);
        if (start.triangle < 0)
            return complain(world, i, "the floor", error);
        if (!check_waypoints(world, i, start, error) || !check_exit(world, i, start, error))
            return false;
    }
    return true;
}
