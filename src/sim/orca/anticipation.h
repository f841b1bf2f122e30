/* Anticipation, which sorts opposing streams into lanes (after Xu, Chraibi and Seyfried, 2021).
 *
 * A walker looks some metres ahead, much further than collision avoidance does, and weighs a few parallel lines beside
 * their own. Oncoming people on a line count against it, and people who go the walker's way count for it. */
#pragma once

#include "sim/orca/bodies.h"

/* Sets `lane_m` for those in the slots from `first` up to `end` whose turn it is; to 0 if no one is oncoming. */
void throng_anticipation_choose(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers,
                                int first, int end);
