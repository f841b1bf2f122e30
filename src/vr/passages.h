/* The participant at the simulator's passages: the ends of stairs, and the sides of gates. Places are on the sheet. */
#pragma once

#include "sim/routing/mesh.h"
#include "sim/world.h"

/* The participant's wait at a gate. Start from throng_gate_wait_new. */
typedef struct {
    int target;      /* the side of the gate at which they stand; or THRONG_NONE */
    double served_s; /* when it opens for them */
    bool is_open;
    ThrongRandom random;
} ThrongGateWait;

ThrongGateWait throng_gate_wait_new(int seed);
/* A gate opens once they have stood at it for a service time, and shuts behind them. Returns whether it has done
 * either. */
bool throng_gate_wait_review(ThrongGateWait *wait, const ThrongWorld *world, ThrongPoint at, double time_s);

/* The target's line, moved so far beyond it, with the side from which one comes on its left. */
ThrongWall throng_passage_line(const ThrongTarget *target, double beyond_m);
/* Whether the participant can step onto or off a stair there. */
bool throng_passage_leads_on(const ThrongTarget *target);
/* The line that stops the participant before that target, from one side only. False if there is none now. */
bool throng_passage_barrier(const ThrongWorld *world, const ThrongGateWait *wait, int target, ThrongWall *barrier);
/* The stair's end that someone at this place has just crossed, or NULL. */
const ThrongTarget *throng_passage_crossed(const ThrongWorld *world, ThrongPoint at);
