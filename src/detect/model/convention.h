/* Finding people with a network whose file does not say how it wants its pixels. Every convention is tried on the same
 * pictures, and drops out when it is clearly behind. */
#pragma once

#include "detect/model/network.h"

/* Start from the user's `input`, with the rest zero. */
typedef struct {
    ThrongNetworkInput input; /* THRONG_INPUT_AUTO until one has won */
    double merits[THRONG_INPUT_COUNT];
    int telling; /* the pictures in which anyone was found */
} ThrongConventionTrial;

/* `full` is `shrink` times the size of the view, and is not steadied. */
typedef struct {
    const ThrongPicture *full;
    int shrink;
    ThrongPoint shake;            /* from the view to the frame as filmed */
    const ThrongImagePlane *mask; /* the view's foreground */
} ThrongNetworkFrame;

/* Refills `found`, an array of ThrongDetection, with the people in the tiles, in the view's pixels. They are those of
 * the convention that leads. */
bool throng_convention_detect(ThrongConventionTrial *trial, ThrongNetwork *network, const ThrongNetworkFrame *frame,
                              const ThrongTile *tiles, int count, GArray *found, ThrongError *error);
/* THRONG_INPUT_AUTO if none has found anyone. */
ThrongNetworkInput throng_convention_leader(const ThrongConventionTrial *trial);
