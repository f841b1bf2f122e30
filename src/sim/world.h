/* The state of a simulation, which the engine and its model share. The engine decides who is there and what they want;
 * the model moves them. */
#pragma once

#include "core/random.h"
#include "core/scenario.h"
#include "core/shape.h"
#include "sim/building/targets.h"
#include "sim/settings.h"

typedef enum {
    THRONG_AGENT_DUE, /* not yet on the floor: their time has not come, or there is no room */
    THRONG_AGENT_INSIDE,
    THRONG_AGENT_FALLEN, /* inside, but as an obstacle, and no longer among those present */
    THRONG_AGENT_LEFT,
} ThrongAgentState;

typedef enum {
    THRONG_GOAL_STAND,   /* waiting, staying, or with no way out */
    THRONG_GOAL_TARGET,  /* `target`, by the shortest way */
    THRONG_GOAL_POINT,   /* a waypoint, a door or a place in a queue; `wish` leads there */
    THRONG_GOAL_FLOW,    /* `wish` is the flow's tangent, with a term across it */
    THRONG_GOAL_STEERED, /* a visitor, who is moved from outside */
} ThrongGoal;

/* What a model needs to know of a person. It writes `at`, `velocity`, `triangle`, `arrived` and `random` only, and
 * `wish` if it finds a way of its own. */
typedef struct {
    ThrongPoint at, velocity;
    ThrongPoint wish; /* the direction in which they want to go, round walls; of length 1, or 0 if they stand */
    float speed;      /* at which they want to, now */
    float size;       /* of the body, as a multiple of the model's */
    ThrongRandom random;
    int id;
    int exit;     /* that they are bound for in the end; or THRONG_NONE */
    int target;   /* that they make for now; or THRONG_NONE */
    int mask;     /* an index into the world's `floors` */
    int triangle; /* of that floor's mesh; THRONG_NONE while the engine leads them off a new obstacle */
    ThrongAgentState state;
    ThrongGoal goal;
    bool arrived;       /* a model whose people cannot stand just anywhere sets it when one is at their target */
    bool rides;         /* an escalator, where people stand close and keep no time gap */
    ThrongPoint facing; /* of length 1; a slow drift does not turn them */
} ThrongAgent;

/* Who a person is and what they came for, as drawn from the scenario. */
typedef struct {
    double due_s, delay_s, speed_m_s;
    int source, crowd, person; /* the one that they were drawn from; the others are THRONG_NONE */
    int exit, flow;            /* THRONG_NONE: they choose an exit; they follow no flow */
    double laps;
    const GArray *via; /* of ThrongWaypoint, or NULL; the scenario's */
    bool stays;
    bool ends_at_waypoint; /* without an exit of their own, they leave at the last of `via` */
    int kind, group;
    int leader; /* the first agent of their group, or their own index */
} ThrongItinerary;

typedef struct ThrongMesh ThrongMesh;
typedef struct ThrongWays ThrongWays;

/* The floor as it is now, for the people of one mask: without obstacles, gates, shut doors, and doors barred to them.
 */
typedef struct {
    ThrongShape *shape;
    ThrongMesh *mesh; /* where their middles can be */
    ThrongWays *ways;
    struct ThrongPassageGraph *passages;
    int *loads;             /* for each bend of the ways: how many people are coming up to it */
    const ThrongKind *kind; /* whose mask it is; NULL for mask 0, which bars nothing */
} ThrongFloorPlan;

enum {
    THRONG_MOST_IMAGES = 2 /* of one agent */
};

/* Someone near a stair's end, as those on the other piece of the sheet see them. */
typedef struct {
    int agent;
    ThrongPoint shift;
} ThrongAgentImage;

typedef struct {
    const ThrongScenario *scenario;
    ThrongSimSettings settings;
    int threads;
    int64_t step; /* steps done */
    double time_s, step_s;
    ThrongAgent *agents;    /* everyone who is due; they keep their indices */
    ThrongItinerary *plans; /* one for each agent */
    int agent_count;
    int *present; /* the indices of those who are inside and on their feet, in order of entry */
    int present_count;
    GArray *targets; /* of ThrongTarget */
    GArray *images;  /* of ThrongAgentImage, for a model that walks on the mesh */
    ThrongFloorPlan *floors;
    int floor_count;
    ThrongRandom random; /* for work that is done in one order, on one thread */
} ThrongWorld;

static inline const ThrongTarget *throng_target(const ThrongWorld *world, int index) {
    return &g_array_index(world->targets, ThrongTarget, index);
}

/* NULL if the agent is of none. */
static inline const ThrongKind *throng_kind_of(const ThrongWorld *world, int agent) {
    int kind = world->plans[agent].kind;
    return kind ? &g_array_index(world->scenario->kinds, ThrongKind, kind - 1) : NULL;
}
