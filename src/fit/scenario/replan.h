/* The same people on another floor: what they want and how they behave stay, and the ways that they took go. */
#pragma once

#include "core/scenario.h"
#include "formats/scene/plan_file.h"

/* Adds to `notes` a sentence on everyone and everything that had to move. An error's message is to follow the plan's
 * name, and the scenario is then only fit to be freed. */
bool throng_scenario_replan(ThrongScenario *scenario, const ThrongPlan *plan, GPtrArray *notes, ThrongError *error);
