/* Drawing a scenario's people: who, when, where, how fast, with whom, and bound where. */
#pragma once

#include "core/limits.h"
#include "sim/patch.h"
#include "sim/world.h"

/* Fills the world's agents and plans, with `visitors` more at the end who are never due. The world has its floors;
 * `sources` has a patch for each source. */
bool throng_populate(ThrongWorld *world, const ThrongStandingArea *sources, int visitors, ThrongError *error);
