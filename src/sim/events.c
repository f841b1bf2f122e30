/* The script: alarms, doors that shut and open, casualties and obstacles. */
#include "sim/engine.h"

/* Someone who lies on the floor. */
static const double BODY_LENGTH_M = 1.6, BODY_WIDTH_M = 0.4;

static bool is_in_trial(const ThrongSimulation *simulation, const ThrongEvent *event) {
    return event->trial == THRONG_NONE || event->trial == simulation->trial;
}

double throng_events_next(const ThrongSimulation *simulation, unsigned types) {
    const GArray *events = simulation->world.scenario->events;
    for (guint i = simulation->next_event; i < events->len; i++) {
        const ThrongEvent *event = &g_array_index(events, ThrongEvent, i);
        if (is_in_trial(simulation, event) && types & 1U << event->type)
            return event->time_s;
    }
    return NAN;
}

static void fell(ThrongSimulation *simulation, ThrongPoint near) {
    ThrongWorld *world = &simulation->world;
    int place = -1;
    double least_m = INFINITY;
    for (int i = 0; i < world->present_count; i++) {
        const ThrongAgent *agent = &world->agents[world->present[i]];
        if (agent->goal != THRONG_GOAL_STEERED && throng_distance(agent->at, near) < least_m) {
            least_m = throng_distance(agent->at, near);
            place = i;
        }
    }
    if (place < 0)
        return;
    int index = world->present[place];
    memmove(world->present + place, world->present + place + 1, (--world->present_count - place) * sizeof(int));
    ThrongAgent *agent = &world->agents[index];
    throng_gates_withdraw(simulation, index);
    agent->state = THRONG_AGENT_FALLEN;
    agent->velocity = agent->wish = (ThrongPoint){0, 0};
    simulation->outcome.fallen++;
    if (simulation->model->leave)
        simulation->model->leave(simulation->state, index);

    ThrongPoint half = throng_scale(agent->facing, (BODY_LENGTH_M - BODY_WIDTH_M) / 2);
    g_autoptr(ThrongShape) spine = throng_shape_path(
        (ThrongPoints){(ThrongPoint[]){throng_subtract(agent->at, half), throng_add(agent->at, half)}, 2});
    g_ptr_array_add(simulation->blocked, GEOSBuffer_r(throng_geos(), spine, BODY_WIDTH_M / 2, 1));
}

/* Returns whether the floor has changed. */
static bool play(ThrongSimulation *simulation, const ThrongEvent *event) {
    switch (event->type) {
    case THRONG_EVENT_ALARM:
        simulation->haste = event->speed_factor > 0 ? event->speed_factor : 1;
        return false;
    case THRONG_EVENT_CLOSE:
    case THRONG_EVENT_OPEN:
        if (event->door != THRONG_NONE)
            simulation->doors_shut[event->door] = event->type == THRONG_EVENT_CLOSE;
        throng_targets_switch(simulation->world.scenario, simulation->world.targets, event);
        return true;
    case THRONG_EVENT_CASUALTY:
        fell(simulation, event->at);
        return true;
    case THRONG_EVENT_OBSTACLE:
        g_ptr_array_add(simulation->blocked, throng_shape_polygon(event->polygon));
        return true;
    default:
        return false;
    }
}

/* Those on whom something has come down step out from under it, though not through a wall. */
static void find_footing(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    if (mind->phase == THRONG_PHASE_PASSING) {
        mind->target = throng_mesh_nearest(throng_floor_of(simulation, index)->mesh, mind->target.at, NULL);
        return;
    }
    ThrongSpot spot = throng_mesh_nearest(throng_floor_of(simulation, index)->mesh, agent->at, simulation->bare);
    if (simulation->model->walks_on_mesh && (spot.triangle < 0 || throng_distance(spot.at, agent->at) > 0)) {
        agent->triangle = THRONG_NONE;
        mind->target = spot;
    } else {
        agent->triangle = spot.triangle;
        mind->before = spot.at;
    }
    if (mind->phase == THRONG_PHASE_WALKING || mind->phase == THRONG_PHASE_TRAPPED)
        throng_goals_pursue(simulation, index);
}

static void refloor(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    if (!simulation->bare)
        simulation->bare =
            throng_mesh_new(simulation->walkable, world->settings.ways.clearance_m, world->settings.ways.bevels);
    if (!throng_sim_lay_floors(simulation, &simulation->failure))
        return;
    if (simulation->model->refloor)
        simulation->model->refloor(simulation->state);
    for (int i = 0; i < world->present_count; i++)
        find_footing(simulation, world->present[i]);
}

void throng_events_play(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    const GArray *events = world->scenario->events;
    bool changed = false;
    for (; simulation->next_event < events->len; simulation->next_event++) {
        const ThrongEvent *event = &g_array_index(events, ThrongEvent, simulation->next_event);
        if (event->time_s > world->time_s + world->step_s / 2)
            break;
        changed |= is_in_trial(simulation, event) && play(simulation, event);
    }
    if (changed)
        refloor(simulation);
}
