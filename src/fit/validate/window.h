/* The window: the area and period that runs share, and the lines, zones and doorways at which all are measured. */
#pragma once

#include "measure/coverage.h"
#include "run/run.h"

/* A run as one side of a comparison. Times are on the window's clock, which is the first subject's. */
typedef struct {
    const ThrongRun *run;
    const char *name;
    double shift_s;      /* what to add to the run's own times */
    double demand_end_s; /* its scenario knows of no one who comes later; else infinite */
    bool emptied;        /* a simulation that everyone left, and which is thus known after its end too */
    bool stalled;
    int seed;      /* of a simulation; else 0 */
    json_t *exits; /* a simulation's, with their names and people, as in run.json; or NULL */
} ThrongSubject;

typedef struct {
    ThrongPeriod period; /* the most that is wanted */
    double gate_m;       /* tracks that begin or end within a circle this wide share a doorway */
    bool same_place;     /* false where the floor plans may differ: each run then keeps its own walls and extent */
} ThrongWindowRules;

/* Owns everything but the reference, which outlives it. */
typedef struct {
    const ThrongSubject *reference;
    ThrongWindowRules rules;
    ThrongPeriod period;
    ThrongGrid grid;
    bool *in_view;   /* for each cell */
    bool partial;    /* people may be outside the cells in view */
    bool by_tracks;  /* every run has tracks of most of its people; otherwise only their fields are compared */
    ThrongSite site; /* the reference's; if it has no line, with one across each of its larger flows */
    bool lines_drawn;
    double period_share, people_share; /* of the reference's, that the others cover */
    GArray *sources, *exits;           /* of ThrongPoint; see throng_trips_find_gates */
    GPtrArray *exit_names;             /* if the runs that gave the gates are all simulated; else NULL */
} ThrongWindow;

/* The first of the subjects is the reference. Fails if another shares too little of its period or its place. */
ThrongWindow *throng_window_new(const ThrongSubject *subjects, int count, ThrongWindowRules rules, ThrongError *error);
void throng_window_free(ThrongWindow *window);
bool throng_window_sees(const ThrongWindow *window, ThrongPoint at);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongWindow, throng_window_free)
