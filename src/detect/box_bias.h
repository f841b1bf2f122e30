/* How a detector's boxes differ, on average, from the reference's sure ones around the same people. */
#pragma once

#include <glib.h>

#include "detect/detection.h"

/* Sums over the pairs of boxes, in which older ones fade. Start from zero. */
typedef struct {
    double pairs;
    double lower;                 /* of the reference's top edge, in body heights */
    double log_taller, log_wider; /* the reference's box over the detector's */
} ThrongBoxBias;

/* Both arrays are of ThrongDetection, from one frame. */
void throng_box_bias_learn(ThrongBoxBias *bias, const GArray *own, const GArray *people);
/* Corrects an array of the detector's ThrongDetection. */
void throng_box_bias_remove(const ThrongBoxBias *bias, GArray *own);
