/* Reading a run folder back. */
#pragma once

#include "run/run.h"

/* What others build on: the input, the source of the scale, skipped stages, warnings, site, trajectories, field, the
 * flows' paths and figures, and the groups' members. */
ThrongRun *throng_run_read(const char *folder, ThrongError *error);
