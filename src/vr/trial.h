/* One trial in real time: the crowd, the participant, the script and the recording, on one clock. It is told the time,
 * and speaks to the page through a link. */
#pragma once

#include "formats/scenario/trial_log.h"
#include "vr/crowd.h"
#include "vr/participant.h"

typedef struct {
    void (*json)(json_t *message, void *user); /* takes the reference */
    void (*frame)(const GByteArray *frame, void *user);
    void *user;
} ThrongPageLink;

/* Everything that it points to outlives the trial. */
typedef struct {
    ThrongCrowdSetup crowd;
    ThrongTrialHeading heading; /* its participant, name, number and whether it is training; the trial adds the rest */
    int count;                  /* of the participant's trials */
    ThrongPoints targets;
    double walk_m_s, run_m_s;
    const char *talk_url, *floor_url; /* or NULL */
    const char *follows; /* before a participant's first trial, the id of the one who finished before them; or NULL */
} ThrongTrialSetup;

typedef struct {
    ThrongTrialSetup setup;
    ThrongPageLink link;
    ThrongLiveCrowd *crowd;
    ThrongVisitor visitor;
    double start_heading_deg;
    /* The floor, as of the crowd's frame. */
    guint next_change;
    bool *doors_shut, *exits_shut;
    GPtrArray *obstacles; /* of the scenario's ThrongPoints */

    ThrongTrialLog *log; /* NULL until it begins */
    guint next_event;
    const ThrongEvent *onset;
    bool posed, crowd_started, lagging;
    int placed;                /* frames of the participant's path that are written */
    int targets_reached;       /* in training */
    int correction;            /* the serial of the last */
    const char *reason, *exit; /* why it ended, and where; NULL until then */
    double end_s;
} ThrongLiveTrial;

/* Fails if the scenario cannot be run, or has no place for the participant. */
ThrongLiveTrial *throng_trial_open(const ThrongTrialSetup *setup, ThrongError *error);
/* Shows the page the room and the crowd at 0 s. */
void throng_trial_show(ThrongLiveTrial *trial, ThrongPageLink link);
/* Starts the recording, in a new folder of the `study`. */
bool throng_trial_begin(ThrongLiveTrial *trial, const char *study, const char *device, double origin_unix_s,
                        ThrongError *error);
/* Brings the crowd and the script up to `time_s`, or some way there, and writes what has happened. */
bool throng_trial_advance(ThrongLiveTrial *trial, double time_s, ThrongError *error);
/* `correction` is the last that the page has obeyed. A pose that is no later than the one before is left out. */
void throng_trial_pose(ThrongLiveTrial *trial, const ThrongPoseSample *pose, int correction);
/* Does nothing if it has ended. `reason` is static. */
void throng_trial_end(ThrongLiveTrial *trial, double time_s, const char *reason);
/* Whether it ended without giving what the study is after: it was stopped, or left before its onset. */
bool throng_trial_may_repeat(const ThrongLiveTrial *trial);
void throng_trial_close(ThrongLiveTrial *trial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongLiveTrial, throng_trial_close)
