/* Shortest ways over a mesh. A taut way bends only at corners that jut into the floor, so the search (A*) runs over
 * those, joined where the mesh shows a clear line; what it finds is straight already. For each target the search is run
 * once to the end, and serves everyone. */
#pragma once

#include "sim/routing/visibility.h"

typedef struct {
    ThrongSpot spot;
    ThrongPoint outwards, sides[2]; /* of length 1: away from the wall, and along it both ways */
    ThrongPoint walls[2];           /* like the sides, but of the first walls that are longer than a bevel */
    double room_m;                  /* half the way to the wall opposite */
    int bend;                       /* corners that lie close together, as those of a bevel do, have the same */
} ThrongCorner;

/* The first straight part of a way. */
typedef struct {
    const ThrongCorner *corner; /* NULL if it leads to the end */
    ThrongPoint to;
    double length_m; /* of the whole way, with the toll for crevices; infinite if there is none */
} ThrongLeg;

typedef struct ThrongWays ThrongWays;

/* The mesh outlives the result, which any number of threads may ask once it has its targets. */
ThrongWays *throng_ways_new(const ThrongShape *floor, const ThrongMesh *mesh, double clearance_m);
/* Targets are numbered from 0 as they are added. */
void throng_ways_add_target(ThrongWays *ways, ThrongPoints polygon);
void throng_ways_free(ThrongWays *ways);

/* The part of the polygon that is on the mesh. If it only hugs a wall, the mesh beside it. May be empty. */
ThrongShape *throng_ways_reachable(const ThrongMesh *mesh, ThrongPoints polygon, double clearance_m);
/* Corners' `bend`s are less than this. */
int throng_ways_bends(const ThrongWays *ways);
int throng_ways_corner_index(const ThrongWays *ways, const ThrongCorner *corner);
/* No way to the target is shorter. */
double throng_ways_nearest_m(const ThrongWays *ways, ThrongPoint from, int target);
bool throng_ways_has_target(const ThrongWays *ways, int target);
/* Whether a step ends in the target, or passes through it. */
bool throng_ways_reaches(const ThrongWays *ways, int target, ThrongPoint from, ThrongPoint to);
ThrongLeg throng_ways_to_target(const ThrongWays *ways, ThrongSpot from, int target);
/* The same, for several targets from one place. `seen` starts as {0}, and keeps what was found out about the place. */
ThrongLeg throng_ways_to_another(const ThrongWays *ways, ThrongSpot from, int target, ThrongInSight *seen);
/* The same for someone who was making for the corner `last`, which may be NULL. Among many corners it looks only at
 * that one and those that follow it, for as long as any of them will do. */
ThrongLeg throng_ways_onwards(const ThrongWays *ways, ThrongSpot from, int target, const ThrongCorner *last);
ThrongLeg throng_ways_to_spot(const ThrongWays *ways, ThrongSpot from, ThrongSpot to);
