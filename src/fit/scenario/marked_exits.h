/* The exits that the user marked in the scene, as exits of a scenario. */
#pragma once

#include "core/scenario.h"
#include "fit/scenario/doorways.h"

/* Where someone, or a flow, was last seen. */
typedef struct {
    ThrongPoint at, heading; /* the heading has length 1, or 0 */
    int *exit;               /* gets the index of the exit that they took, or THRONG_NONE */
} ThrongDeparture;

/* Makes them the first exits of the scenario, and returns them as an array of ThrongDoorway. People take the exit near
 * which they were last seen; or else one that lies ahead, if no one was seen near it, since it may be out of view. */
GArray *throng_marked_exits_add(ThrongScenario *scenario, const ThrongFloor *floor, const ThrongDeparture *departures,
                                int count);
/* When all exits are in: keeps their names apart, and notes those that the user did not mark. */
void throng_marked_exits_settle(ThrongScenario *scenario);
