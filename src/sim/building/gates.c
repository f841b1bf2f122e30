/* Gates and counters. A gate is a wall to the models. People who make for one join the end of a single file that runs
 * straight back from it, move up, are served, and are then walked through by the engine. When the file is as long as it
 * may be, the others gather at its end. */
#include "sim/distribution.h"
#include "sim/engine.h"

/* The first in a file stands this far before the gate, and each other this far behind the one before. */
static const double FRONT_M = 0.35, SPACING_M = 0.55;
/* People make for the end of the file from this far beyond it, and wait this near to it, or further off if those
 * who are nearer fill that at this density. */
static const double APPROACH_M = 3, JOINING_M = 1.2, GATHERED_PER_M2 = 1.2, RING_M = 0.25;
/* They stand still this near to their place, and are served this near to the first. */
static const double IN_PLACE_M = 0.25, SERVED_M = 0.7;
/* Someone who has got this much nearer to the gate than the person before them takes that one's turn. */
static const double OVERTAKEN_M = 0.3;
/* Someone who is alone in a file loses their turn after this long without headway. */
static const double BLOCKED_S = 5;
static const double THROUGH_M = 0.1;

bool throng_gate_serves(const ThrongScenario *scenario, int gate, const ThrongWaypoint *waypoint) {
    const ThrongServiceGate *gates = (const ThrongServiceGate *)scenario->gates->data;
    return gate == waypoint->gate - 1 ||
           (waypoint->takes_group && !g_strcmp0(gates[gate].group, gates[waypoint->gate - 1].group));
}

void throng_gates_measure(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    const ThrongMesh *mesh = world->floors[0].mesh;
    for (int i = 0; i < (int)world->targets->len; i++) {
        const ThrongTarget *target = throng_target(world, i);
        if (target->type != THRONG_TARGET_GATE)
            continue;
        double longest_m = g_array_index(world->scenario->gates, ThrongServiceGate, target->index).queue_m;
        ThrongSpot front = throng_mesh_nearest(mesh, throng_target_point(target, -FRONT_M), NULL);
        /* It leaves room to walk round its end. */
        double free_m =
            (longest_m + JOINING_M) *
            throng_mesh_free_share(mesh, front, throng_target_point(target, -FRONT_M - longest_m - JOINING_M));
        simulation->turnstiles[i].places = 1 + (int)(fmax(free_m - JOINING_M, 0) / SPACING_M);
    }
}

static ThrongPoint place_in_file(const ThrongTarget *target, int rank) {
    return throng_target_point(target, -FRONT_M - SPACING_M * rank);
}

double throng_gates_line_m(const ThrongSimulation *simulation, int target) {
    guint people = simulation->turnstiles[target].people->len;
    bool is_gate = throng_target(&simulation->world, target)->type == THRONG_TARGET_GATE;
    return is_gate && people ? FRONT_M + SPACING_M * (people + 1) : 0;
}

void throng_gates_withdraw(ThrongSimulation *simulation, int index) {
    if (simulation->minds[index].line == THRONG_LINE_IN) {
        ThrongTurnstile *turnstile = &simulation->turnstiles[simulation->world.agents[index].target];
        guint rank = 0;
        while (g_array_index(turnstile->people, int, rank) != index)
            rank++;
        g_array_remove_index(turnstile->people, rank);
        turnstile->is_serving &= rank > 0;
    }
    simulation->minds[index].line = THRONG_LINE_NONE;
}

static void send_to(ThrongSimulation *simulation, int index, ThrongPoint place) {
    ThrongMind *mind = &simulation->minds[index];
    if (mind->target.triangle < 0 || throng_distance(mind->target.at, place) > IN_PLACE_M) {
        mind->target = throng_mesh_nearest(throng_floor_of(simulation, index)->mesh, place, NULL);
        mind->stride_m = 0;
    }
}

static bool can_see(const ThrongSimulation *simulation, int index, ThrongPoint place) {
    return throng_mesh_sight(throng_floor_of(simulation, index)->mesh, throng_spot_of(simulation, index), place) >= 0;
}

/* To wait for a long service is no stall. */
static bool is_busy(const ThrongSimulation *simulation, const ThrongTurnstile *turnstile) {
    return turnstile->is_serving && turnstile->free_s > simulation->world.time_s;
}

static void approach(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    ThrongTurnstile *turnstile = &simulation->turnstiles[agent->target];
    if (mind->line == THRONG_LINE_NONE) {
        if (agent->goal != THRONG_GOAL_TARGET ||
            mind->way_m > throng_gates_line_m(simulation, agent->target) + APPROACH_M)
            return;
        throng_goals_take_up(simulation, index, THRONG_PHASE_WALKING, THRONG_GOAL_POINT);
        mind->line = THRONG_LINE_JOINING;
        mind->target.triangle = -1;
    }
    send_to(simulation, index,
            place_in_file(throng_target(&simulation->world, agent->target), (int)turnstile->people->len));
    double off_m = fmax(mind->way_m, throng_distance(mind->before, mind->target.at));
    int ring = (int)fmin(off_m / RING_M, THRONG_GATHERING_RINGS - 1);
    mind->halts = off_m < fmax(JOINING_M, sqrt(turnstile->gathered[ring] / (M_PI * GATHERED_PER_M2)));
    turnstile->gathering[ring]++;
    if (mind->halts && (int)turnstile->people->len < turnstile->places) {
        /* Those who halt no longer look at their way, and may have been pushed since. */
        double way_m = throng_ways_to_spot(throng_floor_of(simulation, index)->ways, throng_spot_of(simulation, index),
                                           mind->target)
                           .length_m;
        if (turnstile->nearest == THRONG_NONE || way_m < turnstile->nearest_m) {
            turnstile->nearest = index;
            turnstile->nearest_m = way_m;
        }
    }
    if (is_busy(simulation, turnstile))
        mind->anchored_s = simulation->world.time_s;
}

/* While the other side is served, the file leaves room for that person to come through. */
static void move_up(ThrongSimulation *simulation, const ThrongTarget *target, const ThrongTurnstile *turnstile) {
    int *people = (int *)turnstile->people->data;
    ThrongPoint front = place_in_file(target, 0);
    const ThrongTurnstile *other_side = &simulation->turnstiles[target->twin];
    int stands_back = other_side->is_serving;
    for (int rank = 0; rank < (int)turnstile->people->len; rank++) {
        if (rank + 1 < (int)turnstile->people->len &&
            throng_distance(simulation->minds[people[rank + 1]].before, front) + OVERTAKEN_M <
                throng_distance(simulation->minds[people[rank]].before, front)) {
            int overtaken = people[rank];
            people[rank] = people[rank + 1];
            people[rank + 1] = overtaken;
        }
        ThrongMind *mind = &simulation->minds[people[rank]];
        send_to(simulation, people[rank], place_in_file(target, rank + stands_back));
        mind->halts = throng_distance(mind->before, mind->target.at) < IN_PLACE_M;
        if (is_busy(simulation, turnstile) || is_busy(simulation, other_side))
            simulation->minds[people[rank]].anchored_s = simulation->world.time_s;
    }
}

static bool is_at_gate(const ThrongSimulation *simulation, int index, const ThrongTarget *target) {
    ThrongPoint at = simulation->world.agents[index].at;
    double share = throng_segment_share(target->from, target->to, at);
    return throng_distance(at, place_in_file(target, 0)) < SERVED_M && share > 0 && share < 1 &&
           can_see(simulation, index, simulation->minds[index].target.at);
}

static bool is_taken(const ThrongSimulation *simulation, ThrongPoint place) {
    const ThrongWorld *world = &simulation->world;
    for (int i = 0; i < world->present_count; i++)
        if (throng_distance(world->agents[world->present[i]].at, place) < IN_PLACE_M)
            return true;
    return false;
}

/* At a counter with no floor behind it, they turn away instead. False if there is no room beyond. */
static bool let_through(ThrongSimulation *simulation, int index, const ThrongTarget *target) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongSpot beyond = throng_passage_graph_arrival(throng_floor_of(simulation, index)->passages, agent->target);
    const ThrongSimModel *model = simulation->model;
    if (beyond.triangle >= 0 && (model->carry ? !model->carry(simulation->state, index, target->shift, &beyond.at)
                                              : is_taken(simulation, beyond.at)))
        return false;
    throng_passing_count(simulation, target);
    throng_goals_take_up(simulation, index, THRONG_PHASE_PASSING, THRONG_GOAL_STAND);
    simulation->minds[index].target = beyond;
    if (beyond.triangle < 0)
        throng_goals_go_on(simulation, index);
    else if (model->walks_on_mesh)
        agent->triangle = THRONG_NONE;
    return true;
}

/* Where there is no room for a file, those who wait may block the one whose turn it is. One of them then gets it
 * instead. */
static void give_up_turn(ThrongSimulation *simulation, int index) {
    ThrongMind *mind = &simulation->minds[index];
    if (simulation->world.time_s - fmax(mind->anchored_s, mind->until_s) < BLOCKED_S)
        return;
    throng_gates_withdraw(simulation, index);
    mind->line = THRONG_LINE_JOINING;
}

static void start_service(ThrongSimulation *simulation, const ThrongTarget *target, ThrongTurnstile *turnstile) {
    ThrongWorld *world = &simulation->world;
    const ThrongServiceGate *gate = &g_array_index(world->scenario->gates, ThrongServiceGate, target->index);
    turnstile->is_serving = true;
    turnstile->free_s = world->time_s + throng_distribution_draw(&gate->service_s, &world->random);
}

/* The two sides of a gate take turns. The time to the next person runs while that one steps up. */
static void serve(ThrongSimulation *simulation, const ThrongTarget *target, ThrongTurnstile *turnstile) {
    const ThrongWorld *world = &simulation->world;
    ThrongTurnstile *other_side = &simulation->turnstiles[target->twin];
    int first = g_array_index(turnstile->people, int, 0);
    if (other_side->is_serving)
        return;
    if (!is_at_gate(simulation, first, target)) {
        if (turnstile->people->len == 1)
            give_up_turn(simulation, first);
        return;
    }
    if (!turnstile->is_serving)
        start_service(simulation, target, turnstile);
    if (turnstile->free_s > world->time_s + world->step_s / 2)
        return;
    if (!let_through(simulation, first, target))
        return;
    if (other_side->people->len)
        start_service(simulation, target, other_side);
    else if (turnstile->people->len)
        start_service(simulation, target, turnstile);
}

static void finish_passing(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    if (simulation->model->walks_on_mesh
            ? agent->triangle == THRONG_NONE
            : throng_target_beyond_m(throng_target(&simulation->world, agent->target), agent->at) < THROUGH_M)
        return;
    agent->triangle = mind->target.triangle;
    mind->before = mind->target.at;
    throng_goals_go_on(simulation, index);
}

/* A free place in the file goes to the nearest of those who wait at its end. */
static void admit_nearest(ThrongSimulation *simulation, ThrongTurnstile *turnstile) {
    if (turnstile->nearest == THRONG_NONE || (int)turnstile->people->len >= turnstile->places)
        return;
    g_array_append_val(turnstile->people, turnstile->nearest);
    simulation->minds[turnstile->nearest].line = THRONG_LINE_IN;
    simulation->minds[turnstile->nearest].until_s = simulation->world.time_s;
}

void throng_gates_review(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    for (ThrongTurnstile *each = simulation->turnstiles; each < simulation->turnstiles + world->targets->len; each++) {
        for (int ring = 0, within = 0; ring < THRONG_GATHERING_RINGS; ring++) {
            each->gathered[ring] = within += each->gathering[ring];
            each->gathering[ring] = 0;
        }
        each->nearest = THRONG_NONE;
    }
    for (int i = 0; i < world->present_count; i++) {
        int index = world->present[i], target = world->agents[index].target;
        const ThrongMind *mind = &simulation->minds[index];
        if (mind->phase == THRONG_PHASE_PASSING)
            finish_passing(simulation, index);
        else if (mind->phase == THRONG_PHASE_WALKING && mind->line != THRONG_LINE_IN && target != THRONG_NONE &&
                 throng_target(world, target)->type == THRONG_TARGET_GATE)
            approach(simulation, index);
    }
    for (int i = 0; i < (int)world->targets->len; i++) {
        const ThrongTarget *target = throng_target(world, i);
        admit_nearest(simulation, &simulation->turnstiles[i]);
        if (target->type != THRONG_TARGET_GATE || !simulation->turnstiles[i].people->len)
            continue;
        move_up(simulation, target, &simulation->turnstiles[i]);
        serve(simulation, target, &simulation->turnstiles[i]);
    }
}
