/* Targets: the places that people make for by the shortest way. They are the exits, and the passages that lead on to
 * another part of the floor: each end of each stair and each side of each gate, once for each direction. */
#pragma once

#include "core/scenario.h"
#include "sim/settings.h"

/* The walking speed for which stairs' speeds are given, and at which a wait is set against a detour. */
#define THRONG_USUAL_M_S 1.34

typedef enum {
    THRONG_TARGET_EXIT,
    THRONG_TARGET_ONTO_STAIR,
    THRONG_TARGET_OFF_STAIR,
    THRONG_TARGET_GATE,
} ThrongTargetType;

typedef struct {
    ThrongTargetType type;
    int index; /* of the exit, stair or gate */
    ThrongPoints polygon;
    /* The line that people cross, and their direction, of length 1. An exit has them only if it is metered. */
    ThrongPoint from, to, forwards;
    double per_s;    /* the most people a second that it lets through */
    bool is_metered; /* the engine holds people to that; otherwise it is only what they expect */
    bool is_open;

    /* Of a passage. */
    int twin;           /* the target that leads back */
    ThrongPoint shift;  /* what passing adds to a person's place on the sheet */
    ThrongStairWay way; /* on a stair */
    double slowness;    /* of the walk to it: 1, or more on a stair */
} ThrongTarget;

/* An array of ThrongTarget, with the exits first and in their order. `openings` are those of the `walkable` area. */
GArray *throng_targets_new(const ThrongScenario *scenario, const ThrongSimSettings *settings,
                           const ThrongShape *walkable, const GArray *openings);
/* Whether people of that kind, which may be NULL, can pass it or leave by it now. */
bool throng_target_admits(const ThrongScenario *scenario, const ThrongTarget *target, const ThrongKind *kind);
/* Opens or closes the targets of the event's exit, stair or gate. Those who are on a stair can still get off it. */
void throng_targets_switch(const ThrongScenario *scenario, GArray *targets, const ThrongEvent *event);

/* The point that far beyond the middle of its line, before any shift. Negative distances lie before it. */
static inline ThrongPoint throng_target_point(const ThrongTarget *target, double beyond_m) {
    return throng_add(throng_between(target->from, target->to, 0.5), throng_scale(target->forwards, beyond_m));
}

/* How far beyond its line a point lies. */
static inline double throng_target_beyond_m(const ThrongTarget *target, ThrongPoint at) {
    return throng_dot(throng_subtract(at, target->from), target->forwards);
}

/* The rectangle as wide as its line, between two distances beyond it. The caller clears it. */
ThrongPoints throng_target_strip(const ThrongTarget *target, double near_m, double far_m);
