/* Landmarks: the best-textured patches of one picture, and the rigid motion on which they agree in another. */
#pragma once

#include "flow/optical/patch.h"

/* A shift, then a turn and a zoom about the picture's middle: a point p from there moves by `shift` + `warp` p, where
 * the product is that of complex numbers. All zero is no motion. */
typedef struct {
    ThrongPoint shift, warp;
} ThrongPose;

typedef struct {
    ThrongPose pose;
    double support; /* the share of the landmarks that agree; 0 unless they lie all over the picture */
} ThrongConsensus;

enum {
    THRONG_LANDMARK_COLUMNS = 12,
    THRONG_LANDMARK_ROWS = 8,
    THRONG_MOST_LANDMARKS = THRONG_LANDMARK_COLUMNS * THRONG_LANDMARK_ROWS
};

typedef struct {
    ThrongPatch patches[THRONG_MOST_LANDMARKS];
    float variances[THRONG_MOST_LANDMARKS];
    int count;
} ThrongLandmarks;

void throng_landmarks_choose(ThrongLandmarks *landmarks, const ThrongPyramidLevel *level);
/* Seeks each landmark within about two pixels of where `guess` puts it. */
ThrongConsensus throng_landmarks_find(const ThrongLandmarks *landmarks, const ThrongPyramidLevel *level,
                                      ThrongPose guess);
