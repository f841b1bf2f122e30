/* A whole analysis of a file. */
#pragma once

#include "throng/options.h"
#include "throng/results.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* Called often, on the caller's thread. `done` runs from 0 to 1 over the whole job, or is NaN if the input's
     * length is unknown. Returning false abandons the job. May be NULL. */
    bool (*report)(const char *activity, double done, void *user);
    void *user;
    /* For throng_analyze and throng_simulate: a job that is abandoned still gives what it has done, if anything, as a
     * partial run. See throng_run_partial. */
    bool keeps_partial;
} ThrongProgress;

/* `input` is a video, a folder or pattern of frames, or a trajectory file. Unless `folder` is NULL, the run is also
 * written there, whole or not at all. The caller owns the run. */
ThrongRun *throng_analyze(const char *input, const char *folder, const ThrongOptions *options, ThrongProgress progress,
                          ThrongError *error);

#ifdef __cplusplus
}
#endif
