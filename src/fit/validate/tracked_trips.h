/* Whether a run's tracks can stand for its crowd, in a scenario and in a validation. */
#pragma once

#include "run/run.h"

/* They must hold nearly everyone, since whoever they miss is missing from the demand. A crowd that circles has no trips
 * from a source to an exit, however well it is tracked. */
bool throng_tracks_give_trips(const ThrongRun *run);
