/* A trial's folder, written as it happens. docs/study-folder.md describes it. Rows wait in memory until the flush,
 * which hands them to the system whole, so that a killed program leaves no half line. */
#pragma once

#include "core/error.h"
#include "core/staging.h"

#define THRONG_DRAFT_FILE "note.txt"

/* Angles are in degrees. */
typedef struct {
    double time_s;
    ThrongPoint at;
    double heading;
    ThrongPoint3 head;
    double yaw, pitch, roll;
} ThrongPoseSample;

typedef struct {
    const char *participant, *name, *crowd, *device;
    int number, seed, participant_id;
    bool training;
    double origin_unix_s, step_s;
} ThrongTrialHeading;

typedef struct ThrongTrialLog ThrongTrialLog;

/* Makes the folder of the next attempt at that trial, in the study's. */
ThrongTrialLog *throng_trial_log_open(const char *study, const ThrongTrialHeading *heading, ThrongError *error);
const char *throng_trial_log_folder(const ThrongTrialLog *log);
void throng_trial_log_pose(ThrongTrialLog *log, const ThrongPoseSample *pose);
/* `name` and `detail` may be NULL. */
void throng_trial_log_event(ThrongTrialLog *log, double time_s, const char *type, const char *name, const char *detail);
/* Keeps a note that is still being typed in the trial's THRONG_DRAFT_FILE. NULL or "" removes it. */
bool throng_trial_log_draft(const ThrongTrialLog *log, const char *text, ThrongError *error);
void throng_trial_log_place(ThrongTrialLog *log, int id, int frame, ThrongPoint3 at);
/* With `to_disc`, it also waits until they would outlast a power cut. After a failure nothing more is written. */
bool throng_trial_log_flush(ThrongTrialLog *log, bool to_disc, ThrongError *error);
void throng_trial_log_close(ThrongTrialLog *log);

typedef enum {
    THRONG_PROGRESS_UNTRIED,
    THRONG_PROGRESS_TRIED, /* and interrupted, or to be repeated */
    THRONG_PROGRESS_FINISHED,
} ThrongTrialProgress;

/* Of the best attempt in the study's folder. Only the heading's participant, number and name count. */
ThrongTrialProgress throng_trial_log_progress(const char *study, const ThrongTrialHeading *heading);
