/* Counterflow on a stair. While people use it in both directions, each keeps to the right and leaves the others a share
 * of the width, from before they step onto it. Otherwise both crowds enter abreast and have to squeeze past each other.
 */
#include "sim/engine.h"

/* Those this near to a stair count as its users, and line up for it. */
static const double APPROACH_M = 3;
/* The least that either direction is left, and the distance from a body's middle to the side of its lane. */
static const double LANE_M = 0.6, SHOULDER_M = 0.25;
/* People make for their lane this far ahead of them, or this far onto the stair. */
static const double JOINING_M = 0.8, ENTERING_M = 0.2;

/* NULL unless they are on a stair or near one. */
static const ThrongTarget *stair_target(const ThrongSimulation *simulation, int index) {
    const ThrongMind *mind = &simulation->minds[index];
    int target_index = simulation->world.agents[index].target;
    if (target_index == THRONG_NONE || mind->detour != THRONG_NONE)
        return NULL;
    const ThrongTarget *target = throng_target(&simulation->world, target_index);
    bool is_near = target->type == THRONG_TARGET_ONTO_STAIR && mind->way_m < APPROACH_M;
    return is_near || target->type == THRONG_TARGET_OFF_STAIR ? target : NULL;
}

void throng_stair_lanes_count(ThrongSimulation *simulation) {
    const ThrongWorld *world = &simulation->world;
    memset(simulation->stair_users, 0, world->scenario->site.levels->stairs->len * sizeof(ThrongStairUsers));
    for (int i = 0; i < world->present_count; i++) {
        const ThrongTarget *target = stair_target(simulation, world->present[i]);
        if (target)
            simulation->stair_users[target->index].going[target->way]++;
    }
}

/* The stair's edge at one end, from left to right for someone who walks along `axis`. */
static ThrongWall edge_across(const ThrongStairEnd *end, ThrongPoint axis) {
    bool is_rightwards = throng_cross(axis, throng_subtract(end->to, end->from)) < 0;
    return is_rightwards ? (ThrongWall){end->from, end->to} : (ThrongWall){end->to, end->from};
}

bool throng_stair_lane(const ThrongSimulation *simulation, int index, ThrongPoint *aim) {
    const ThrongTarget *target = stair_target(simulation, index);
    if (!target)
        return false;
    const int *going = simulation->stair_users[target->index].going;
    int others = going[THRONG_UP - target->way];
    if (!others)
        return false;
    const ThrongLevels *levels = simulation->world.scenario->site.levels;
    const ThrongStair *stair = throng_stair_of(levels, target->index);
    const ThrongStairEnd *start = &stair->ends[THRONG_UP - target->way], *finish = &stair->ends[target->way];
    ThrongPoint offset = throng_piece_of(levels, simulation->minds[index].piece)->offset;
    ThrongPoint at = throng_subtract(simulation->minds[index].before, offset);
    ThrongPoint from = throng_between(start->from, start->to, 0.5), to = throng_between(finish->from, finish->to, 0.5);
    double length_m = throng_distance(from, to);
    double along = target->type == THRONG_TARGET_ONTO_STAIR ? ENTERING_M / length_m
                                                            : throng_segment_share(from, to, at) + JOINING_M / length_m;
    if (along >= 1)
        return false;

    ThrongWall first = edge_across(start, throng_subtract(to, from));
    ThrongWall last = edge_across(finish, throng_subtract(to, from));
    ThrongPoint left = throng_between(first.from, last.from, along), right = throng_between(first.to, last.to, along);
    double width_m = throng_distance(left, right), least_m = fmin(LANE_M, width_m / 2);
    double theirs_m = CLAMP(width_m * others / (others + going[target->way]), least_m, width_m - least_m);
    double across_m = fmax(throng_segment_share(left, right, at) * width_m, theirs_m + SHOULDER_M);
    *aim = throng_add(throng_between(left, right, fmin(across_m, width_m - SHOULDER_M) / width_m), offset);
    return true;
}
