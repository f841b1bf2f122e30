/* Which way a person takes to their errand. They set off on the quickest way through an empty building, and change it
 * for another exit, stair, gate or door when the forecast of the queues promises a real saving. */
#include "sim/engine.h"

/* Someone who expects to wait this long looks for a better way, which must save this share of the wait and this much
 * more. With the longer wait, they also look for another door to the same place. */
static const double NOTICED_WAIT_S = 3, SAVING = 0.15, SAVING_S = 2, DETOUR_WAIT_S = 8;
static const double FURTHEST_DOOR_M = 25, NARROWEST_DOOR_M = 0.6;
/* Only those at the edge of a crowd can leave it. The others would block those who stay. */
static const double MOST_HINDRANCE = 3;

typedef struct {
    ThrongSimulation *simulation;
    int index;
    int only_exit;       /* or THRONG_NONE */
    const bool *is_full; /* for each exit; or NULL */
    bool heeds_queues;
    GArray *detours; /* of int; or NULL */
    ThrongRoutePlan best;
    double best_s;
} Choice;

/* What is left to walk beyond the target if it serves their errand; infinite if it does not. */
static double rest_m(const Choice *choice, int index) {
    const ThrongSimulation *simulation = choice->simulation;
    const ThrongWorld *world = &simulation->world;
    const ThrongMind *mind = &simulation->minds[choice->index];
    const ThrongFloorPlan *floor = throng_floor_of(simulation, choice->index);
    const ThrongTarget *target = throng_target(world, index);
    if (mind->errand == THRONG_ERRAND_LEAVE)
        return target->type == THRONG_TARGET_EXIT && (choice->only_exit == THRONG_NONE || choice->only_exit == index) &&
                       !(choice->is_full && choice->is_full[index]) &&
                       throng_target_admits(world->scenario, target, throng_kind_of(world, choice->index))
                   ? 0
                   : INFINITY;
    const ThrongWaypoint *waypoint = &g_array_index(world->plans[choice->index].via, ThrongWaypoint, mind->waypoint);
    if (floor->passages->rooms[index] < 0)
        return INFINITY;
    if (mind->errand == THRONG_ERRAND_GATE)
        return target->type == THRONG_TARGET_GATE && throng_gate_serves(world->scenario, target->index, waypoint)
                   ? 0
                   : INFINITY;
    ThrongSpot arrival = throng_passage_graph_arrival(floor->passages, index);
    return arrival.triangle >= 0 && floor->mesh->triangles[arrival.triangle].room == mind->errand_room
               ? throng_distance(arrival.at, waypoint->at)
               : INFINITY;
}

static double pace_of(const Choice *choice) {
    return choice->simulation->world.plans[choice->index].speed_m_s;
}

static void weigh(Choice *choice, ThrongRoutePlan course, double free_m, double beyond_m) {
    const ThrongSimulation *simulation = choice->simulation;
    double time_s = (free_m + beyond_m) / pace_of(choice);
    if (time_s < choice->best_s && choice->heeds_queues) {
        ThrongProspect prospect =
            throng_forecast_weigh(simulation->forecast, simulation->world.agents[choice->index].mask,
                                  simulation->minds[choice->index].before, &course, pace_of(choice));
        time_s = prospect.is_squeezed ? INFINITY : prospect.time_s + beyond_m / pace_of(choice);
    }
    if (time_s < choice->best_s) {
        choice->best = course;
        choice->best_s = time_s;
    }
}

static void weigh_destinations(Choice *choice, ThrongRoutePlan course) {
    const ThrongWorld *world = &choice->simulation->world;
    const ThrongPassageGraph *passages = throng_floor_of(choice->simulation, choice->index)->passages;
    const ThrongTarget *target = throng_target(world, course.target);
    double first_m = course.leg.length_m * target->slowness;
    weigh(choice, course, first_m, rest_m(choice, course.target));
    for (int i = 0; target->type != THRONG_TARGET_EXIT && i < passages->target_count; i++) {
        double onwards_m = passages->lengths_m[throng_passage_graph_pair(passages, course.target, i)];
        course.destination = i;
        if (i != course.target && isfinite(onwards_m))
            weigh(choice, course, first_m + throng_passage_graph_toll_m(target) + onwards_m, rest_m(choice, i));
    }
}

static void weigh_all(Choice *choice) {
    const ThrongSimulation *simulation = choice->simulation;
    const ThrongFloorPlan *floor = throng_floor_of(simulation, choice->index);
    ThrongSpot spot = throng_spot_of(simulation, choice->index);
    g_auto(ThrongInSight) seen = {0};
    for (int i = 0; spot.triangle >= 0 && i < floor->passages->target_count; i++) {
        if (i < floor->passages->first_passage
                ? isinf(rest_m(choice, i))
                : floor->passages->rooms[i] != floor->mesh->triangles[spot.triangle].room)
            continue;
        if (throng_ways_nearest_m(floor->ways, spot.at, i) / pace_of(choice) >= choice->best_s)
            continue;
        ThrongRoutePlan course = {i, i, THRONG_NONE, throng_ways_to_another(floor->ways, spot, i, &seen),
                                  throng_gates_line_m(simulation, i)};
        weigh_destinations(choice, course);
        for (guint k = 0; choice->detours && k < choice->detours->len; k++) {
            course.detour = g_array_index(choice->detours, int, k);
            int mask = simulation->world.agents[choice->index].mask;
            if (throng_forecast_detour_m(simulation->forecast, mask, spot.at, &course) / pace_of(choice) <
                choice->best_s)
                weigh_destinations(choice, course);
        }
    }
}

static Choice new_choice(ThrongSimulation *simulation, int index, int only_exit) {
    return (Choice){simulation, index, only_exit, .best.target = THRONG_NONE, .best_s = INFINITY};
}

ThrongRoutePlan throng_route_shortest(ThrongSimulation *simulation, int index, int only_exit) {
    Choice choice = new_choice(simulation, index, only_exit);
    weigh_all(&choice);
    return choice.best;
}

ThrongRoutePlan throng_route_present(const ThrongSimulation *simulation, int index) {
    const ThrongMind *mind = &simulation->minds[index];
    ThrongRoutePlan course = {simulation->world.agents[index].target,
                              mind->destination,
                              mind->detour,
                              {mind->next.corner, mind->next.at, mind->way_m},
                              0};
    if (mind->phase != THRONG_PHASE_WALKING || mind->line != THRONG_LINE_NONE) {
        const ThrongTarget *target = throng_target(&simulation->world, course.target);
        bool is_there = mind->phase == THRONG_PHASE_HELD;
        course.leg = (ThrongLeg){NULL, mind->before,
                                 is_there                         ? 0
                                 : mind->line == THRONG_LINE_NONE ? mind->way_m
                                                                  : -throng_target_beyond_m(target, mind->before)};
        course.leg.length_m = fmax(course.leg.length_m, 0);
    }
    if (mind->line != THRONG_LINE_IN)
        course.least_m = throng_gates_line_m(simulation, course.target);
    return course;
}

void throng_route_book(ThrongSimulation *simulation, int index, int people) {
    ThrongRoutePlan course = throng_route_present(simulation, index);
    throng_forecast_book(simulation->forecast, simulation->world.agents[index].mask, simulation->minds[index].before,
                         &course, people);
}

/* The far sides of the doors that they can see. */
static GArray *find_detours(const ThrongSimulation *simulation, int index) {
    GArray *detours = g_array_new(FALSE, FALSE, sizeof(int));
    ThrongSpot spot = throng_spot_of(simulation, index);
    for (int i = 0; i < (int)simulation->openings->len; i++) {
        ThrongWall opening = g_array_index(simulation->openings, ThrongWall, i);
        if (throng_distance(opening.from, spot.at) > FURTHEST_DOOR_M ||
            throng_distance(opening.from, opening.to) < NARROWEST_DOOR_M)
            continue;
        int detour = 2 * i + (throng_cross(throng_subtract(opening.to, opening.from),
                                           throng_subtract(spot.at, opening.from)) < 0);
        ThrongPoint beyond = throng_detour_point(simulation->forecast, detour);
        ThrongPoint before = throng_detour_point(simulation->forecast, detour ^ 1);
        const ThrongMesh *mesh = throng_floor_of(simulation, index)->mesh;
        ThrongSpot porch = {before, throng_mesh_sight(mesh, spot, before)};
        if (porch.triangle >= 0 && throng_mesh_sight(mesh, porch, beyond) >= 0)
            g_array_append_val(detours, detour);
    }
    return detours;
}

ThrongRoutePlan throng_route_better(ThrongSimulation *simulation, int index, int only_exit, const bool *is_full) {
    ThrongRoutePlan own = throng_route_present(simulation, index);
    Choice choice = new_choice(simulation, index, only_exit);
    ThrongProspect prospect = throng_forecast_weigh(simulation->forecast, simulation->world.agents[index].mask,
                                                    simulation->minds[index].before, &own, pace_of(&choice));
    double wait_s = prospect.time_s - prospect.length_m / pace_of(&choice);
    if (!is_full && !(wait_s >= NOTICED_WAIT_S))
        return choice.best;
    choice.heeds_queues = true;
    choice.is_full = is_full;
    choice.best_s = prospect.time_s + rest_m(&choice, own.destination) / pace_of(&choice) - SAVING * wait_s - SAVING_S;
    if (is_full)
        choice.best_s = prospect.time_s + simulation->world.settings.leaving.subscribers /
                                              throng_target(&simulation->world, own.destination)->per_s;
    g_autoptr(GArray) detours = !is_full && wait_s >= DETOUR_WAIT_S ? find_detours(simulation, index) : NULL;
    choice.detours = detours;
    weigh_all(&choice);
    ThrongRoutePlan best = choice.best;
    if (is_full || best.target == THRONG_NONE)
        return best;
    ThrongPoint aim = best.detour == THRONG_NONE ? best.leg.to : throng_detour_point(simulation->forecast, best.detour);
    bool is_new = best.target != own.target || best.destination != own.destination || best.detour != own.detour;
    best.target =
        is_new && throng_leaving_hindrance(simulation, index, aim) < MOST_HINDRANCE ? best.target : THRONG_NONE;
    return best;
}
