/* One step of ORCA for a run of the sorted bodies. Each reads the others as they were before the step. */
#pragma once

#include "sim/orca/bodies.h"

/* What the model keeps for each agent. */
typedef struct {
    float range_m; /* adjusted, step by step, to hold the usual number of neighbours */
    float patience_s, stuck_s, headway_m;
    float edging;   /* 0 to 1: how far they have turned their shoulders to those who come the other way */
    float thinness; /* 0 to 1 */
    float lane_m;   /* how far to their left the line lies that they have chosen */
    float sway;     /* of variance 1 */
} ThrongOrcaWalker;

void throng_orca_move(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers, int first,
                      int end);
