/* How a simulation went. At all times, due = left + inside + waiting. */
#pragma once

#include <glib.h>

#include "core/geometry.h"

typedef enum {
    THRONG_END_NOT_YET,
    THRONG_END_EMPTIED, /* everyone who was to leave, and could walk, has left */
    THRONG_END_TIME_UP,
    THRONG_END_STALLED, /* people were stuck when it ended, whether or not the time was up */
} ThrongEnd;

typedef struct {
    ThrongPoint at;
    double start_s, end_s; /* the end is NaN if it never cleared */
    int people;
    bool no_way; /* they have no way to an open exit */
} ThrongStall;

typedef struct {
    char *name;
    int people;
    double first_s, last_s; /* NaN if no one used it */
} ThrongExitUse;

#define THRONG_CONGESTION_CELL_M 2.0

/* A square of floor, and for how long several people queued on it at once. */
typedef struct {
    ThrongPoint at;
    double seconds;
} ThrongCongestion;

typedef struct {
    int id;
    int exit;                            /* -1: they have not left, or left at a waypoint */
    int kind, group;                     /* 0: none */
    double speed_m_s;                    /* their own desired speed */
    double due_s;                        /* when they were to appear */
    double entered_s, started_s, left_s; /* NaN if they have not */
    double queued_s;                     /* the time for which they were held to well under their own speed */
} ThrongTrip;

/* What the measures need to know of the model. Both are 0 for one whose people can stand anywhere. */
typedef struct {
    double most_per_m2;
    double pressure_noise_per_s2; /* the crowd pressure that its steps can cause by chance, in an even flow */
} ThrongModelLimits;

/* Owns everything that it points to. */
typedef struct {
    const char *model;
    int seed;
    ThrongEnd end;
    double end_s;
    double alarm_s;      /* 0 if there was none */
    double evacuation_s; /* from the alarm until the last person left; NaN unless it emptied */
    int due, left, inside, waiting;
    int fallen, staying;                 /* among those inside */
    int in_refuges;                      /* among those who left */
    double queued_mean_s, queued_most_s; /* over those who came in */
    int not_yet_due;                     /* their time lay past the end */
    ThrongModelLimits limits;
    int64_t agent_steps;
    double step_cpu_s;  /* of the model's steps alone */
    GArray *exits;      /* of ThrongExitUse, as in the scenario */
    GArray *passages;   /* of ThrongExitUse: the stairs, then the gates */
    GArray *congestion; /* of ThrongCongestion */
    GArray *stalls;     /* of ThrongStall */
    GArray *trips;      /* of ThrongTrip, for every person, in the order of the world's agents */
} ThrongOutcome;

/* The word for it in files. */
const char *throng_end_name(ThrongEnd end);
/* Counts someone who passed at that time. */
void throng_use_add(ThrongExitUse *use, double time_s);
void throng_outcome_clear(ThrongOutcome *outcome);
