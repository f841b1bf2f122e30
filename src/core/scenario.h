/* A scenario: a place, and who comes there when, wanting to go where. In metres, and in seconds from its start.
 *
 * Everyone is counted once: the crowds, the sources' arrivals, and the single people who name no source. A single
 * person who names one is one of its arrivals, known more exactly. Exits, sources and flows are referred to by
 * index; kinds by number, from 1, so that 0 is "any". If the site has levels, every place is on their sheet. */
#pragma once

#include <glib.h>

#include "core/levels.h"
#include "core/site.h"
#include "core/staging.h"

enum {
    THRONG_NONE = -1
};

enum {
    THRONG_MOST_TABLE_ROWS = 20
};

/* A distribution, cut off at `least` and `most` where those are above 0. It is normal or log-normal if it has a mean,
 * follows the table if that has rows, and is even otherwise. */
typedef struct {
    double mean, sd, least, most;
    bool is_lognormal;
    int rows;
    struct {
        float value, share; /* that share of people have at most that value */
    } table[THRONG_MOST_TABLE_ROWS];
} ThrongDistribution;

/* The speeds that people would choose with no one in their way, and the times before they move. One that is all zero
 * leaves the choice to the next in line: a person, their crowd, their kind, their flow, the scenario. */
typedef ThrongDistribution ThrongSpeeds;
typedef ThrongDistribution ThrongDelays;

/* A kind of people, such as the elderly. */
typedef struct {
    char *name;
    double share; /* of those who are given no kind; what the shares leave over are of none */
    ThrongSpeeds speeds;
    ThrongDelays delays;
    double size;           /* of the body, as a multiple of the model's */
    GArray *doors, *exits; /* of int: those that they do not use */
    bool avoids_stairs;    /* and escalators; they alone use the refuges */
} ThrongKind;

/* A line across a doorway, which can be shut, or barred to a kind of people. */
typedef struct {
    char *name;
    ThrongPoint from, to;
} ThrongDoor;

/* A ticket gate, a turnstile or a counter: a line that people pass one at a time, after queuing in single file. */
typedef struct {
    char *name;
    char *group; /* of gates that serve alike, so that a waypoint can name them all; or NULL */
    ThrongPoint from, to;
    ThrongDistribution service_s; /* from one person to the next, while there is a queue */
    bool is_one_way;              /* only from its left to its right, looking from `from` to `to` */
    double queue_m;               /* the longest that the single file grows */
} ThrongServiceGate;

typedef enum {
    THRONG_EVENT_ALARM,    /* those who are there from the start wait for the first of these */
    THRONG_EVENT_CLOSE,    /* a door, an exit, a stair or a gate */
    THRONG_EVENT_OPEN,     /* likewise */
    THRONG_EVENT_CASUALTY, /* whoever is nearest to `at` falls, and lies in the way */
    THRONG_EVENT_OBSTACLE, /* `polygon` can no longer be walked on */
    THRONG_EVENT_CUE,      /* light or sound, which moves no one */
    THRONG_EVENT_TYPES,
} ThrongEventType;

typedef struct {
    ThrongEventType type;
    double time_s;
    char *name;                  /* or NULL */
    int trial;                   /* THRONG_NONE: in every trial */
    int door, exit, stair, gate; /* one of them, to close or open */
    ThrongPoint at;
    ThrongPoints polygon;
    double speed_factor; /* from an alarm on, desired speeds are this multiple of people's own */
} ThrongEvent;

/* A place to pass or to wait at, or else a gate to be served at. */
typedef struct {
    ThrongPoint at;
    double wait_s;
    int gate;         /* by number, from 1; 0 for a place */
    bool takes_group; /* any gate of that one's group will do */
} ThrongWaypoint;

/* With neither an exit nor a flow, people stay at their last waypoint or where they are, unless they choose an exit. */
typedef struct {
    int exit, flow;
    double share;
    double laps; /* of a closed flow, before they make for the exit, or the nearest; 0 is for ever, or 1 with an exit */
    GArray *via; /* of ThrongWaypoint, or NULL */
    bool chooses_exit;
} ThrongRoute;

typedef struct {
    double start_s, end_s;
    int count;
} ThrongArrivals;

typedef struct {
    char *name;
    ThrongPoints polygon;
    GArray *arrivals; /* of ThrongArrivals, in order */
    GArray *routes;   /* of ThrongRoute; with none, people take the nearest exit */
    int kind;
} ThrongSource;

/* People who are there at the start, anywhere in the walkable part of the polygon. */
typedef struct {
    ThrongPoints polygon;
    int count;
    ThrongSpeeds speeds;
    GArray *routes;
    int kind;
    ThrongDelays delays;
    bool faces;
    ThrongPoint facing; /* if `faces`: what they look at until they move */
} ThrongCrowd;

typedef struct {
    int id;
    ThrongPoint at;
    double start_s;
    double speed_m_s; /* 0: drawn */
    int source, exit;
    int group;   /* those with the same number keep together; 0 is none */
    GArray *via; /* of ThrongWaypoint, or NULL */
    bool stays;  /* without an exit: whether they stay at the last waypoint, or leave there. With no
                  * waypoint either, those who do not stay take the nearest exit. */
    int kind;
} ThrongPerson;

/* An observed flow, which a route may follow. */
typedef struct {
    char *name;
    ThrongPoints path;
    bool closed;
    double width_m, share, people_per_s, observed_speed_m_s;
    ThrongSpeeds speeds;
    double spiral; /* 0 to 1: how far across a closed flow its inner edge draws people, half way through their laps */
} ThrongGuide;

/* Where a scenario came from. The phrases are static or interned. */
typedef struct {
    char *input;
    double start_s, end_s;                 /* on the run's clock */
    const char *demand, *walkable, *speed; /* how each was found */
    const char *scale;
    bool scale_estimated;
    double scale_uncertainty;
    GPtrArray *notes; /* of sentences for the user */
    char *failed_fit; /* how its calibration missed the observation, as a sentence; NULL if it did not */
} ThrongOrigin;

/* Owns everything that it points to. */
typedef struct {
    ThrongSite site;
    double duration_s;
    ThrongSpeeds speeds;
    GArray *group_sizes; /* of doubles: the share of parties of each size, from 1; empty if unknown */
    GArray *exits;       /* of ThrongZone */
    GArray *refuges;     /* of int: the exits that are places of safety for those who cannot take stairs */
    GArray *sources, *crowds, *people, *guides;
    GArray *kinds, *doors, *gates;
    ThrongDelays delays; /* for those whose crowd and kind have none */
    GArray *events;      /* in order of time */
    GPtrArray *trials;   /* of names */
    GPtrArray *settings; /* of "name=value": the model and its parameters, where they are not the defaults */
    ThrongOrigin origin;
    ThrongStaging staging;
} ThrongScenario;

ThrongScenario *throng_scenario_new(void);
void throng_scenario_free(ThrongScenario *scenario);

/* Both take over the polygon, give a name with a number, and return the index. */
int throng_scenario_add_exit(ThrongScenario *scenario, ThrongPoints polygon);
int throng_scenario_add_source(ThrongScenario *scenario, ThrongPoints polygon);
void throng_scenario_note(ThrongScenario *scenario, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Replaces an earlier value of the same setting. */
void throng_scenario_set(ThrongScenario *scenario, const char *name, const char *value);
/* The word for it in files. */
const char *throng_event_type_name(ThrongEventType type);
/* Whether a list of int, which may be NULL, holds the index. */
bool throng_indices_hold(const GArray *indices, int index);
int throng_source_people(const ThrongSource *source);
/* Everyone who is due. */
int throng_scenario_people(const ThrongScenario *scenario);

GArray *throng_routes_new(void);
/* Adds the route's share to that of the same route, if there is one. */
void throng_routes_add(GArray *routes, ThrongRoute route);
/* Makes the shares sum to 1, largest first, without those that would be below `least_share`. */
void throng_routes_settle(GArray *routes, double least_share);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongScenario, throng_scenario_free)
