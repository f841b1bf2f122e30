/* Trials in virtual reality: participants stand in a scenario's crowd, in a browser, and are recorded. */
#pragma once

#include "throng/options.h"
#include "throng/serve.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    THRONG_VR_WAITING, /* the page shows the trial, and the participant has yet to begin */
    THRONG_VR_STARTED,
    THRONG_VR_ENDED,
    THRONG_VR_DONE, /* the participant has no trial left */
} ThrongVrPhase;

/* The strings last as long as the call. */
typedef struct {
    ThrongVrPhase phase;
    const char *participant;
    /* The rest is NULL or 0 where the phase has none. */
    const char *trial;
    int number, count;  /* the trial's place in the participant's order, from 1, and how many they have */
    const char *folder; /* of the recording */
    const char *reason; /* why it ended: "exit", "targets", "time", "stopped" or "interrupted" */
    const char *exit;
    double time_s;
    double origin_unix_s; /* the wall clock at the trial's 0 s, for other recorders */
} ThrongVrNews;

/* Start from {0}: whatever is left out comes from the study file, or else from the folder, or has its default. */
typedef struct {
    const char *study;       /* a study file */
    const char *participant; /* serve only this one; they are added if the study is open */
    const char *trials;      /* the order for participants who are yet to be added, such as "training,baseline" */
    const char *replay;      /* a run folder, whose people replace the simulated crowd */
    const char *talk;        /* a sound file */
    /* May be NULL. It is called on the caller's thread, and holds up the trial while it runs. */
    void (*news)(const ThrongVrNews *news, void *user);
    /* May be NULL. Before serving, it is given a sentence for each thing in the scenario that looks like a slip. */
    void (*warn)(const char *sentence, void *user);
    void *user;
} ThrongVrRequest;

/* Serves the study in `folder`, which it begins or takes up at the next unfinished trial, until it is stopped. The
 * simulator's settings are those of the options, and "simulation.seed" is the first trial's. No option makes it replace
 * a recording. A failed write ends it. */
bool throng_vr(const char *scenario, const char *folder, ThrongVrRequest request, const ThrongServeSettings *serve,
               const ThrongOptions *options, ThrongError *error);

#ifdef __cplusplus
}
#endif
