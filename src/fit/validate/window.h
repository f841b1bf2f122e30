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

    /* The rest is known only of a run folder of Throng's simulator, and is otherwise 0. Times are the run's own. */
    int seed;
    double alarm_s;
    double evacuation_s; /* from the alarm until the last person left, or until the end if the place never emptied */
    int stranded;        /* people who were to leave, and had not at the end */
    int staying;         /* people who fell, or were never to leave */
    double stall_s;      /* the start of the first stall that never cleared */
    ThrongPoint stall_at;
    json_t *exits, *layout; /* as in run.json */
    GHashTable *departures; /* from the id of each person who left to the name of their exit, which is "" for none */
} ThrongSubject;

/* A place at which tracks begin or end. */
typedef struct {
    ThrongPoint at; /* NaN for a named exit whose place was not recorded */
    char *name;
} ThrongEndpoint;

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
    bool levels_moved; /* the two sides lay their levels out differently, so that a point of one is not that of the
                          other */
    double period_share, people_share; /* of the reference's, that the others cover */
    /* throng_trips_find_gates fills the rest. */
    GArray *sources, *exits; /* of ThrongEndpoint */
    bool own_exits;          /* the exits are those of the simulations' scenarios, and not found from the tracks */
    double finished_share;   /* of the people; travel times and shares are of as many, the first to get out */
} ThrongWindow;

/* The first of the subjects is the reference. Fails if another shares too little of its period or its place. */
ThrongWindow *throng_window_new(const ThrongSubject *subjects, int count, ThrongWindowRules rules, ThrongError *error);
void throng_window_free(ThrongWindow *window);
bool throng_window_sees(const ThrongWindow *window, ThrongPoint at);
/* Whether the reference's footage showed nothing at that time after the window's start. */
bool throng_window_is_blind(const ThrongWindow *window, double time_s);

/* -1 before the field's period, and the number of its slices after it. */
int throng_field_slice_holding(const ThrongField *field, double time_s);
/* False outside the field's period too. */
bool throng_field_observed_at(const ThrongField *field, double time_s);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongWindow, throng_window_free)
