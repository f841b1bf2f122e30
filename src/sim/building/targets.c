#include "sim/building/targets.h"

#include "sim/building/exit_doors.h"
#include "sim/distribution.h"

/* A stair is changed for the level, or the level for the stair, this far past the edge. */
static const double PAST_EDGE_M = 0.05;
static const double BEFORE_GATE_M = 0.7;

static void clear_target(void *target) {
    throng_points_clear(&((ThrongTarget *)target)->polygon);
}

ThrongPoints throng_target_strip(const ThrongTarget *target, double near_m, double far_m) {
    ThrongPoint corners[4];
    throng_stair_strip(&(ThrongStairEnd){.from = target->from, .to = target->to, .inwards = target->forwards}, near_m,
                       far_m, corners);
    return throng_points_copy(corners, 4);
}

static bool is_ever_open(const ThrongScenario *scenario, const ThrongTarget *target) {
    if (target->type == THRONG_TARGET_GATE) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, target->index);
        return !gate->is_one_way || throng_cross(throng_subtract(gate->to, gate->from), target->forwards) < 0;
    }
    const ThrongLevels *levels = scenario->site.levels;
    return target->type == THRONG_TARGET_EXIT || !levels || throng_stair_of(levels, target->index)->allows[target->way];
}

static void add_stair_end(GArray *targets, const ThrongLevels *levels, int index, ThrongStairWay side) {
    const ThrongStair *stair = throng_stair_of(levels, index);
    const ThrongStairEnd *end = &stair->ends[side];
    ThrongPoint offsets[] = {throng_piece_of(levels, end->level)->offset,
                             throng_piece_of(levels, (int)levels->levels->len + index)->offset};
    for (int leaves = 0, first = (int)targets->len; leaves < 2; leaves++) {
        ThrongStairWay way = leaves ? side : THRONG_UP - side;
        ThrongTarget target = {
            .type = leaves ? THRONG_TARGET_OFF_STAIR : THRONG_TARGET_ONTO_STAIR,
            .index = index,
            .from = throng_add(end->from, offsets[leaves]),
            .to = throng_add(end->to, offsets[leaves]),
            .forwards = throng_scale(end->inwards, leaves ? -1 : 1),
            .per_s = leaves ? INFINITY : stair->flow_per_m_s[way] * throng_stair_width_m(stair),
            .is_metered = !leaves,
            .twin = first + 1 - leaves,
            .shift = throng_subtract(offsets[1 - leaves], offsets[leaves]),
            .way = way,
            .slowness = leaves ? THRONG_USUAL_M_S / stair->speed_m_s[way] : 1,
        };
        target.polygon = throng_target_strip(&target, PAST_EDGE_M, THRONG_APRON_M);
        g_array_append_val(targets, target);
    }
}

static void add_gate(GArray *targets, const ThrongServiceGate *gate, int index) {
    ThrongPoint along = throng_direction(throng_subtract(gate->to, gate->from)), right = {along.y, -along.x};
    for (int back = 0, first = (int)targets->len; back < 2; back++) {
        ThrongTarget target = {.type = THRONG_TARGET_GATE,
                               .index = index,
                               .from = gate->from,
                               .to = gate->to,
                               .forwards = throng_scale(right, back ? -1 : 1),
                               .per_s = 1 / throng_distribution_middle(&gate->service_s),
                               .twin = first + 1 - back,
                               .slowness = 1};
        target.polygon = throng_target_strip(&target, -BEFORE_GATE_M, -PAST_EDGE_M);
        g_array_append_val(targets, target);
    }
}

GArray *throng_targets_new(const ThrongScenario *scenario, const ThrongSimSettings *settings,
                           const ThrongShape *walkable, const GArray *openings) {
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(ThrongTarget));
    g_array_set_clear_func(targets, clear_target);
    throng_exit_doors_add(targets, scenario, settings, walkable, openings);
    const ThrongLevels *levels = scenario->site.levels;
    for (int i = 0; levels && i < 2 * (int)levels->stairs->len; i++)
        add_stair_end(targets, levels, i / 2, i % 2);
    for (int i = 0; i < (int)scenario->gates->len; i++)
        add_gate(targets, &g_array_index(scenario->gates, ThrongServiceGate, i), i);
    for (guint i = 0; i < targets->len; i++) {
        ThrongTarget *target = &g_array_index(targets, ThrongTarget, i);
        target->is_open = is_ever_open(scenario, target);
    }
    return targets;
}

bool throng_target_admits(const ThrongScenario *scenario, const ThrongTarget *target, const ThrongKind *kind) {
    bool avoids_stairs = kind && kind->avoids_stairs;
    if (target->type == THRONG_TARGET_EXIT)
        return target->is_open && !(kind && throng_indices_hold(kind->exits, target->index)) &&
               (avoids_stairs || !throng_indices_hold(scenario->refuges, target->index));
    return target->is_open && !(avoids_stairs && target->type == THRONG_TARGET_ONTO_STAIR &&
                                throng_stair_of(scenario->site.levels, target->index)->type != THRONG_STAIR_RAMP);
}

void throng_targets_switch(const ThrongScenario *scenario, GArray *targets, const ThrongEvent *event) {
    const int named[] = {[THRONG_TARGET_EXIT] = event->exit,
                         [THRONG_TARGET_ONTO_STAIR] = event->stair,
                         [THRONG_TARGET_OFF_STAIR] = THRONG_NONE,
                         [THRONG_TARGET_GATE] = event->gate};
    for (guint i = 0; i < targets->len; i++) {
        ThrongTarget *target = &g_array_index(targets, ThrongTarget, i);
        if (target->index == named[target->type])
            target->is_open = event->type == THRONG_EVENT_OPEN && is_ever_open(scenario, target);
    }
}
