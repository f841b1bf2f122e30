/* How many people are in an area at one moment, and how fast they are. */
#pragma once

#include "core/field.h"

/* A field holds fractions of people. Less than this is no one, and has no speed. */
#define THRONG_SOMEONE 0.5

/* Start from zero. */
typedef struct {
    double people;
    double measured, speed_sum; /* of those whose motion is seen */
} ThrongHeadcount;

/* `speed` may be NaN. */
static inline void throng_headcount_add(ThrongHeadcount *count, double people, double speed) {
    count->people += people;
    count->measured += isnan(speed) ? 0 : people;
    count->speed_sum += isnan(speed) ? 0 : people * speed;
}

/* The mean; NaN if no one is seen to move or to stand. */
static inline double throng_headcount_speed(ThrongHeadcount count) {
    return count.measured >= THRONG_SOMEONE ? count.speed_sum / count.measured : NAN;
}

/* Whether people are there, and the motion of most of them is not seen. */
static inline bool throng_headcount_lacks_motion(ThrongHeadcount count) {
    return count.people >= THRONG_SOMEONE && count.measured < count.people / 2;
}

/* Of the ThrongParcel within the polygon, or of all if that is NULL. */
ThrongHeadcount throng_headcount_of(const GArray *parcels, const ThrongPoints *polygon);
