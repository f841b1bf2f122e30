/* What the parts of the engine share. Nothing outside src/sim includes this. */
#pragma once

#include "sim/patch.h"
#include "sim/recorder.h"
#include "sim/room.h"
#include "sim/routing/guidance.h"
#include "sim/routing/ways.h"
#include "sim/simulation.h"

typedef enum {
    THRONG_PHASE_WAITING, /* until `until_s`: for the alarm, their delay, or at a waypoint */
    THRONG_PHASE_READY,   /* for their turn to leave */
    THRONG_PHASE_WALKING,
    THRONG_PHASE_STAYING,
    THRONG_PHASE_TRAPPED,
    THRONG_PHASE_VISITING,
} ThrongPhase;

/* A corner to be rounded on a circle. The radius is positive if it is to their right. */
typedef struct {
    ThrongPoint at;
    double radius_m;
    const ThrongCorner *corner; /* NULL at the end of the way */
} ThrongBend;

/* What the engine knows of an agent beyond what the model needs. */
typedef struct {
    ThrongPhase phase;
    int waypoint;             /* the next */
    bool followed, evacuates; /* done with their flow; past caring for flow and waypoints */
    bool switched;            /* exits */
    bool reached;             /* their goal, in this step */
    float pace_m_s, lane;     /* the lane is how wide they take the next corner */
    ThrongPoint before;       /* where they were a step ago; on the mesh, or the nearest point of it */
    ThrongPoint looked_from;
    float stride_m; /* they look again once they are this far from there */
    float way_m;    /* to their goal, as of then */
    ThrongBend next, last;
    double until_s, heeds_s; /* the second is when they react to the alarm */
    ThrongSpot target;       /* their waypoint; or, if they are off the mesh, the way back on */
    ThrongBearing bearing;
    ThrongPoint anchor; /* where they last made headway, and when */
    double anchored_s;
} ThrongMind;

/* The walking members of a group. */
typedef struct {
    ThrongPoint places; /* summed, as are the paces */
    double paces_m_s;
    int count;
} ThrongParty;

struct ThrongSimulation {
    ThrongWorld world;
    const ThrongSimModel *model;
    void *state;
    ThrongMind *minds;
    ThrongOutcome outcome;
    ThrongError failure; /* its status is 0 while all is well */
    double end_s;
    int trial, next_visitor;

    ThrongShape *walkable;
    ThrongMesh *bare;   /* the floor with nothing in the way; made at the first change */
    GPtrArray *blocked; /* of ThrongShape */
    bool *doors_shut, *exits_shut;
    guint next_event;
    double alarm_s; /* of the first; NaN if there is none */
    double haste;   /* the last alarm's speed factor */

    ThrongStandingArea *sources;
    int *arrivals, arrived; /* the agents in order of time, and how many of them have been due */
    GArray *queue;          /* of int: those who are due and have found no room */
    ThrongRoom room;

    ThrongGuidance *courses;
    ThrongParty *parties; /* at their leaders' indices; NULL if there are no groups */
    ThrongRecorder *recorder;
    int steps_a_frame;
    GArray *departed; /* of int: those who have left since the last frame */
};

static inline ThrongTrip *throng_trip_of(const ThrongSimulation *simulation, int agent) {
    return &g_array_index(simulation->outcome.trips, ThrongTrip, agent);
}

static inline const ThrongFloorPlan *throng_floor_of(const ThrongSimulation *simulation, int agent) {
    return &simulation->world.floors[simulation->world.agents[agent].mask];
}

static inline ThrongSpot throng_spot_of(const ThrongSimulation *simulation, int agent) {
    return (ThrongSpot){simulation->minds[agent].before, simulation->world.agents[agent].triangle};
}

/* Whether this step is one of those, about that far apart, in which slow matters are looked at. */
static inline bool throng_every(const ThrongWorld *world, double interval_s) {
    return world->step % MAX((int)(interval_s / world->step_s + 0.5), 1) == 0;
}

/* check.c: what is wrong with the floor, and with anyone's way over it. */
bool throng_check_floor(const ThrongSimulation *simulation, ThrongError *error);
bool throng_check_ways(const ThrongSimulation *simulation, ThrongError *error);

/* arrivals.c */
void throng_arrivals_order(ThrongSimulation *simulation);
/* Lets in those who are due and find room. */
void throng_arrivals_admit(ThrongSimulation *simulation);
bool throng_arrivals_enter(ThrongSimulation *simulation, int index, ThrongSpot spot);

/* events.c */
/* The time of the first event to come that has one of the types, given as bits; NaN if there is none. */
double throng_events_next(const ThrongSimulation *simulation, unsigned types);
void throng_events_play(ThrongSimulation *simulation);

/* goals.c: what each person does next. */
void throng_goals_begin(ThrongSimulation *simulation, int index);
/* Takes up the goal that is next for them, or the present one afresh. */
void throng_goals_pursue(ThrongSimulation *simulation, int index);
void throng_goals_set_off(ThrongSimulation *simulation, int index);
/* Moves everyone on whose wait is over or who has reached their goal, and takes out those who have left. */
void throng_goals_review(ThrongSimulation *simulation);
/* The length of their way to the exit; infinite if it is shut, barred to them or out of reach. */
double throng_goals_way_m(const ThrongSimulation *simulation, int index, int exit);

/* steering.c: gives everyone their wish before a step, and sees where they got to after it. */
void throng_steering_wish(ThrongSimulation *simulation);
void throng_steering_follow(ThrongSimulation *simulation);

/* leaving.c: door subscription and staggered leaving. */
void throng_leaving_review(ThrongSimulation *simulation);

/* stalls.c: brings the outcome's stalls up to date, and returns how many people are in one. */
int throng_stalls_review(ThrongSimulation *simulation);
