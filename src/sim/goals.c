/* A person's course through the scenario: wait, pass their waypoints, follow their flow, and leave or stay. */
#include "sim/engine.h"

int throng_goals_given_exit(const ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongItinerary *plan = &world->plans[index];
    bool follows = plan->leader != index && world->settings.ways.groups;
    return plan->exit == THRONG_NONE && follows ? world->agents[plan->leader].exit : plan->exit;
}

void throng_goals_take_up(ThrongSimulation *simulation, int index, ThrongPhase phase, ThrongGoal goal) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    throng_gates_withdraw(simulation, index);
    agent->goal = goal;
    agent->wish = (ThrongPoint){0, 0};
    agent->speed = 0;
    agent->arrived = mind->reached = mind->halts = false;
    mind->detour = THRONG_NONE;
    mind->phase = phase;
    mind->stride_m = 0;
    mind->next = mind->last = (ThrongBend){0};
    mind->anchor = agent->at;
    mind->anchored_s = simulation->world.time_s;
}

void throng_goals_leave(ThrongSimulation *simulation, int index, int exit) {
    ThrongWorld *world = &simulation->world;
    world->agents[index].state = THRONG_AGENT_LEFT;
    throng_trip_of(simulation, index)->left_s = world->time_s;
    throng_trip_of(simulation, index)->exit = exit;
    g_array_append_val(simulation->departed, index);
    if (simulation->model->leave)
        simulation->model->leave(simulation->state, index);
}

void throng_goals_take_course(ThrongSimulation *simulation, int index, const ThrongRoutePlan *course) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    throng_goals_take_up(simulation, index, THRONG_PHASE_WALKING,
                         course->detour == THRONG_NONE ? THRONG_GOAL_TARGET : THRONG_GOAL_POINT);
    agent->target = course->target;
    agent->exit = mind->errand == THRONG_ERRAND_LEAVE ? course->destination : THRONG_NONE;
    mind->destination = course->destination;
    mind->detour = course->detour;
    mind->next = (ThrongBend){course->leg.to, 0, course->leg.corner};
    mind->way_m = (float)course->leg.length_m;
    if (course->detour != THRONG_NONE)
        mind->target = throng_mesh_nearest(throng_floor_of(simulation, index)->mesh,
                                           throng_detour_point(simulation->forecast, course->detour), NULL);
}

static bool take_shortest(ThrongSimulation *simulation, int index, ThrongErrand errand, int only_exit) {
    simulation->minds[index].errand = errand;
    ThrongRoutePlan course = throng_route_shortest(simulation, index, only_exit);
    if (course.target != THRONG_NONE)
        throng_goals_take_course(simulation, index, &course);
    return course.target != THRONG_NONE;
}

void throng_goals_head_for(ThrongSimulation *simulation, int index, int target) {
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongRoutePlan course = {target, simulation->minds[index].destination, THRONG_NONE,
                              throng_ways_to_target(floor->ways, throng_spot_of(simulation, index), target), 0};
    if (isfinite(course.leg.length_m) && throng_target(&simulation->world, course.destination)->is_open)
        throng_goals_take_course(simulation, index, &course);
    else
        throng_goals_pursue(simulation, index);
}

void throng_goals_go_on(ThrongSimulation *simulation, int index) {
    const ThrongPassageGraph *passages = throng_floor_of(simulation, index)->passages;
    ThrongMind *mind = &simulation->minds[index];
    int passed = simulation->world.agents[index].target;
    size_t pair = throng_passage_graph_pair(passages, passed, mind->destination);
    bool is_called_away = mind->evacuates && mind->errand != THRONG_ERRAND_LEAVE;
    if (passed != mind->destination && isfinite(passages->lengths_m[pair]) && !is_called_away) {
        throng_goals_head_for(simulation, index, passages->hops[pair]);
        return;
    }
    if (passed == mind->destination && mind->errand == THRONG_ERRAND_GATE)
        mind->followed = ++mind->waypoint == (int)simulation->world.plans[index].via->len &&
                         simulation->world.plans[index].flow == THRONG_NONE;
    throng_goals_pursue(simulation, index);
}

static bool head_for_place(ThrongSimulation *simulation, int index, ThrongPoint at) {
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongMind *mind = &simulation->minds[index];
    mind->target = throng_mesh_nearest(floor->mesh, at, NULL);
    if (isfinite(throng_ways_to_spot(floor->ways, throng_spot_of(simulation, index), mind->target).length_m)) {
        throng_goals_take_up(simulation, index, THRONG_PHASE_WALKING, THRONG_GOAL_POINT);
        return true;
    }
    mind->errand_room = mind->target.triangle < 0 ? THRONG_NONE : floor->mesh->triangles[mind->target.triangle].room;
    return take_shortest(simulation, index, THRONG_ERRAND_ROOM, THRONG_NONE);
}

/* Takes up the first waypoint that they can still get to. */
static bool head_for_waypoint(ThrongSimulation *simulation, int index) {
    const GArray *via = simulation->world.plans[index].via;
    ThrongMind *mind = &simulation->minds[index];
    for (; via && mind->waypoint < (int)via->len; mind->waypoint++) {
        const ThrongWaypoint *waypoint = &g_array_index(via, ThrongWaypoint, mind->waypoint);
        if (waypoint->gate ? take_shortest(simulation, index, THRONG_ERRAND_GATE, THRONG_NONE)
                           : head_for_place(simulation, index, waypoint->at))
            return true;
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
    throng_goals_take_up(simulation, index, THRONG_PHASE_WALKING, THRONG_GOAL_FLOW);
    return true;
}

void throng_goals_pursue(ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongItinerary *plan = &simulation->world.plans[index];
    const ThrongMind *mind = &simulation->minds[index];
    throng_gates_withdraw(simulation, index);
    agent->target = agent->exit = THRONG_NONE;
    if (agent->triangle == THRONG_NONE) {
        throng_goals_take_up(simulation, index, THRONG_PHASE_TRAPPED, THRONG_GOAL_STAND);
        return;
    }
    if (!mind->evacuates && (head_for_waypoint(simulation, index) || join_flow(simulation, index)))
        return;
    bool has_exits = simulation->world.scenario->exits->len > 0;
    bool circles = plan->flow != THRONG_NONE && simulation->courses[plan->flow].guide->closed && !(plan->laps > 0);
    if (!mind->evacuates && plan->exit == THRONG_NONE && (plan->stays || circles)) {
        throng_goals_take_up(simulation, index, THRONG_PHASE_STAYING, THRONG_GOAL_STAND);
    } else if (!mind->evacuates && plan->exit == THRONG_NONE && mind->followed &&
               (plan->ends_at_waypoint || !has_exits)) {
        throng_goals_leave(simulation, index, THRONG_NONE);
    } else {
        int given = throng_goals_given_exit(simulation, index);
        if ((given == THRONG_NONE || !take_shortest(simulation, index, THRONG_ERRAND_LEAVE, given)) &&
            !take_shortest(simulation, index, THRONG_ERRAND_LEAVE, THRONG_NONE))
            throng_goals_take_up(simulation, index, THRONG_PHASE_TRAPPED, THRONG_GOAL_STAND);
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
    if (takes_turns && world->agents[index].exit != THRONG_NONE) {
        throng_goals_take_up(simulation, index, THRONG_PHASE_READY, THRONG_GOAL_STAND);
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
    mind->piece = throng_levels_piece_at(world->scenario->site.levels, mind->before);
    if (isinf(plan->due_s)) {
        throng_goals_take_up(simulation, index, THRONG_PHASE_VISITING, THRONG_GOAL_STEERED);
        return;
    }
    throng_goals_take_up(simulation, index, THRONG_PHASE_WAITING, THRONG_GOAL_STAND);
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
    if (agent->goal == THRONG_GOAL_TARGET) {
        throng_passing_hold(simulation, index);
        return;
    }
    if (mind->detour != THRONG_NONE) {
        throng_goals_head_for(simulation, index, agent->target);
        return;
    }
    const GArray *via = simulation->world.plans[index].via;
    double wait_s = agent->goal == THRONG_GOAL_POINT ? g_array_index(via, ThrongWaypoint, mind->waypoint++).wait_s : 0;
    mind->followed = agent->goal == THRONG_GOAL_FLOW ||
                     (mind->waypoint == (int)via->len && simulation->world.plans[index].flow == THRONG_NONE);
    mind->until_s = simulation->world.time_s + wait_s;
    if (wait_s > 0)
        throng_goals_take_up(simulation, index, THRONG_PHASE_WAITING, THRONG_GOAL_STAND);
    else
        throng_goals_pursue(simulation, index);
}

static void review(ThrongSimulation *simulation, int index, double now_s) {
    ThrongMind *mind = &simulation->minds[index];
    if (mind->reached) {
        pass_goal(simulation, index);
    } else if (!mind->evacuates && now_s >= mind->heeds_s) {
        mind->evacuates = true;
        bool is_bound = mind->phase == THRONG_PHASE_HELD || mind->phase == THRONG_PHASE_PASSING ||
                        (mind->line != THRONG_LINE_NONE && mind->errand == THRONG_ERRAND_LEAVE);
        if (!is_bound)
            end_wait(simulation, index);
    } else if (mind->phase == THRONG_PHASE_WAITING && now_s >= mind->until_s) {
        end_wait(simulation, index);
    }
}

void throng_goals_review(ThrongSimulation *simulation) {
    ThrongWorld *world = &simulation->world;
    for (int i = 0; i < world->present_count; i++)
        review(simulation, throng_next_present(simulation, i), world->time_s + world->step_s / 2);
    throng_passing_review(simulation);
    int kept = 0;
    for (int i = 0; i < world->present_count; i++)
        if (world->agents[world->present[i]].state == THRONG_AGENT_INSIDE)
            world->present[kept++] = world->present[i];
    world->present_count = kept;
    if (world->scenario->gates->len)
        throng_gates_review(simulation);
}
