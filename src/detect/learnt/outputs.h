/* What the perceptron says of a place. Lengths are in the place's spans across and heights down. */
#pragma once

#include <math.h>

enum {
    THRONG_PRESENCE, /* the log odds that someone stands within THRONG_NEAR of it */
    THRONG_ACROSS,   /* the way to their feet, in THRONG_NEAR */
    THRONG_DOWN,
    THRONG_TALLER, /* by how many tenths they are taller than the place's height */
    THRONG_WIDTH,  /* that of their box, in tenths, beyond THRONG_USUAL_WIDTH */
    THRONG_CROWD,  /* the sum over everyone of a bell of THRONG_BELL's deviations around their feet */
    THRONG_VERDICTS,
};

/* The outputs for presence and crowd, as what they stand for. */
static inline float throng_presence(const float *verdict) {
    return 1 / (1 + expf(-verdict[THRONG_PRESENCE]));
}

/* A smooth ramp: never negative, so that errors around an empty floor do not add up to people. */
static inline float throng_crowd(const float *verdict) {
    float raw = verdict[THRONG_CROWD];
    return raw > 2 ? raw : logf(1 + expf(5 * raw)) / 5;
}

#define THRONG_NEAR ((ThrongPoint){0.11, 0.16})
#define THRONG_BELL ((ThrongPoint){0.14, 0.2})
#define THRONG_USUAL_WIDTH 0.36
