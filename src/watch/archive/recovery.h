/* Making a run from its write-ahead log (run_log.h). It has the counts, the field and the detections that the camera
 * measured live, and all that follows from those: tracks, flows, groups, zones, crossings and alerts. */
#pragma once

#include "pipeline/options.h"
#include "watch/archive/run_log.h"

typedef struct {
    char *camera, *name; /* of the camera's folder, and of the run's in it */
    ThrongRun *run;      /* NULL if the log holds too little for one */
} ThrongRecovered;

/* Reads up to the end or the first torn record. The caller clears `recovered`, whatever the outcome. */
bool throng_run_recover(const char *path, const ThrongOptions *options, ThrongRecovered *recovered, ThrongError *error);
void throng_recovered_clear(ThrongRecovered *recovered);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongRecovered, throng_recovered_clear)
