/* The crowd of a trial, step by step: simulated or replayed, with everyone's animation. The simulator keeps the floor
 * and plays the script either way. */
#pragma once

#include "core/limits.h"
#include "sim/animation.h"
#include "sim/simulation.h"

/* Everything that it points to outlives the crowd. */
typedef struct {
    ThrongSimSetup simulation;  /* the crowd adds the visitor */
    const ThrongTracks *replay; /* or NULL. With one, the scenario has no people of its own. */
    double replay_from_s;       /* the run's time at the trial's 0 s */
} ThrongCrowdSetup;

/* A place in the page's crowd, which one person has for as long as they are there. */
typedef struct {
    bool taken;
    int owner, seen_frame; /* an index into the agents or the tracks */
    ThrongLocomotion motion;
    ThrongAnimated figure;
} ThrongSlot;

typedef struct {
    ThrongCrowdSetup setup;
    ThrongSimulation *simulation;
    ThrongSweep sweep;
    int frame;
    bool over;  /* the scenario's time is up with this frame, and there is no other */
    int people; /* the most that can be there at once */
    GArray *slots;
    GArray *vacant;     /* of int: slots to use again */
    int *slot_of;       /* for each agent or track */
    int visitor;        /* the participant's agent */
    int participant_id; /* one that no one else has */
    guint next_event;
    ThrongStimulus stimulus;
    double alarm_s, started_s; /* when they may set off, and when the first did; the second is NaN until then */
} ThrongLiveCrowd;

/* Fails if the scenario cannot be run. There is no frame until the participant has joined. */
ThrongLiveCrowd *throng_crowd_open(const ThrongCrowdSetup *setup, ThrongError *error);
/* Makes frame 0. */
bool throng_crowd_join(ThrongLiveCrowd *crowd, ThrongPoint at, ThrongError *error);
/* Makes the next frame, given the participant's place and velocity in this one. */
bool throng_crowd_step(ThrongLiveCrowd *crowd, ThrongPoint at, ThrongPoint velocity, ThrongError *error);
void throng_crowd_close(ThrongLiveCrowd *crowd);

static inline const ThrongWorld *throng_crowd_world(const ThrongLiveCrowd *crowd) {
    return throng_sim_world(crowd->simulation);
}

/* The next event of the trial's script from `*next` on, if it is due by `time_s`; `*next` then moves past it. */
const ThrongEvent *throng_script_next(const ThrongSimSetup *setup, guint *next, double time_s);
