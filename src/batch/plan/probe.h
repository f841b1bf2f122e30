/* Looking into each file of a batch before the work is planned. */
#pragma once

#include "batch/plan/recording.h"
#include "core/json.h"
#include "throng/analyze.h"

/* Gives each recording its digests and facts, or its problem. `known` is an object of the facts of videos that were
 * opened before, by their identity, and gains the rest, even if the call fails. */
bool throng_probe_videos(GPtrArray *recordings, json_t *known, int processes, ThrongProgress progress,
                         ThrongError *error);
/* Gives each its `setup`, or a problem if its setup files cannot be read. */
void throng_probe_setup_files(GPtrArray *recordings, const ThrongOptions *options);
