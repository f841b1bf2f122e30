/* Mistakes in a scenario that show only once it is laid out on its floor. */
#include "sim/engine.h"

static const double FURTHEST_OFF_FLOOR_M = 1, BESIDE_GATE_M = 0.3, WAY_ROUND_GATE_M = 1.2;

static const char *exit_name(const ThrongScenario *scenario, int exit) {
    return g_array_index(scenario->exits, ThrongZone, exit).name;
}

static bool is_named_by_waypoint(const ThrongWorld *world, int gate) {
    const GArray *known = NULL;
    for (const ThrongItinerary *plan = world->plans; plan < world->plans + world->agent_count; known = plan++->via)
        for (guint i = 0; plan->via && plan->via != known && i < plan->via->len; i++)
            if (throng_gate_serves(world->scenario, gate, &g_array_index(plan->via, ThrongWaypoint, i)))
                return true;
    return false;
}

/* A gate is a wall of the floor. If it is drawn too short, the same room lies on both sides of it. */
static bool check_gate(const ThrongSimulation *simulation, int index, ThrongError *error) {
    const ThrongWorld *world = &simulation->world;
    const ThrongTarget *target = throng_target(world, index);
    const ThrongFloorPlan *floor = &world->floors[0];
    const char *name = g_array_index(world->scenario->gates, ThrongServiceGate, target->index).name;
    if (floor->passages->rooms[index] < 0 && floor->passages->rooms[target->twin] < 0)
        return throng_fail(error, "the gate \"%s\" has no floor before it; draw it across its passage%s", name,
                           throng_target(world, target->twin)->is_open ? "" : ", or swap its from and to");
    ThrongSpot before = throng_mesh_nearest(floor->mesh, throng_target_point(target, -BESIDE_GATE_M), NULL);
    ThrongSpot beyond = throng_passage_graph_arrival(floor->passages, index);
    double round_m = throng_ways_to_spot(floor->ways, before, beyond).length_m;
    return round_m > throng_distance(target->from, target->to) + WAY_ROUND_GATE_M ||
           is_named_by_waypoint(world, target->index) ||
           throng_fail(
               error,
               "the gate \"%s\" ends short of a wall, so people would walk round it; draw it from wall to wall, "
               "or send people to it with a waypoint",
               name);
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
        if (!throng_ways_has_target(world->floors[0].ways, (int)i))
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
    g_autofree char *place = throng_levels_describe(world->scenario->site.levels, world->agents[index].at);
    const ThrongKind *kind = throng_kind_of(world, index);
    if (kind && kind->avoids_stairs && world->scenario->site.levels)
        return throng_fail(error,
                           "%s cannot be reached by the kind \"%s\" in %s, from %s, since it avoids stairs; add a "
                           "ramp, or an exit with \"refuge\": true on that level",
                           goal, kind->name, who, place);
    return throng_fail(error, "%s cannot be reached by %s, from %s; open a way at least %.2f m wide%s", goal, who,
                       place, 2 * world->settings.ways.clearance_m,
                       plan->kind ? " that their kind does not avoid" : "");
}

/* Moves them there, in thought, if they can get to it. */
static bool reach_waypoint(ThrongSimulation *simulation, int index, const ThrongWaypoint *waypoint) {
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    ThrongSpot spot =
        waypoint->gate ? throng_spot_of(simulation, index) : throng_mesh_nearest(floor->mesh, waypoint->at, NULL);
    if (!waypoint->gate && (spot.triangle < 0 || throng_distance(spot.at, waypoint->at) > FURTHEST_OFF_FLOOR_M))
        return false;
    mind->errand = waypoint->gate ? THRONG_ERRAND_GATE : THRONG_ERRAND_ROOM;
    mind->errand_room = floor->mesh->triangles[spot.triangle].room;
    if (waypoint->gate || mind->errand_room != floor->mesh->triangles[agent->triangle].room) {
        ThrongRoutePlan course = throng_route_shortest(simulation, index, THRONG_NONE);
        if (course.target == THRONG_NONE)
            return false;
        ThrongSpot beyond = throng_passage_graph_arrival(floor->passages, course.destination);
        spot = waypoint->gate && beyond.triangle >= 0 ? beyond : spot;
    }
    mind->before = spot.at;
    agent->triangle = spot.triangle;
    return true;
}

static bool check_waypoints(ThrongSimulation *simulation, int index, ThrongError *error) {
    const ThrongWorld *world = &simulation->world;
    const GArray *via = world->plans[index].via;
    for (int *next = &simulation->minds[index].waypoint; via && *next < (int)via->len; ++*next) {
        const ThrongWaypoint *waypoint = &g_array_index(via, ThrongWaypoint, *next);
        if (reach_waypoint(simulation, index, waypoint))
            continue;
        g_autofree char *place = throng_levels_describe(world->scenario->site.levels, waypoint->at);
        g_autofree char *goal =
            waypoint->gate
                ? g_strdup_printf("the gate \"%s\"",
                                  g_array_index(world->scenario->gates, ThrongServiceGate, waypoint->gate - 1).name)
                : g_strdup_printf("the waypoint %s", place);
        return complain(world, index, goal, error);
    }
    return true;
}

static bool check_exit(ThrongSimulation *simulation, int index, ThrongError *error) {
    const ThrongWorld *world = &simulation->world;
    const ThrongItinerary *plan = &world->plans[index];
    const ThrongScenario *scenario = world->scenario;
    bool needs_one = plan->flow != THRONG_NONE ? plan->laps > 0 : !plan->stays && !plan->ends_at_waypoint;
    if (plan->exit == THRONG_NONE && !needs_one)
        return true;
    if (!scenario->exits->len)
        return throng_fail(error,
                           "there are no exits; add one, or let people stay with \"routes\": [{\"stay\": true}]");
    const ThrongKind *kind = throng_kind_of(world, index);
    bool chooses = plan->exit == THRONG_NONE || (kind && kind->avoids_stairs) ||
                   !throng_target_admits(scenario, throng_target(world, plan->exit), kind);
    simulation->minds[index].errand = THRONG_ERRAND_LEAVE;
    if (throng_route_shortest(simulation, index, chooses ? THRONG_NONE : plan->exit).target != THRONG_NONE)
        return true;
    g_autofree char *goal = chooses && scenario->exits->len > 1
                                ? g_strdup("the exits")
                                : g_strdup_printf("the exit \"%s\"", exit_name(scenario, chooses ? 0 : plan->exit));
    return complain(world, index, goal, error);
}

/* It borrows each person's mind to walk their route, and leaves it blank again. */
bool throng_check_ways(ThrongSimulation *simulation, ThrongError *error) {
    ThrongWorld *world = &simulation->world;
    for (int i = 0; i < (int)world->targets->len; i++)
        if (throng_target(world, i)->type == THRONG_TARGET_GATE && throng_target(world, i)->is_open &&
            !check_gate(simulation, i, error))
            return false;
    for (int i = 0; i < simulation->next_visitor; i++) {
        ThrongSpot start = throng_mesh_nearest(throng_floor_of(simulation, i)->mesh, world->agents[i].at, NULL);
        if (start.triangle < 0)
            return complain(world, i, "the floor", error);
        simulation->minds[i].before = start.at;
        world->agents[i].triangle = start.triangle;
        if (!check_waypoints(simulation, i, error) || !check_exit(simulation, i, error))
            return false;
        simulation->minds[i] = (ThrongMind){0};
        world->agents[i].triangle = THRONG_NONE;
    }
    return true;
}
