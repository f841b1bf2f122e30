/* A scenario's "staging". */
#pragma once

#include "core/scenario.h"
#include "formats/json_read.h"

/* Fills in the scenario's staging. Its events are read already: a cue must name one. */
bool throng_staging_read(ThrongNode node, ThrongScenario *scenario);
