/* One step of ORCA for a run of the sorted bodies. Each reads the others as they were before the step. */
#pragma once

#include "sim/orca/bodies.h"

void throng_orca_move(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers, int first,
                      int end);
