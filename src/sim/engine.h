/* What the parts of the engine share. Nothing outside src/sim includes this. */
#pragma once

#include "core/field.h"
#include "core/kernel.h"
#include "core/neighbours.h"
#include "sim/patch.h"
#include "sim/recorder.h"
#include "sim/room.h"
#include "sim/routing/forecast.h"
#include "sim/routing/guidance.h"
#include "sim/simulation.h"

typedef enum {
    THRONG_PHASE_WAITING, /* until `until_s`: for the alarm, their delay, or at a waypoint */
    THRONG_PHASE_READY,   /* for their turn to leave */
    THRONG_PHASE_WALKING,
    THRONG_PHASE_HELD,    /* at their target, since `until_s`, for their turn to pass it */
    THRONG_PHASE_PASSING, /* through a gate */
    THRONG_PHASE_STAYING,
    THRONG_PHASE_TRAPPED,
    THRONG_PHASE_VISITING,
} ThrongPhase;

/* What their course is for. */
typedef enum {
    THRONG_ERRAND_LEAVE,
    THRONG_ERRAND_GATE, /* their next waypoint is one */
    THRONG_ERRAND_ROOM, /* their next waypoint lies beyond a stair or a gate */
} ThrongErrand;

/* How they stand to the file at their gate. */
typedef enum {
    THRONG_LINE_NONE,
    THRONG_LINE_JOINING,
    THRONG_LINE_IN,
} ThrongLineState;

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
    ThrongErrand errand;
    int errand_room;         /* of the mesh */
    int destination, detour; /* as in their ThrongRoutePlan */
    ThrongLineState line;
    bool halts;                  /* in their place in it */
    int piece, changes_of_piece; /* of the sheet */
    bool wanted_on;              /* at the last sample of congestion, when they were at: */
    ThrongPoint sampled_at;
    bool reached;         /* their goal, in this step */
    float pace_m_s, lane; /* the lane is how wide they take the next corner */
    ThrongPoint before;   /* where they were a step ago; on the mesh, or the nearest point of it */
    ThrongPoint looked_from;
    float stride_m; /* they look again once they are this far from there */
    float way_m;    /* to their goal, as of then */
    ThrongBend next, last;
    double until_s, heeds_s; /* in a file, the first is when they joined it; the second, when they react to the alarm */
    ThrongSpot target;       /* the point that is their goal; or, if they are off the mesh, the way back on */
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

enum {
    THRONG_GATHERING_RINGS = 32
};

/* Those who wait at a target: held at its line, or in the file of a gate. */
typedef struct {
    GArray *people; /* of int, in order */
    double free_s;  /* when it will have let through those who have passed; at a gate, when the service ends */
    int places;     /* in a gate's file */
    /* Those who wait to join it, in rings round its end: as of the last step, with each ring including those within it,
     * and so far in this one. */
    int gathered[THRONG_GATHERING_RINGS], gathering[THRONG_GATHERING_RINGS];
    int nearest; /* of those */
    double nearest_m;
    bool is_serving;
} ThrongTurnstile;

/* Those on a stair or about to step onto it. */
typedef struct {
    int going[2]; /* indexed by ThrongStairWay */
} ThrongStairUsers;

typedef struct {
    ThrongGrid grid;
    int *queuing;
    float *congested_s;
} ThrongCongestionMeter;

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
    GArray *openings;   /* of ThrongWall */
    ThrongForecast *forecast;
    ThrongTurnstile *turnstiles; /* for each target */
    GPtrArray *stair_ends; /* for each piece, an array of int: the targets that lead off it; NULL without levels */
    ThrongStairUsers *stair_users; /* for each stair; NULL without levels */
    ThrongCongestionMeter congestion;
    ThrongNeighbours *onlookers; /* where those present stand; made when a review first needs it */
    bool *doors_shut;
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

/* The i-th of those present, in a pass over them all. A large crowd does not fit the cache, so it asks ahead. */
THRONG_INLINE int throng_next_present(const ThrongSimulation *simulation, int i) {
    enum {
        AHEAD = 16,
        LINE = 64
    };
    const ThrongWorld *world = &simulation->world;
    int later = world->present[MIN(i + AHEAD, world->present_count - 1)];
    for (size_t offset = 0; offset < sizeof(ThrongMind); offset += LINE)
        __builtin_prefetch((const char *)&simulation->minds[later] + offset);
    for (size_t offset = 0; offset < sizeof(ThrongAgent); offset += LINE)
        __builtin_prefetch((const char *)&world->agents[later] + offset);
    return world->present[i];
}

static inline int throng_steps_in(const ThrongWorld *world, double interval_s) {
    return MAX((int)(interval_s / world->step_s + 0.5), 1);
}

/* Whether this step is one of those, about that far apart, in which slow matters are looked at. */
static inline bool throng_every(const ThrongWorld *world, double interval_s) {
    return world->step % throng_steps_in(world, interval_s) == 0;
}

/* simulation.c: makes the floors, and all that rests on them, as the doors and obstacles now are. */
bool throng_sim_lay_floors(ThrongSimulation *simulation, ThrongError *error);

/* check.c: what is wrong with the floor, and with anyone's way over it. */
bool throng_check_floor(const ThrongSimulation *simulation, ThrongError *error);
bool throng_check_ways(ThrongSimulation *simulation, ThrongError *error);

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
void throng_goals_take_up(ThrongSimulation *simulation, int index, ThrongPhase phase, ThrongGoal goal);
void throng_goals_take_course(ThrongSimulation *simulation, int index, const ThrongRoutePlan *course);
/* Keeps their destination, if the way there by that target is still open. */
void throng_goals_head_for(ThrongSimulation *simulation, int index, int target);
/* They have passed their target, which is no exit. */
void throng_goals_go_on(ThrongSimulation *simulation, int index);
void throng_goals_leave(ThrongSimulation *simulation, int index, int exit);
/* Their route's exit, or else their leader's; THRONG_NONE if they choose. */
int throng_goals_given_exit(const ThrongSimulation *simulation, int index);

/* route_choice.c. A course's target is THRONG_NONE if there is none. `only_exit` may be THRONG_NONE. */
ThrongRoutePlan throng_route_shortest(ThrongSimulation *simulation, int index, int only_exit);
ThrongRoutePlan throng_route_present(const ThrongSimulation *simulation, int index);
/* One that is worth changing to. With `is_full`, a flag for each exit, it is for someone whose own exit is full. */
ThrongRoutePlan throng_route_better(ThrongSimulation *simulation, int index, int only_exit, const bool *is_full);
void throng_route_book(ThrongSimulation *simulation, int index, int people);

/* passing.c: exits, and the ends of stairs. */
void throng_passing_hold(ThrongSimulation *simulation, int index);
void throng_passing_review(ThrongSimulation *simulation);
/* Counts someone who takes a stair or a gate. */
void throng_passing_count(ThrongSimulation *simulation, const ThrongTarget *target);
/* The shifts with which they are seen from the other pieces of the sheet, across a stair's edge. Returns how many. */
int throng_passing_images(const ThrongSimulation *simulation, int index, ThrongPoint shifts[THRONG_MOST_IMAGES]);
void throng_passing_list_images(ThrongSimulation *simulation);

/* stair_lanes.c */
void throng_stair_lanes_count(ThrongSimulation *simulation);
/* The point to make for in order to keep right. False unless their stair is in use in both directions. */
bool throng_stair_lane(const ThrongSimulation *simulation, int index, ThrongPoint *aim);

/* gates.c */
bool throng_gate_serves(const ThrongScenario *scenario, int gate, const ThrongWaypoint *waypoint);
/* Finds how many people each file has room for. */
void throng_gates_measure(ThrongSimulation *simulation);
/* How far from the target the end of its file is; 0 if it has none. */
double throng_gates_line_m(const ThrongSimulation *simulation, int target);
void throng_gates_withdraw(ThrongSimulation *simulation, int index);
void throng_gates_review(ThrongSimulation *simulation);

/* congestion.c */
ThrongCongestionMeter throng_congestion_new(const ThrongShape *walkable);
void throng_congestion_clear(ThrongCongestionMeter *meter);
void throng_congestion_sample(ThrongSimulation *simulation);
/* An array of ThrongCongestion. */
GArray *throng_congestion_list(const ThrongCongestionMeter *meter);

/* steering.c: gives everyone their wish before a step, and sees where they got to after it. */
void throng_steering_wish(ThrongSimulation *simulation);
void throng_steering_follow(ThrongSimulation *simulation);
/* The speed at which they would walk where they are, on their own. */
double throng_steering_speed(const ThrongSimulation *simulation, int index);

/* leaving.c: door subscription, staggered leaving, and changes of route. */
/* The sum of 2 / r^2 over the people whom a ray towards `aim` hits. */
double throng_leaving_hindrance(ThrongSimulation *simulation, int index, ThrongPoint aim);
void throng_leaving_review(ThrongSimulation *simulation);

/* stalls.c: brings the outcome's stalls up to date, and returns how many people are in one. */
int throng_stalls_review(ThrongSimulation *simulation);
