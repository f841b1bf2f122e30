/* Simulating a scenario. The result is a run like that of footage, and throng/results.h reads it. */
#pragma once

#include "throng/analyze.h"
#include "throng/slurm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start from {0}. The model, the seed and every parameter are settings of the options, such as "simulation.model",
 * "simulation.seed" and "demand.scale", and overrule the scenario's own. */
typedef struct {
    const char *trial; /* NULL: the scenario's first, if it has any */
    int runs;          /* how many seeds, counting up; 0 is 1 */
    const char
        *plan; /* a WKT, GeoJSON or DXF file that replaces the floor; the options "unit" and "align" apply to it */
    const char *layers; /* those of a DXF plan that hold the walls, separated by commas */
} ThrongSimulateRequest;

/* Returns the run of the first seed, which the caller owns. Unless `folder` is NULL, it is also written there, whole or
 * not at all, with each further seed's run in a folder seed-N inside it. A stall is a result, not a failure. */
ThrongRun *throng_simulate(const char *scenario, const char *folder, ThrongSimulateRequest request,
                           const ThrongOptions *options, ThrongProgress progress, ThrongError *error);

/* The same on Slurm. The jobs' command must come to the next two calls, with the same arguments. The tasks leave their
 * seeds and logs in FOLDER.slurm. The gathering runs the first seed and any that is missing, and writes the folder. */
bool throng_sweep_submit(const char *scenario, const char *folder, ThrongSimulateRequest request,
                         const ThrongOptions *options, ThrongSlurm slurm, ThrongSlurmJobs *jobs, ThrongError *error);
bool throng_sweep_task(const char *scenario, const char *folder, ThrongSimulateRequest request,
                       const ThrongOptions *options, ThrongTask task, ThrongProgress progress, ThrongError *error);
ThrongRun *throng_sweep_gather(const char *scenario, const char *folder, ThrongSimulateRequest request,
                               const ThrongOptions *options, ThrongProgress progress, ThrongError *error);

/* Finds the mistakes in a scenario without running it. Returns NULL for one that cannot be run, and otherwise the
 * warnings that a run would give of it, a line each, which the caller frees. */
char *throng_check_scenario(const char *scenario, ThrongSimulateRequest request, const ThrongOptions *options,
                            ThrongError *error);

typedef struct {
    int seed;
    bool stalled;
    double evacuation_s;            /* from the alarm until the last person left; NaN unless the place emptied */
    int due, left, inside, waiting; /* at the end: the first is the sum of the others */
} ThrongSimulationResult;

typedef struct {
    const char *name; /* the run's */
    int people;
    double first_s, last_s;
} ThrongExitResult;

/* For each seed, from index 0. False past the last, and for a run that was not simulated. */
bool throng_run_simulation(const ThrongRun *run, int index, ThrongSimulationResult *result);
/* Of the first seed. */
bool throng_run_exit(const ThrongRun *run, int index, ThrongExitResult *exit);

#ifdef __cplusplus
}
#endif
