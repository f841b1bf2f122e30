/* The tracks of a run that is made from its log. The log has no pictures, so people are followed by motion alone. */
#pragma once

#include "tracking/tracker.h"
#include "watch/archive/run_log.h"

/* Reads the log from its start. The run has its camera and its counts by now. */
bool throng_recover_tracks(FILE *log, ThrongRun *run, ThrongTrackerSettings settings, ThrongError *error);
