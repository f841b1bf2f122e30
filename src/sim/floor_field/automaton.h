/* The state of the floor-field automaton, which its parts share. */
#pragma once

#include "sim/floor_field/crowding.h"
#include "sim/floor_field/necks.h"
#include "sim/floor_field/trace.h"
#include "sim/world.h"

/* No one comes within this distance of a visitor. */
#define THRONG_VISITOR_M 0.38

enum {
    THRONG_PREFETCHED = 8 /* how many people ahead a pass over a large crowd asks for memory */
};

typedef struct {
    float *way_m; /* for each cell; NULL until it is first wanted */
    int serial;
} ThrongExitField;

/* One of the world's floors, in cells. */
typedef struct {
    ThrongLattice *lattice;   /* the site's own, if nothing is in the way */
    ThrongExitField *fields;  /* the static field of each exit */
    ThrongExitField *detours; /* the same with the crowd in the way */
} ThrongStorey;

typedef struct {
    int bid, bidders;      /* during a tick: the winning bid so far, and how many there are */
    float left_s;          /* when the last occupant set off */
    ThrongHeading heading; /* and which way they were bound */
} ThrongSeat;

/* A person holds the cell that they are stepping to, and glides there. */
typedef struct {
    int cell, came_from;
    ThrongPoint from, to;
    double start_s, ready_s;
    double advanced_s;        /* when they last got on, or had no wish to */
    float marked_m, marked_s; /* how far they had to go when they last came a metre nearer, and when that was */
    float drift_m;            /* how far steps along the grid have taken them to the left of their line */
    float bow_m;              /* how far they swing to the right, half way through the step */
    ThrongPoint trailing;     /* from their place on the step to where they are shown */
} ThrongCellWalker;

/* The way down a static field from someone's cell, kept while they wait there. */
typedef struct {
    int cell, field; /* the field's serial number; 0 for none */
    ThrongPoint heading;
    double steepness;
} ThrongWayDown;

/* A step that someone would take. */
typedef struct {
    int agent, step, cell;
    double lasts_s; /* at their own speed */
    double opens_s; /* the earliest time at which they can take it */
    double gain_m, aside_m;
    ThrongNeck *neck; /* or NULL */
} ThrongMove;

typedef struct {
    ThrongWorld *world;
    const ThrongFloorFieldSettings *settings;
    ThrongLattice *site; /* the whole walkable area, before any event or mask */
    ThrongNecks necks;
    ThrongStorey *storeys;
    int fields_made;
    /* For each cell. What is read of many cells or neighbours at a time has an array of its own, to fit the cache. */
    ThrongSeat *seats;
    int *occupants;     /* an agent who is here, or on their way here; or THRONG_NONE */
    float *room_around; /* the floor in the square in which fullness is measured */
    /* For each agent. */
    ThrongCellWalker *walkers;
    ThrongHeading *headings;
    ThrongPoint *shown;
    ThrongWayDown (*descents)[2]; /* without the crowd, and with it */
    ThrongTrace trace;
    ThrongCrowding crowding;
    double faded_s, next_count_s;
    double time_gap_s;     /* behind someone, in a whole cell */
    double start_s, end_s; /* of the present tick */
    uint64_t *ready;       /* a bit for each cell whose occupant has yet to decide */
    int *deciders;         /* those occupants, in the order of their cells */
    GArray *bids;          /* of ThrongMove */
    GArray *stuck;         /* of int: those who have lost patience in this tick */
} ThrongAutomaton;

/* What draws a person: a static field, or else a direction. With neither, they stand. */
typedef struct {
    const ThrongLattice *lattice;
    const float *field;
    ThrongPoint heading;
    double steepness; /* of the field */
    double fullness;  /* of the floor ahead */
} ThrongPull;

/* How long a cell that stands for `room` cells of floor stays empty behind someone. */
double throng_time_gap_s(const ThrongFloorFieldSettings *settings, double room);
ThrongPull throng_automaton_pull(ThrongAutomaton *automaton, int agent);
/* The ground that a step from their cell gains them. */
double throng_pull_gain(const ThrongPull *pull, int cell, int step);
ThrongMove throng_automaton_move(const ThrongAutomaton *automaton, int agent, const ThrongPull *pull, int step);
/* Draws one of the steps open to them. False if they stay. */
bool throng_automaton_choose(ThrongAutomaton *automaton, int agent, const ThrongPull *pull, ThrongMove *move);
/* The time for which they take up a neck. */
double throng_automaton_neck_s(const ThrongAutomaton *automaton, int agent, const ThrongNeck *neck);
/* When the next person may cross it. */
double throng_automaton_neck_opens_s(const ThrongAutomaton *automaton, int agent, const ThrongNeck *neck);
/* Whether someone is on the other diagonal of the same four cells. */
bool throng_automaton_cuts_across(const ThrongAutomaton *automaton, int cell, int step);
/* Whether it opens soon enough to start on. */
bool throng_automaton_is_near(const ThrongAutomaton *automaton, const ThrongMove *move);

/* For `room_around`. The caller frees it. */
float *throng_room_around(const ThrongLattice *lattice);
/* The share of the floor that people take up, in a square of five cells a side that reaches ahead from `cell`. */
double throng_automaton_fullness(const ThrongAutomaton *automaton, int cell, ThrongPoint heading);
/* The cost of the line from `cell` in the direction of `step`: of those on it, and of the trace of oncoming people. */
double throng_automaton_line_cost(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell, int step);
/* Whether the cell lies behind someone who goes the same way, with no free cell to either side. */
bool throng_automaton_is_last_gap(const ThrongAutomaton *automaton, const ThrongPull *pull, int cell);

/* They set off from their cell at that time. */
void throng_automaton_vacate(ThrongAutomaton *automaton, int agent, double time_s);
/* One parallel update, from `start_s` to `end_s`. */
void throng_automaton_tick(ThrongAutomaton *automaton);
/* Gives the agents their places and velocities at `end_s`. */
void throng_automaton_show(ThrongAutomaton *automaton);

/* The nearest cell, by links on `lattice` and among the first `most`, that is on the floor `wanted` and, if `vacant`,
 * has no one in it. `first_step` is the step that leads there. -1 if there is none. */
int throng_automaton_search(const ThrongAutomaton *automaton, const ThrongLattice *lattice, int from,
                            const ThrongLattice *wanted, bool vacant, int most, int *first_step);
