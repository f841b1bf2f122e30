#include "vr/passages.h"

#include "sim/distribution.h"

/* A shut gate stops the participant this far before it, and serves them from this far. */
static const double GATE_CLEARANCE_M = 0.2, AT_GATE_M = 0.7;

enum {
    GATE_STREAM = -1 /* of random numbers; agents have those from 0 on */
};

/* Whether the point is straight before or behind the target's line, between two distances beyond it. */
static bool is_within(const ThrongTarget *target, ThrongPoint at, double near_m, double far_m) {
    double share = throng_segment_share(target->from, target->to, at), beyond_m = throng_target_beyond_m(target, at);
    return share > 0 && share < 1 && beyond_m > near_m && beyond_m <= far_m;
}

ThrongGateWait throng_gate_wait_new(int seed) {
    return (ThrongGateWait){.target = THRONG_NONE, .random = throng_random_new((uint64_t)seed, (uint64_t)GATE_STREAM)};
}

static int gate_at(const ThrongWorld *world, ThrongPoint at) {
    for (int i = 0; i < (int)world->targets->len; i++) {
        const ThrongTarget *target = throng_target(world, i);
        if (target->type == THRONG_TARGET_GATE && target->is_open && is_within(target, at, -AT_GATE_M, 0))
            return i;
    }
    return THRONG_NONE;
}

bool throng_gate_wait_review(ThrongGateWait *wait, const ThrongWorld *world, ThrongPoint at, double time_s) {
    int target = gate_at(world, at);
    bool was_open = wait->is_open;
    if (target != THRONG_NONE && target != wait->target) {
        const ThrongServiceGate *gate =
            &g_array_index(world->scenario->gates, ThrongServiceGate, throng_target(world, target)->index);
        wait->served_s = time_s + throng_distribution_draw(&gate->service_s, &wait->random);
    }
    wait->is_open = target != THRONG_NONE && target == wait->target && time_s >= wait->served_s;
    wait->target = target;
    return wait->is_open != was_open;
}

ThrongWall throng_passage_line(const ThrongTarget *target, double beyond_m) {
    ThrongPoint by = throng_scale(target->forwards, beyond_m), from = throng_add(target->from, by),
                to = throng_add(target->to, by);
    return throng_cross(throng_subtract(to, from), target->forwards) < 0 ? (ThrongWall){from, to}
                                                                         : (ThrongWall){to, from};
}

/* One can always get off a stair, even against an escalator. */
bool throng_passage_leads_on(const ThrongTarget *target) {
    return target->type == THRONG_TARGET_OFF_STAIR || (target->type == THRONG_TARGET_ONTO_STAIR && target->is_open);
}

bool throng_passage_barrier(const ThrongWorld *world, const ThrongGateWait *wait, int target, ThrongWall *barrier) {
    const ThrongTarget *own = throng_target(world, target);
    bool is_gate = own->type == THRONG_TARGET_GATE;
    if (is_gate ? wait->is_open && wait->target == target
                : own->type == THRONG_TARGET_EXIT || throng_passage_leads_on(own))
        return false;
    *barrier = throng_passage_line(own, is_gate ? -GATE_CLEARANCE_M : 0);
    return true;
}

const ThrongTarget *throng_passage_crossed(const ThrongWorld *world, ThrongPoint at) {
    for (int i = 0; i < (int)world->targets->len; i++)
        if (throng_passage_leads_on(throng_target(world, i)) &&
            is_within(throng_target(world, i), at, 0, THRONG_APRON_M))
            return throng_target(world, i);
    return NULL;
}
