/* From a goal to a wish: the direction of the way, taken wide round corners, and the pull of one's group. */
#include "core/threads.h"
#include "sim/engine.h"

enum {
    BLOCK = 2048 /* agents for a thread at a time */
};

/* People look at the way again after this share of the distance to their aim, up to a limit; and every so many steps if
 * they are slow, for they may have been pushed out of sight of it. */
enum {
    STEPS_A_LOOK = 16
};
static const double STRIDE_SHARE = 0.25, LONGEST_STRIDE_M = 1.5, FLOW_STRIDE_M = 0.7;
/* No one turns further from the taut way than this sine, or takes a corner closer than this share of the widest. */
static const double WIDEST_TURN = 0.8, TIGHTEST = 0.15;
/* The outermost lane of a corridor, where 1 is as wide as a corner is taken from a room. */
static const double CORRIDOR_LANES = 1.6;
/* The stream round a corner widens by a lane for every so many people who are within this distance before it. */
static const double LOAD_A_LANE = 12, LOAD_WITHIN_M = 25, LOADS_EVERY_S = 1;
/* A flow is followed while this much of a probe of this length gets anywhere; else its middle is made for. */
static const double PROBE_M = 1.5, LEAST_HEADWAY = 0.6, REJOIN_M = 3;
/* A barrier is seen this far along the flow, if the way round it is this many times the straight one. */
static const double FORESIGHT_M = 6, LEAST_WAY_ROUND = 1.05, WALL_MARGIN_M = 0.3;
/* How near counts as at a waypoint: to stop, to pass, and if someone else is in the way. */
static const double STOP_M = 0.25, PASS_M = 0.7, CROWDED_M = 1.2, CROWDED_S = 3;
/* A detour ends this far along the line from the point before its door to the point beyond, or after this long
 * without headway. */
static const double THROUGH_SHARE = 0.8, GIVING_UP_S = 12;
/* No one goes further out of their way than this to keep right on a stair. */
static const double LANE_DETOUR_M = 3;
/* People close up this far before an escalator, to take the next step of it. */
static const double STEPPING_ON_M = 0.5;
static const double STEP_CLEAR_M_S = 1, HEADWAY_M = 1, TURNING_M_S = 0.2;
/* Companions walk at their mean pace. Those further than this from their middle change it, and turn, by this much a
 * metre. */
static const double TOGETHER_M = 0.35, LOST_M = 8, PACE_PER_M = 0.25, SLOWEST = 0.5, FASTEST = 1.25, TURN_PER_M = 0.4,
                    MOST_TURN = 0.3, NEAR_CORNER_M = 1.5;

/* The direction of the tangent to the bend's circle. */
static ThrongPoint round_bend(ThrongBend bend, ThrongPoint from) {
    ThrongPoint to = throng_subtract(bend.at, from);
    double per_m = 1 / (throng_length(to) + 1e-9), sine = CLAMP(bend.radius_m * per_m, -WIDEST_TURN, WIDEST_TURN);
    double cosine = sqrt(1 - sine * sine);
    return throng_scale((ThrongPoint){cosine * to.x - sine * to.y, cosine * to.y + sine * to.x}, per_m);
}

/* In a corridor, people keep their place across it, so that no ways cross. From a room, they spread over the door. */
static double find_lane(const ThrongCorner *corner, ThrongPoint at, ThrongRandom *random) {
    ThrongPoint off = throng_subtract(at, corner->spot.at);
    ThrongPoint wall = corner->walls[throng_dot(off, corner->walls[1]) > throng_dot(off, corner->walls[0])];
    double lane = fabs(throng_cross(wall, off)) / corner->room_m;
    return lane < 2 ? lane * CORRIDOR_LANES / 2 : throng_random_unit(random);
}

static void take_leg(const ThrongSimulation *simulation, int index, ThrongLeg leg) {
    ThrongMind *mind = &simulation->minds[index];
    ThrongSpot spot = throng_spot_of(simulation, index);
    ThrongBend bend = {leg.to, 0, leg.corner};
    double distance_m = throng_distance(spot.at, leg.to);
    if (leg.corner) {
        double crowding = 1 + throng_floor_of(simulation, index)->loads[leg.corner->bend] / LOAD_A_LANE;
        double widest_m = fmin(simulation->world.settings.ways.corner_m * crowding, leg.corner->room_m);
        double side = throng_cross(throng_subtract(leg.to, spot.at), leg.corner->outwards);
        if (mind->next.radius_m == 0 || mind->next.corner->bend != leg.corner->bend)
            mind->lane = (float)find_lane(leg.corner, spot.at, &simulation->world.agents[index].random);
        bend.radius_m = copysign(widest_m * (TIGHTEST + (1 - TIGHTEST) * mind->lane), side);
        ThrongPoint beside = throng_add(spot.at, throng_scale(round_bend(bend, spot.at), distance_m));
        if (throng_mesh_sight(throng_floor_of(simulation, index)->mesh, spot, beside) < 0)
            bend.radius_m *= TIGHTEST;
    }
    if (mind->next.radius_m != 0 && throng_distance(mind->next.at, bend.at) > 0)
        mind->last = mind->next;
    /* The last corner still counts while it is ahead, and on the side on which it was to be passed. */
    ThrongPoint to_last = throng_subtract(mind->last.at, spot.at), on = throng_subtract(leg.to, spot.at);
    if (throng_dot(to_last, on) <= 0 || throng_length(to_last) >= distance_m ||
        throng_cross(to_last, on) * mind->last.radius_m < 0)
        mind->last.radius_m = 0;
    if (mind->last.radius_m != 0)
        distance_m = throng_length(to_last);
    mind->next = bend;
    mind->way_m = (float)leg.length_m;
    mind->stride_m = (float)fmin(STRIDE_SHARE * distance_m, LONGEST_STRIDE_M);
}

/* People see from afar that something stands across their line, and make for its end rather than walk up to it. A lane
 * that merely runs into the wall at the side is moved inwards. */
static bool go_round_barrier(const ThrongSimulation *simulation, int index, const ThrongGuidance *course) {
    ThrongBearing *bearing = &simulation->minds[index].bearing;
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongSpot spot = throng_spot_of(simulation, index);
    ThrongPoint ahead = throng_guidance_ahead(course, bearing, FORESIGHT_M, bearing->offset_m);
    if (bearing->goal_m - bearing->gone_m < FORESIGHT_M || throng_mesh_sight(floor->mesh, spot, ahead) >= 0)
        return false;
    ThrongSpot beyond = throng_mesh_nearest(floor->mesh, ahead, NULL);
    ThrongLeg leg = throng_ways_to_spot(floor->ways, spot, beyond);
    if (!isfinite(leg.length_m) || (leg.corner && leg.length_m < LEAST_WAY_ROUND * throng_distance(spot.at, beyond.at)))
        return false;
    double fitting_m = fabsf(bearing->offset_m) - throng_distance(ahead, beyond.at) - WALL_MARGIN_M;
    if (!leg.corner && bearing->lane_m * bearing->offset_m > 0)
        bearing->lane_m = (float)copysign(CLAMP(fitting_m, 0, fabsf(bearing->lane_m)), bearing->lane_m);
    take_leg(simulation, index, leg);
    return true;
}

/* Whoever goes round a barrier, or is held up, gives up their lane for a while. */
static void look_along_flow(const ThrongSimulation *simulation, int index) {
    ThrongMind *mind = &simulation->minds[index];
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    const ThrongGuidance *course = &simulation->courses[simulation->world.plans[index].flow];
    ThrongSpot spot = throng_spot_of(simulation, index);
    ThrongPoint probe = throng_scale(throng_guidance_follow(course, &mind->bearing, spot.at), PROBE_M);
    bool goes_round = go_round_barrier(simulation, index, course);
    if (goes_round || simulation->world.time_s - mind->anchored_s > CROWDED_S)
        mind->bearing.free_until_m = mind->bearing.gone_m + (float)FORESIGHT_M;
    if (goes_round)
        return;
    ThrongPoint reached = throng_mesh_slide(floor->mesh, spot, throng_add(spot.at, probe)).at;
    if (throng_dot(throng_subtract(reached, spot.at), probe) >= LEAST_HEADWAY * PROBE_M * PROBE_M) {
        mind->next = (ThrongBend){reached, 0, NULL};
        mind->last.radius_m = 0;
        mind->stride_m = (float)FLOW_STRIDE_M;
        return;
    }
    ThrongSpot middle =
        throng_mesh_nearest(floor->mesh, throng_guidance_ahead(course, &mind->bearing, REJOIN_M, 0), NULL);
    ThrongLeg leg = throng_ways_to_spot(floor->ways, spot, middle);
    take_leg(simulation, index, leg);
    /* A flow that ends at a wall, or runs on beyond one, has been followed as far as it can be. */
    if (!course->guide->closed && !(leg.length_m > PASS_M && isfinite(leg.length_m)))
        mind->bearing.gone_m = mind->bearing.goal_m;
}

static void keep_right(const ThrongSimulation *simulation, int index) {
    ThrongMind *mind = &simulation->minds[index];
    ThrongPoint aim;
    if (!simulation->stair_users || !throng_stair_lane(simulation, index, &aim))
        return;
    const ThrongFloorPlan *floor = throng_floor_of(simulation, index);
    ThrongLeg leg = throng_ways_to_spot(floor->ways, throng_spot_of(simulation, index),
                                        throng_mesh_nearest(floor->mesh, aim, NULL));
    if (!(leg.length_m < mind->way_m + LANE_DETOUR_M))
        return;
    mind->next = (ThrongBend){leg.to, 0, leg.corner};
    mind->last.radius_m = 0;
    mind->stride_m = (float)(STRIDE_SHARE * throng_distance(mind->before, leg.to));
}

static void look(const ThrongSimulation *simulation, int index) {
    const ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongWays *ways = throng_floor_of(simulation, index)->ways;
    ThrongMind *mind = &simulation->minds[index];
    ThrongSpot spot = throng_spot_of(simulation, index);
    mind->looked_from = spot.at;
    if (agent->goal == THRONG_GOAL_FLOW)
        look_along_flow(simulation, index);
    else
        take_leg(simulation, index,
                 agent->goal == THRONG_GOAL_TARGET ? throng_ways_onwards(ways, spot, agent->target, mind->next.corner)
                                                   : throng_ways_to_spot(ways, spot, mind->target));
    keep_right(simulation, index);
}

static void keep_company(const ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongParty *party = &simulation->parties[simulation->world.plans[index].leader];
    ThrongPoint off = throng_subtract(agent->at, throng_scale(party->places, 1.0 / party->count));
    if (party->count < 2 || throng_length(off) > LOST_M)
        return;
    double slack_m = TOGETHER_M * sqrt(party->count - 1);
    double ahead_m = throng_dot(off, agent->wish), aside_m = throng_cross(agent->wish, off);
    ahead_m -= CLAMP(ahead_m, -slack_m, slack_m);
    aside_m -= CLAMP(aside_m, -slack_m, slack_m);
    const ThrongMind *mind = &simulation->minds[index];
    double pace_m_s = party->paces_m_s / party->count * CLAMP(1 - PACE_PER_M * ahead_m, SLOWEST, FASTEST);
    agent->speed *= (float)fmin(pace_m_s / mind->pace_m_s, FASTEST);
    if (agent->goal != THRONG_GOAL_FLOW && throng_distance(mind->next.at, agent->at) < NEAR_CORNER_M)
        return;
    double turn = CLAMP(-TURN_PER_M * aside_m, -MOST_TURN, MOST_TURN);
    agent->wish =
        throng_direction((ThrongPoint){agent->wish.x - turn * agent->wish.y, agent->wish.y + turn * agent->wish.x});
}

double throng_steering_speed(const ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    const ThrongMind *mind = &simulation->minds[index];
    double speed_m_s = mind->pace_m_s * (mind->evacuates ? simulation->haste : 1);
    int on_stair = throng_piece_stair(world->scenario->site.levels, mind->piece), target = world->agents[index].target;
    if (on_stair < 0)
        return speed_m_s;
    const ThrongStair *stair = throng_stair_of(world->scenario->site.levels, on_stair);
    double usual_m_s = stair->speed_m_s[target == THRONG_NONE ? THRONG_UP : throng_target(world, target)->way];
    return stair->type == THRONG_STAIR_ESCALATOR ? usual_m_s : speed_m_s * usual_m_s / THRONG_USUAL_M_S;
}

/* Companions on another level or flight are out of sight. */
static bool is_with_party(const ThrongSimulation *simulation, int index) {
    const ThrongMind *mind = &simulation->minds[index];
    return mind->phase == THRONG_PHASE_WALKING && mind->line == THRONG_LINE_NONE &&
           mind->piece == simulation->minds[simulation->world.plans[index].leader].piece;
}

static bool is_at_escalator(const ThrongSimulation *simulation, int index) {
    const ThrongWorld *world = &simulation->world;
    if (!world->scenario->site.levels || world->agents[index].goal != THRONG_GOAL_TARGET)
        return false;
    const ThrongTarget *target = throng_target(world, world->agents[index].target);
    bool steps_on = target->type == THRONG_TARGET_ONTO_STAIR && simulation->minds[index].way_m < STEPPING_ON_M;
    return (steps_on || target->type == THRONG_TARGET_OFF_STAIR) &&
           throng_stair_of(world->scenario->site.levels, target->index)->type == THRONG_STAIR_ESCALATOR;
}

static void wish(const ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    if (mind->halts) {
        agent->wish = (ThrongPoint){0, 0};
        agent->speed = 0;
        return;
    }
    ThrongPoint gone = throng_subtract(mind->before, mind->looked_from);
    bool is_due =
        (simulation->world.step + index) % STEPS_A_LOOK == 0 && throng_dot(agent->velocity, agent->wish) < TURNING_M_S;
    if (is_due || throng_dot(gone, gone) >= throng_square(mind->stride_m))
        look(simulation, index);
    agent->wish = round_bend(mind->next, mind->before);
    if (mind->last.radius_m != 0) {
        ThrongPoint wider = round_bend(mind->last, mind->before);
        if (throng_cross(agent->wish, wider) * mind->last.radius_m > 0)
            agent->wish = wider;
    }
    agent->speed = (float)throng_steering_speed(simulation, index);
    agent->rides = is_at_escalator(simulation, index);
    if (simulation->parties && is_with_party(simulation, index))
        keep_company(simulation, index);
    /* Those who come in, or were seen on their way at the start, are up to speed already. */
    const ThrongWorld *world = &simulation->world;
    if (throng_trip_of(simulation, index)->entered_s == world->time_s &&
        (world->step || world->scenario->origin.demand))
        agent->velocity = throng_scale(agent->wish, agent->speed);
}

static void wish_block(void *shared, int block) {
    const ThrongSimulation *simulation = shared;
    const ThrongWorld *world = &simulation->world;
    for (int i = block * BLOCK; i < MIN((block + 1) * BLOCK, world->present_count); i++)
        if (simulation->minds[throng_next_present(simulation, i)].phase == THRONG_PHASE_WALKING)
            wish(simulation, world->present[i]);
}

static void gather_parties(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    for (int i = 0; i < world->present_count; i++)
        simulation->parties[world->plans[world->present[i]].leader] = (ThrongParty){0};
    for (int i = 0; i < world->present_count; i++) {
        int index = world->present[i];
        ThrongParty *party = &simulation->parties[world->plans[index].leader];
        if (is_with_party(simulation, index))
            *party = (ThrongParty){throng_add(party->places, world->agents[index].at),
                                   party->paces_m_s + simulation->minds[index].pace_m_s, party->count + 1};
    }
}

static void count_loads(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    for (int mask = 0; mask < world->floor_count; mask++)
        memset(world->floors[mask].loads, 0, throng_ways_bends(world->floors[mask].ways) * sizeof(int));
    for (int i = 0; i < world->present_count; i++) {
        const ThrongMind *mind = &simulation->minds[world->present[i]];
        if (mind->next.corner && throng_distance(mind->next.at, mind->before) < LOAD_WITHIN_M)
            throng_floor_of(simulation, world->present[i])->loads[mind->next.corner->bend]++;
    }
}

void throng_steering_wish(ThrongSimulation *simulation) {
    if (throng_every(&simulation->world, LOADS_EVERY_S))
        count_loads(simulation);
    if (simulation->stair_users && throng_every(&simulation->world, LOADS_EVERY_S))
        throng_stair_lanes_count(simulation);
    if (simulation->parties)
        gather_parties(simulation);
    throng_for_each(simulation->world.threads, (simulation->world.present_count + BLOCK - 1) / BLOCK, wish_block,
                    simulation);
}

static bool is_at_waypoint(const ThrongSimulation *simulation, int index) {
    const ThrongMind *mind = &simulation->minds[index];
    const GArray *via = simulation->world.plans[index].via;
    double distance_m = throng_distance(mind->before, mind->target.at);
    bool stops = g_array_index(via, ThrongWaypoint, mind->waypoint).wait_s > 0 ||
                 (mind->waypoint + 1 == (int)via->len && simulation->world.plans[index].exit == THRONG_NONE &&
                  (simulation->world.plans[index].ends_at_waypoint || simulation->world.plans[index].stays));
    bool is_held = simulation->world.time_s - mind->anchored_s > CROWDED_S;
    return distance_m < (is_held ? CROWDED_M
                         : stops ? STOP_M
                                 : PASS_M) &&
           throng_mesh_sight(throng_floor_of(simulation, index)->mesh, throng_spot_of(simulation, index),
                             mind->target.at) >= 0;
}

static bool is_through_detour(const ThrongSimulation *simulation, int index) {
    const ThrongMind *mind = &simulation->minds[index];
    ThrongPoint before = throng_detour_point(simulation->forecast, mind->detour ^ 1);
    ThrongPoint beyond = throng_detour_point(simulation->forecast, mind->detour);
    return (throng_segment_share(before, beyond, mind->before) > THROUGH_SHARE &&
            throng_distance(mind->before, mind->target.at) < CROWDED_M) ||
           simulation->world.time_s - mind->anchored_s > GIVING_UP_S;
}

static bool has_reached(const ThrongSimulation *simulation, int index, ThrongPoint from) {
    ThrongAgent *agent = &simulation->world.agents[index];
    const ThrongMind *mind = &simulation->minds[index];
    const ThrongWays *ways = throng_floor_of(simulation, index)->ways;
    switch (agent->goal) {
    case THRONG_GOAL_TARGET:
        return throng_target(&simulation->world, agent->target)->type != THRONG_TARGET_GATE &&
               (agent->arrived || throng_ways_reaches(ways, agent->target, from, mind->before));
    case THRONG_GOAL_POINT:
        return mind->line == THRONG_LINE_NONE &&
               (mind->detour != THRONG_NONE ? is_through_detour : is_at_waypoint)(simulation, index);
    case THRONG_GOAL_FLOW:
        return mind->bearing.gone_m >= mind->bearing.goal_m;
    default:
        return false;
    }
}

/* Once they are back on the mesh, their wait is over. */
static void step_clear(const ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    if (mind->target.triangle < 0)
        return;
    double share = STEP_CLEAR_M_S * simulation->world.step_s / throng_distance(agent->at, mind->target.at);
    agent->velocity = throng_scale(throng_direction(throng_subtract(mind->target.at, agent->at)), STEP_CLEAR_M_S);
    mind->before = agent->at = share < 1 ? throng_between(agent->at, mind->target.at, share) : mind->target.at;
    if (share < 1)
        return;
    agent->triangle = mind->target.triangle;
    if (mind->phase == THRONG_PHASE_TRAPPED) {
        mind->phase = THRONG_PHASE_WAITING;
        mind->until_s = 0;
    }
}

/* For a model that does not keep to the mesh: the nearest point of it. */
static ThrongSpot shadow(const ThrongSimulation *simulation, int index) {
    const ThrongMesh *mesh = throng_floor_of(simulation, index)->mesh;
    ThrongPoint at = simulation->world.agents[index].at;
    ThrongSpot spot = throng_mesh_slide(mesh, throng_spot_of(simulation, index), at);
    bool is_beside =
        spot.triangle >= 0 && throng_distance(spot.at, at) <= 1.5 * simulation->world.settings.ways.clearance_m;
    return is_beside ? spot : throng_mesh_nearest(mesh, at, NULL);
}

static void follow(const ThrongSimulation *simulation, int index) {
    ThrongAgent *agent = &simulation->world.agents[index];
    ThrongMind *mind = &simulation->minds[index];
    ThrongPoint from = mind->before;
    if (!simulation->model->walks_on_mesh) {
        if (mind->phase == THRONG_PHASE_PASSING)
            return;
        ThrongSpot spot = shadow(simulation, index);
        mind->before = spot.at;
        agent->triangle = spot.triangle;
    } else if (agent->triangle == THRONG_NONE) {
        step_clear(simulation, index);
        return;
    } else {
        mind->before = agent->at;
    }
    mind->reached = has_reached(simulation, index, from);
    ThrongPoint gone = throng_subtract(agent->at, mind->anchor);
    if (mind->phase == THRONG_PHASE_WALKING && throng_dot(gone, gone) > HEADWAY_M * HEADWAY_M) {
        mind->anchor = agent->at;
        mind->anchored_s = simulation->world.time_s;
    }
    if (throng_dot(agent->velocity, agent->wish) > TURNING_M_S)
        agent->facing = throng_direction(agent->velocity);
    else if (agent->speed > 0)
        agent->facing = agent->wish;
}

static void follow_block(void *shared, int block) {
    const ThrongSimulation *simulation = shared;
    for (int i = block * BLOCK; i < MIN((block + 1) * BLOCK, simulation->world.present_count); i++)
        follow(simulation, throng_next_present(simulation, i));
}

void throng_steering_follow(ThrongSimulation *simulation) {
    throng_for_each(simulation->world.threads, (simulation->world.present_count + BLOCK - 1) / BLOCK, follow_block,
                    simulation);
}
