/* Footage with several views: a camera that tours or is turned, and a recorder's split screen. Each further view has
 * its own background and scale, so it is analysed by itself, into a run folder views/N inside the footage's own. */
#pragma once

#include "pipeline/analyze_video.h"

/* `run` is that of the whole footage, and its warnings then name the views. For a split screen, its counts become the
 * sum of theirs. It does nothing for input with one view, or without a run folder. */
bool throng_analyze_views(ThrongAnalysisJob *job, ThrongRun *run);
