/* The same people on another floor: what they want and how they behave stay, and the ways that they took go. */
#pragma once

#include "core/scenario.h"
#include "formats/scene/plan_file.h"

/* Gives the scenario the floor of the plan at `path`, if that is not NULL, and adds to `notes` a sentence for each
 * thing that had to move. People who have no floor where they were put are an error, after which the scenario is only
 * fit to be freed. */
bool throng_scenario_take_plan(ThrongScenario *scenario, const char *path, ThrongPlanChoices choices, GPtrArray *notes,
                               ThrongError *error);
