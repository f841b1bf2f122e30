/* A better estimate of the camera, once people have been tracked.
 *
 * Their speeds over whole seconds tell how depth is foreshortened, since people walk about as fast in any direction. */
#pragma once

#include "pipeline/stage.h"

/* If the run's camera is an estimate and it has tracks, estimates it again and moves all that is in metres onto the new
 * ground. */
bool throng_rescale(const ThrongContext *context, ThrongRun *run, ThrongError *error);
