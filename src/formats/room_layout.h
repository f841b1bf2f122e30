/* What a scenario's floor implies for those who draw it in three dimensions: where walls stand, where the ways out
 * open, and where stairs rise. The VR page and the glTF export both build from it. Places are in the building's
 * coordinates, not the sheet's. */
#pragma once

#include "core/scenario.h"

#define THRONG_DOOR_HEIGHT_M 2.15
#define THRONG_CABINET_HEIGHT_M 1.05

/* A stretch of a floor's outline, with the floor on its left; or the line of a door or a gate. */
typedef struct {
    const char *name; /* of a door or a gate; the scenario's */
    ThrongPoint from, to;
} ThrongRoomEdge;

typedef enum {
    THRONG_EDGE_WALL,
    THRONG_EDGE_OPENING,    /* an exit leads through it */
    THRONG_EDGE_STAIR_WELL, /* a stair begins there */
    THRONG_EDGE_RISER,      /* the floor meets the stage */
    THRONG_EDGE_BACKDROP,   /* another side of the stage */
    THRONG_EDGE_DOOR,
    THRONG_EDGE_GATE,
    THRONG_EDGE_KINDS,
} ThrongRoomEdgeKind;

typedef struct {
    const char *name; /* the scenario's */
    ThrongPoints polygon;
    bool has_opening; /* false for one that lies against no wall, and for a refuge */
} ThrongRoomExit;

/* One level. A scenario without levels has one, with no name. */
typedef struct {
    const char *name;
    double z_m, height_m; /* of its floor, and of its ceiling above that; the second is 0 in the open air */
    ThrongShape *floor;
    GArray *rings; /* of ThrongPoints, as throng_shape_rings gives them */
    GArray
        *cabinets; /* copies of the rings of small holes that gates are fixed to, which are waist-high and no walls */
    GArray *edges[THRONG_EDGE_KINDS]; /* of ThrongRoomEdge */
    GArray *exits;                    /* of ThrongRoomExit */
} ThrongRoomStorey;

typedef struct {
    const ThrongStair *stair;
    ThrongPoint corners[4]; /* anticlockwise: the two at the bottom, and then those at the top */
    double bottom_m, top_m;
    double height_m; /* of its ceiling above the steps */
    int steps;       /* a ramp has many low ones */
} ThrongFlight;

typedef struct {
    ThrongRoomStorey *storeys; /* in the order of the levels */
    ThrongFlight *flights;     /* in the order of the stairs */
    int storey_count, flight_count;
} ThrongRoomLayout;

/* `floor` is on the sheet of the `levels`. Those and the scenario may be NULL, and outlive the layout. */
ThrongRoomLayout throng_room_layout(const ThrongShape *floor, const ThrongLevels *levels,
                                    const ThrongScenario *scenario);
void throng_room_layout_clear(ThrongRoomLayout *layout);

/* For pages: lists of rings, of {name, from, to}, and of {name, polygon, has_opening}. */
json_t *throng_room_rings_json(const GArray *rings);
json_t *throng_room_edges_json(const GArray *edges);
json_t *throng_room_exits_json(const ThrongRoomStorey *storey);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongRoomLayout, throng_room_layout_clear)
