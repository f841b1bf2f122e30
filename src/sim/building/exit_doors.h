/* A door limits the flow wherever its exit is drawn.
 *
 * People leave as soon as they touch their exit. One that is drawn on its door, or just before it, would take them off
 * the floor before they had to get through, so it is moved to beyond the door. Where the floor ends at the door, as
 * when an exit is drawn against a wall, the exit is metered instead: it passes what a door of its width does. */
#pragma once

#include "sim/building/targets.h"

/* Appends a ThrongTarget for each of the scenario's exits. */
void throng_exit_doors_add(GArray *targets, const ThrongScenario *scenario, const ThrongSimSettings *settings,
                           const ThrongShape *walkable, const GArray *openings);
