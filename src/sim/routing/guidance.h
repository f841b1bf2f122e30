/* Following an observed flow: along its tangent, with a term across it that keeps each person to a lane of their own.
 * In a spiral, the lane moves to the inner edge and back over the laps. */
#pragma once

#include "core/random.h"
#include "core/scenario.h"

typedef struct {
    const ThrongGuide *guide;
    ThrongPoints path; /* without repeated points; a closed one ends with its first */
    ThrongPoint *tangents;
    double *along_m; /* to each point */
    double length_m;
    double inner_side; /* 1: the left */
} ThrongGuidance;

/* Where someone is on a course. Offsets are to the left. */
typedef struct {
    int segment;
    float along_m, gone_m, goal_m; /* the goal is infinite for those who circle for ever */
    float offset_m, lane_m, deepest_m;
    float free_until_m; /* until they have gone this far, they do not make for their lane */
} ThrongBearing;

/* Its length is 0 if the guide's path has none. */
ThrongGuidance throng_guidance_new(const ThrongGuide *guide);
void throng_guidance_clear(ThrongGuidance *course);

/* With no `laps`, a closed course is followed for ever. */
ThrongBearing throng_guidance_join(const ThrongGuidance *course, ThrongPoint at, double laps, ThrongRandom *random);
/* Brings the bearing up to date, and returns the direction in which to go. */
ThrongPoint throng_guidance_follow(const ThrongGuidance *course, ThrongBearing *bearing, ThrongPoint at);
/* The point that much further along the course, and that far to the left of its middle. */
ThrongPoint throng_guidance_ahead(const ThrongGuidance *course, const ThrongBearing *bearing, double ahead_m,
                                  double offset_m);
