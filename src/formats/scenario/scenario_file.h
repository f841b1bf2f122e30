/* A scenario as JSON, as data/schemas/scenario.schema.json describes it. */
#pragma once

#include "core/files/output.h"
#include "core/scenario.h"

enum {
    THRONG_SCENARIO_VERSION = 1
};

/* Refuses what is wrong in itself, such as an unknown key or name. throng_sim_open finds what cannot be run. */
ThrongScenario *throng_scenario_read(const char *path, ThrongError *error);
/* The same for one that is about to be given a floor, and need have none. */
ThrongScenario *throng_scenario_read_for_plan(const char *path, ThrongError *error);
/* A new reference. */
json_t *throng_scenario_json(const ThrongScenario *scenario);
/* `output` is a single file. */
bool throng_scenario_write(const ThrongScenario *scenario, const ThrongOutput *output, ThrongError *error);
