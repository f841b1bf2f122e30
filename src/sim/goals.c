/* A person's course through the scenario: wait, pass their waypoints, follow their flow, and leave or stay. */
#include "sim/engine.h"
#include "sim/routing/floors.h"

double throng_goals_way_m(const ThrongSimulation *simulation, int index, int exit) {
    if (simulation->exits_shut[exit] ||
        throng_floors_bars_exit(&simulation->world, simulation->world.plans[index].kind, exit))
        return INFINITY;
    return throng_ways_to_exit(throng_floor_of(simulation, index)->ways, throng_spot_of(simulation, index), exit)
        .length_m;
}

/* Their own exit, or else their leader's, or else the nearest. */
static int choose_exit(ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongItinerary *plan = &world->plans[index];
    bool follows = plan->leader != index && world->settings.ways.groups;
    int wanted = plan->exit == THRONG_NONE && follows ? world->agents[plan->leader].exit : plan->exit;
    double least_m = wanted == THRONG_NONE ? INFINITY : throng_goals_way_m(simulation, index, wanted);
    bool chooses = !isfinite(least_m);
    for (int exit = 0; chooses && exit < (int)world->scenario->exits->len; exit++) {
        double way_m = throng_goals_way_m(simulation, index, exit);
        if (way_m < least_m) {
            least_m = way_m;
            wanted = exit;
        }
    }
    simulation->minds[index].way_m = (float)least_m;
    return isfinite(least_m) ? wanted : THRONG_NONE;
}

static void take_up(ThrongSimulation *simulation, int index, ThrongPhase phase, ThrongGoal goal) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    agent->goal = goal;
    agent->wish = (ThrongPoint){0, 0};
    agent->speed = 0;
    agent->arrived = mind->reached = false;
    mind->phase = phase;
    mind->stride_m = 0;
    mind->next = mind->last = (ThrongBend){0};
    mind->anchor = agent->at;
    mind->anchored_s = simulation->world.time_s;
}

static void leave(ThrongSimulation *simulation, int index, int exit) {
    ThrongWorld *world = &simulation->world;
    world->agents[index].state = THRONG_AGENT_LEFT;
    throng_trip_of(simulation, index)->left_s = world->time_s;
    throng_trip_of(simulation, index)->exit = exit;
    g_array_append_val(simulation->departed, index);
    if (simulation->model->leave)
        simulation->model->leave(simulation->state, index);
}

/* Takes up the first waypoint that they can still get to. */
static bool head_for_waypoint(ThrongSimulation *simulation, int index) {
    const GArray *via = simulation->world.plans[index].via;
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongMind *mind = &simulation->minds[index];
    for (; via && mind->waypoint < (int)via->len; mind->waypoint++) {
        mind->target = throng_mesh_nearest(floor->mesh, g_array_index(via, ThrongWaypoint, mind->waypoint).at, NULL);
        if (isfinite(throng_ways_to_spot(floor->ways, throng_spot_of(simulation, index), mind->target).length_m)) {
            take_up(simulation, index, THRONG_PHASE_WALKING, THRONG_GOAL_POINT);
            return true;
        }
    }
    return false;
}

static bool join_flow(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongItinerary *plan = &simulation->world.plans[index];
    ThrongMind *mind = &simulation->minds[index];
    if (plan->flow == THRONG_NONE || mind->followed || !simulation->world.settings.ways.guidance)
        return false;
    if (mind->bearing.goal_m == 0)
        mind->bearing = throng_guidance_join(&simulation->courses[plan->flow], agent->at,
                                             plan->laps > 0 ? plan->laps : plan->exit != THRONG_NONE, &agent->random);
    take_up(simulation, index, THRONG_PHASE_WALKING, THRONG_GOAL_FLOW);
    return true;
}

void throng_goals_pursue(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongItinerary *plan = &simulation->world.plans[index];
    const ThrongMind *mind = &simulation->minds[index];
    if (agent->triangle == THRONG_NONE) {
        take_up(simulation, index, THRONG_PHASE_TRAPPED, THRONG_GOAL_STAND);
        return;
    }
    if (!mind->evacuates && (head_for_waypoint(simulation, index) || join_flow(simulation, index)))
        return;
    bool has_exits = simulation->world.scenario->exits->len > 0;
    bool circles = plan->flow != THRONG_NONE && simulation->courses[plan->flow].guide->closed && !(plan->laps > 0);
    if (!mind->evacuates && plan->exit == THRONG_NONE && (plan->stays || circles)) {
        take_up(simulation, index, THRONG_PHASE_STAYING, THRONG_GOAL_STAND);
    } else if (!mind->evacuates && plan->exit == THRONG_NONE && mind->followed && (plan->via || !has_exits)) {
        leave(simulation, index, THRONG_NONE);
    } else {
        agent->exit = choose_exit(simulation, index);
        bool trapped = agent->exit == THRONG_NONE;
        take_up(simulation, index, trapped ? THRONG_PHASE_TRAPPED : THRONG_PHASE_WALKING,
                trapped ? THRONG_GOAL_STAND : THRONG_GOAL_EXIT);
    }
}

void throng_goals_set_off(ThrongSimulation *simulation, int index) {
    throng_goals_pursue(simulation, index);
    ThrongTrip *trip = throng_trip_of(simulation, index);
    if (isnan(trip->started_s) && simulation->minds[index].phase == THRONG_PHASE_WALKING)
        trip->started_s = simulation->world.time_s;
}

static void end_wait(ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    ThrongMind *mind = &simulation->minds[index];
    bool takes_turns = world->plans[index].crowd != THRONG_NONE &&
                       isnan(throng_trip_of(simulation, index)->started_s) &&
                       (world->settings.leaving.staggered || world->settings.leaving.subscribers);
    throng_goals_set_off(simulation, index);
    if (takes_turns && world->agents[index].goal == THRONG_GOAL_EXIT) {
        take_up(simulation, index, THRONG_PHASE_READY, THRONG_GOAL_STAND);
        mind->until_s = world->time_s;
        throng_trip_of(simulation, index)->started_s = NAN;
    }
}

void throng_goals_begin(ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongItinerary *plan = &world->plans[index];
    ThrongMind *mind = &simulation->minds[index];
    mind->pace_m_s = (float)plan->speed_m_s;
    mind->heeds_s = INFINITY;
    if (isinf(plan->due_s)) {
        take_up(simulation, index, THRONG_PHASE_VISITING, THRONG_GOAL_STEERED);
        return;
    }
    take_up(simulation, index, THRONG_PHASE_WAITING, THRONG_GOAL_STAND);
    mind->until_s = world->time_s + plan->delay_s;
    if (!isnan(simulation->alarm_s) && world->scenario->exits->len) {
        mind->heeds_s = simulation->alarm_s + plan->delay_s;
        mind->until_s = plan->crowd != THRONG_NONE && plan->flow == THRONG_NONE ? mind->heeds_s : world->time_s;
    }
    mind->evacuates = mind->heeds_s <= world->time_s;
    if (mind->until_s <= world->time_s)
        end_wait(simulation, index);
}

static void pass_goal(ThrongSimulation *simulation, int index) {
    const ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    if (agent->goal == THRONG_GOAL_EXIT) {
        leave(simulation, index, agent->exit);
        return;
    }
    const GArray *via = simulation->world.plans[index].via;
    double wait_s = agent->goal == THRONG_GOAL_POINT ? g_array_index(via, ThrongWaypoint, mind->waypoint++).wait_s : 0;
    mind->followed = agent->goal == THRONG_GOAL_FLOW || mind->waypoint == (int)via->len;
    mind->until_s = simulation->world.time_s + wait_s;
    if (wait_s > 0)
        take_up(simulation, index, THRONG_PHASE_WAITING, THRONG_GOAL_STAND);
    else
        throng_goals_pursue(simulation, index);
}

static void review(ThrongSimulation *simulation, int index, double now_s) {
    ThrongMind *mind = &simulation->minds[index];
    if (mind->reached) {
        pass_goal(simulation, index);
    } else if (!mind->evacuates && now_s >= mind->heeds_s) {
        mind->evacuates = true;
        end_wait(simulation, index);
    } else if (mind->phase == THRONG_PHASE_WAITING && now_s >= mind->until_s) {
        end_wait(simulation, index);
    }
}

void throng_goals_review(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    int kept = 0;
    for (int i = 0; i < world->present_count; i++) {
        int index = world->present[i];
        review(simulation, index, world->time_s + world->step_s / 2);
        if (world->agents[index].state == THRONG_AGENT_INSIDE)
            world->present[kept++] = index;
    }
    world->present_count = kept;
}
