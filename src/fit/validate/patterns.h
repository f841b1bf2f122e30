/* The traits of an excerpt that are more than a figure: maps, the fundamental diagram, speeds, and dominant flows. */
#pragma once

#include "fit/validate/trait.h"
#include "run/run.h"

enum {
    THRONG_QUANTILES = 20
};

void throng_patterns_add(const ThrongRun *excerpt, GArray *traits);
bool throng_patterns_add_flows(const ThrongRun *excerpt, GArray *traits, ThrongError *error);
