/* A scenario's people, drawn as our own simulator draws them, in the form that other simulators take. */
#pragma once

#include "formats/simulators/export.h"
#include "sim/simulation.h"

/* Adds to `notes` what had to move and what is left out. The caller clears `roster`,
 * whatever the outcome. An error's message is to follow the scenario's name. */
bool throng_roster_draw(const ThrongSimSetup *setup, ThrongExportSettings settings, ThrongRoster *roster,
                        GPtrArray *notes, ThrongError *error);
void throng_roster_move(ThrongRoster *roster, ThrongPoint by);
