/* What a detector's confidence is worth in this footage: the share of its boxes, at each confidence, in which the
 * reference found someone. In a crowd a weak box is mostly someone half hidden, and on an empty floor mostly no one.
 * Boxes that move and boxes that stand have a curve each, since a scene's false alarms tend to be of one kind: a
 * flickering screen, or traffic. */
#pragma once

#include <glib.h>

#include "detect/detection.h"

enum {
    THRONG_CURVE_KNOTS = 4 /* evenly from a confidence of 0 to one of 1 */
};

typedef struct {
    float boxes;
    float surplus; /* how many more of them held someone than their confidences said */
} ThrongCurveKnot;

/* Start from zero, which leaves every confidence as it is. */
typedef struct {
    ThrongCurveKnot knots[2][THRONG_CURVE_KNOTS]; /* of the boxes that stand, and of those that move */
} ThrongConfidenceCurve;

/* Both arrays are of ThrongDetection, from one frame. */
void throng_confidence_curve_learn(ThrongConfidenceCurve *curve, const GArray *detections, const GArray *people);
/* `may_lower` is false for a detector that may see people whom the reference does not. */
void throng_confidence_curve_apply(const ThrongConfidenceCurve *curve, GArray *detections, bool may_lower);
