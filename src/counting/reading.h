/* A reading: how many people each source of counts finds in one frame, before any calibration. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* These two see only the foreground, and so leave out the still people. */
    THRONG_SOURCE_LEARNT, /* the scene's own detector */
    THRONG_SOURCE_BLOBS,  /* the foreground's area, in bodies */
    THRONG_SOURCE_BOXES,  /* those of --detections or --model */
    THRONG_SOURCE_TRACKS,
    THRONG_SOURCE_COUNT,
} ThrongCountSource;

typedef struct {
    double time_s;
    float people[THRONG_SOURCE_COUNT]; /* NaN for a source that this run does not have */
    float still;                       /* see still_people.h; NaN if the frame was not observed */
} ThrongCountReading;

/* Moves the reading that share of the way to the other. Its time stays. */
static inline void throng_reading_approach(ThrongCountReading *reading, const ThrongCountReading *other, double share) {
    for (int source = 0; source < THRONG_SOURCE_COUNT; source++)
        reading->people[source] += (float)share * (other->people[source] - reading->people[source]);
    reading->still += (float)share * (other->still - reading->still);
}

/* A frame whose people were counted: by the reference, in an audit, or by the user. */
typedef struct {
    ThrongCountReading reading;
    double people;
    float newly_still; /* by how much this audit raised `reading.still` */
    int frame;
    bool is_users;
} ThrongAnchor;

/* With a 90 % interval. */
typedef struct {
    double count, low, high;
} ThrongCountEstimate;

/* How the error of a count grows with it: as its square root while people are few and are missed one by one, and in
 * proportion in a crowd. Noise is given in this unit, which is squared here. */
static inline double throng_count_unit2(double people) {
    return 1 + people + people * people / 100;
}

/* The deviation of one audit from the next, in that unit. */
#define THRONG_AUDIT_NOISE 0.22
