/* What each person is seen to do. Locomotion gives a place and a velocity; this gives a state and a smooth heading.
 *
 * Speed chooses between shuffling, walking and running. Someone at rest whose facing jumps by over 45° turns on the
 * spot. Otherwise they follow the script after a delay of their own: they applaud, or start in fright and look about.
 */
#pragma once

#include "core/random.h"
#include "core/staging.h"

/* In the order of STATES in web/vr/protocol.ts. */
typedef enum {
    THRONG_ANIMATION_IDLE,
    THRONG_ANIMATION_APPLAUD,
    THRONG_ANIMATION_STARTLED,
    THRONG_ANIMATION_SHUFFLE,
    THRONG_ANIMATION_WALK,
    THRONG_ANIMATION_RUN,
    THRONG_ANIMATION_TURN,
    THRONG_ANIMATION_FALLEN,
} ThrongAnimation;

/* A person, as the simulator or a replay has them. */
typedef struct {
    int id;
    ThrongPoint at, velocity, facing;
    bool fallen;
    bool under_way; /* they have set off, as against standing or being pushed */
} ThrongLocomotion;

/* The latest cue to which the crowd reacts. */
typedef struct {
    ThrongReaction reaction;
    double time_s;
    double duration_s; /* NaN: as long as people usually do */
} ThrongStimulus;

typedef struct {
    ThrongAnimation state;
    double heading; /* radians, anticlockwise from +x */
    double speed_m_s;
    /* Their own: how soon and how long they react, 0 to 1, and where they look in alarm, until when. */
    double promptness, persistence, glance, glance_until_s;
    ThrongRandom random;
} ThrongAnimated;

ThrongAnimated throng_figure_new(const ThrongLocomotion *motion, int seed);
/* Brings it to `time_s`, which is `step_s` on. */
void throng_figure_animate(ThrongAnimated *figure, const ThrongLocomotion *motion, ThrongStimulus stimulus,
                           double time_s, double step_s);
