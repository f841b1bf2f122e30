/* overlay.mp4 of a simulation: the run from above, with each person coloured by their speed. */
#pragma once

#include "report/overlay.h"

bool throng_simulation_video_write(const ThrongRun *run, const ThrongOutput *output, ThrongOverlayProgress *progress,
                                   void *user, ThrongError *error);
