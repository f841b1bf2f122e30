/* The velocity nearest to a wish that lies in a disc and in a set of half-planes, by incremental linear programming.
 * The plane that is broken worst is taken next, so that only the few that matter are ever looked at singly. */
#pragma once

#include <stdbool.h>

#include "core/lanes.h"

enum {
    THRONG_PLANE_ROWS = 6,
    THRONG_MOST_PLANES = THRONG_PLANE_ROWS * THRONG_LANES
};

typedef struct {
    float x, y;
} ThrongVelocity;

/* A velocity v is allowed if v.x * x + v.y * y <= limit for each. A normal has length 1, unless its limit is infinite.
 */
typedef struct {
    ThrongLanes x[THRONG_PLANE_ROWS], y[THRONG_PLANE_ROWS], limit[THRONG_PLANE_ROWS];
    int rows;
    float speed; /* the disc's radius */
} ThrongPlanes;

typedef struct {
    float x, y, limit;
} ThrongHalfPlane;

#define THRONG_PLANE_SLACK 1e-4F

/* The number of the plane that the velocity breaks worst, or -1. Positive floats sort as their bits do, so each excess
 * carries its plane's number in its lowest bits. */
THRONG_INLINE int throng_planes_worst(const ThrongPlanes *planes, ThrongVelocity velocity) {
    const int number_bits = 63;
    int worst[THRONG_LANES] = {0}, most = 0;
    for (int row = 0; row < planes->rows; row++) {
        ThrongLanes excess = planes->x[row] * velocity.x + planes->y[row] * velocity.y - planes->limit[row];
        ThrongWholeLanes marked =
            ((ThrongWholeLanes)excess & ~number_bits) | (THRONG_LANE_NUMBERS + row * THRONG_LANES);
        marked &= excess > THRONG_PLANE_SLACK;
#pragma GCC unroll 1
        for (int k = 0; k < THRONG_LANES; k++)
            worst[k] = marked[k] > worst[k] ? marked[k] : worst[k];
    }
#pragma GCC unroll 1
    for (int k = 0; k < THRONG_LANES; k++)
        most = worst[k] > most ? worst[k] : most;
    return most ? most & number_bits : -1;
}

/* The best velocity on the edge of `taken[last]` that the planes before it allow. */
THRONG_INLINE bool throng_planes_on_edge(const ThrongHalfPlane *taken, int last, float speed, ThrongVelocity wish,
                                         ThrongVelocity *best) {
    ThrongHalfPlane edge = taken[last];
    float chord = speed * speed - edge.limit * edge.limit;
    float most = sqrtf(chord > 0 ? chord : 0), least = -most;
    for (int i = 0; i < last; i++) {
        float slope = taken[i].y * edge.x - taken[i].x * edge.y;
        float room = taken[i].limit - edge.limit * (taken[i].x * edge.x + taken[i].y * edge.y) + THRONG_PLANE_SLACK / 4;
        float end = room / (slope == 0 ? 1e-20F : slope);
        most = slope >= 0 && end < most ? end : most;
        least = slope < 0 && end > least ? end : least;
    }
    float along = wish.y * edge.x - wish.x * edge.y;
    along = along > least ? along : least;
    along = along < most ? along : most;
    *best = (ThrongVelocity){edge.limit * edge.x - along * edge.y, edge.limit * edge.y + along * edge.x};
    return chord >= 0 && least <= most;
}

/* The wish lies in the disc. False if the planes leave no velocity. */
THRONG_INLINE bool throng_planes_solve(const ThrongPlanes *planes, ThrongVelocity wish, ThrongVelocity *best) {
    ThrongHalfPlane taken[THRONG_MOST_PLANES];
    *best = wish;
    for (int count = 0; count < THRONG_MOST_PLANES; count++) {
        int worst = throng_planes_worst(planes, *best);
        if (worst < 0)
            return true;
        int row = worst / THRONG_LANES, lane = worst % THRONG_LANES;
        taken[count] = (ThrongHalfPlane){planes->x[row][lane], planes->y[row][lane], planes->limit[row][lane]};
        if (!throng_planes_on_edge(taken, count, planes->speed, wish, best))
            break;
    }
    return false;
}
