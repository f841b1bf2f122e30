/* Signs that imported tracks hold a stray row or a placeholder, which would cost much time or spoil every mean. */
#pragma once

#include "run/run.h"

/* Looks at the run's trajectories. Warns of a long time with no one there, and fails past the limits. */
bool throng_tracks_vet(const char *path, ThrongRun *run, ThrongError *error);
