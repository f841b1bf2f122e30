/* Cutting stretches into pieces, and writing each one's unit. */
#pragma once

#include "batch/plan/plan.h"

/* Adds the plan's units, and "pieces" to its outline. `stretches` are those of throng_stretches_find. */
void throng_pieces_cut(const GPtrArray *recordings, const GPtrArray *stretches, const ThrongBatchSettings *batch,
                       GTimeZone *zone, const ThrongOptions *options, ThrongBatchPlan *plan);
