/* All that a study is made of, read and checked: its scenario, training scene, plan, replay and talk. */
#pragma once

#include "pipeline/options.h"
#include "throng/vr.h"
#include "vr/progress.h"
#include "vr/trial.h"

#define THRONG_TALK_PATH "talk"
#define THRONG_FLOOR_PATH "floor.jpg"

/* Owns everything that it points to, but the paths. */
typedef struct {
    const char *path, *folder;
    ThrongScenario *scenario, *training;
    ThrongScenario unpeopled; /* the scenario's floor and script, for a replay; it borrows them */
    ThrongSimSettings settings;
    int threads;
    ThrongStudyProgress *progress;
    ThrongStudyPlan *plan;
    int enrolled; /* how many participants it came with; newcomers are stored only once they begin */
    int only;     /* the one participant to serve, or THRONG_NONE */
    ThrongRun *replay;
    char *replayed_trial; /* the script that it was simulated with, or NULL */
    double replay_from_s;
    GBytes *talk, *floor_picture; /* or NULL */
} ThrongProgramme;

/* Finds whatever would stop a trial from starting, and writes nothing. The caller clears it whatever happens. */
bool throng_programme_open(ThrongProgramme *programme, const char *scenario, const char *folder,
                           ThrongVrRequest request, const ThrongOptions *options, ThrongError *error);
/* Whose turn it is; THRONG_NONE if the study is complete. An open study gains a participant instead. */
bool throng_programme_call(ThrongProgramme *programme, int *participant, ThrongError *error);
/* Whether throng_programme_call would name someone other than those who have finished. */
bool throng_programme_has_next(const ThrongProgramme *programme);
ThrongLiveTrial *throng_programme_trial(const ThrongProgramme *programme, int participant, int trial,
                                        ThrongError *error);
void throng_programme_clear(ThrongProgramme *programme);
