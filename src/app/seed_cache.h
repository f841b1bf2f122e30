/* Seeds of a sweep that were simulated ahead, by Slurm's tasks, and wait for the run that gathers them.
 *
 * They lie in RUN.slurm/KEY, where the key is a digest of all that they depend on: a seed of a scenario that has since
 * changed is never found. */
#pragma once

#include "pipeline/options.h"
#include "sim/outcome.h"
#include "throng/simulate.h"

/* RUN.slurm. The caller frees it, and the next. */
char *throng_seed_cache_home(const char *folder);
char *throng_seed_cache_path(const char *scenario, const char *folder, ThrongSimulateRequest request,
                             const ThrongOptions *options);

/* `name` is that of the seed's run folder, which is in the cache already. */
bool throng_seed_cache_put(const char *cache, const char *name, const ThrongOutcome *outcome, ThrongError *error);
bool throng_seed_cache_has(const char *cache, const char *name);
/* Moves the seed's run to `path`, and gives its outcome, without trips. False if the cache does not have it. */
bool throng_seed_cache_take(const char *cache, const char *name, const char *path, ThrongOutcome *outcome);
