/* floor.jpg: the footage's empty scene as if seen from above, which a VR trial lays on its floor. */
#pragma once

#include "core/files/output.h"
#include "run/run.h"

/* It covers the grid of the run's field. A run without footage or without a scale has none. */
bool throng_floor_picture_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);
/* Has a new scenario, made from the run in `folder`, refer to that run's picture, if it has one. */
void throng_floor_picture_stage(const ThrongRun *run, const char *folder, ThrongStaging *staging);
