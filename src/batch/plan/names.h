/* What the files' names and places tell: the clock, the camera, and the scene beside them. */
#pragma once

#include "batch/plan/recording.h"

/* Gives a stamp to each recording that has none and whose name holds one. */
void throng_names_stamp(GPtrArray *recordings);
/* Gives each a camera, unless it has one. Call it once the stamps' days and months are settled. */
void throng_names_cameras(GPtrArray *recordings);
/* Looks for each kind that a recording lacks, from the video's folder up to `top`. */
void throng_names_setup_files(GPtrArray *recordings, const char *top);
