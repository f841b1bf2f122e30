/* Trails: paths on the ground with a heading at each point. Tracklets, long tracks and the centres of flows are all
 * trails, and are compared by their longest common subsequence (Vlachos, Kollios and Gunopulos, 2002). */
#pragma once

#include <glib.h>

#include "core/geometry.h"

enum {
    THRONG_LONGEST_TRAIL = 160, /* stations of an evenly spaced trail */
    THRONG_SHORTEST_TRAIL = 4   /* with fewer, it goes nowhere */
};

/* Slower people stand, and are in no flow. */
#define THRONG_MOVING_M_S 0.1

typedef struct {
    ThrongPoint at;
    ThrongPoint heading; /* a unit vector */
} ThrongPathPoint;

typedef struct {
    ThrongPathPoint *stations;
    int count;
    bool closed;
    double weight; /* the person-seconds that it stands for */
    ThrongPoint low, high;
    double times_s[2]; /* at which a tracklet begins and ends */
} ThrongTrail;

static inline ThrongPoint throng_trail_end(const ThrongTrail *trail, bool last) {
    return trail->stations[last ? trail->count - 1 : 0].at;
}

/* Of two points or more. */
ThrongTrail throng_trail_new(const ThrongPoint *points, int count, bool closed, double weight);
void throng_trail_clear(ThrongTrail *trail);
/* The index of the nearest station. */
int throng_trail_nearest(const ThrongTrail *trail, ThrongPoint at);

/* How alike two evenly spaced trails are, 0 to 1: their longest common subsequence over the shorter one's length.
 * Stations match within `reach_m` and `turn` radians. A match at either limit counts `slack` less than an exact one. */
double throng_trail_likeness(const ThrongTrail *a, const ThrongTrail *b, double reach_m, double turn, double slack);

/* Appends points a step apart to `points`, an array of ThrongPoint, from its last one towards `to`. Fed a path point
 * by point it spaces it evenly, and the jitter of someone who stands adds nothing. */
void throng_points_advance(GArray *points, ThrongPoint to, double step_m);
/* If the path has just come round to one of its own earlier points, heading the same way, the index of that; or -1. */
int throng_points_loop(const ThrongPoint *points, int count, double step_m);

/* An array of ThrongTrail that owns them. */
GArray *throng_trails_new(void);
/* A sample of about `most` of the weights: each becomes a multiple of one stride, most of them 0, and keeps its
 * expected value. The weights are doubles, `size` bytes apart. Fewer than `most` are left as they are. */
void throng_weights_sample(double *first, size_t size, int count, int most);
/* Drops all but such a sample of the trails. */
void throng_trails_thin(GArray *trails, int most);
