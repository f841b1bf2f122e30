#include "detect/confidence_curve.h"

#include "core/kernel.h"
#include "detect/evidence.h"

static const double SAME_OVERLAP = 0.38;
/* Each confidence is taken to be right, as firmly as if so many boxes had shown that. */
static const float PRIOR_BOXES = 8;
/* The share of what earlier audits found that is kept at each new one. */
static const float KEPT = 0.95F;
/* The reference errs too, so a confidence is moved only this share of the way. */
static const float SHARE = 0.7F;

static float knot_weight(const ThrongDetection *detection, int knot) {
    return MAX(1 - fabsf(detection->confidence * (THRONG_CURVE_KNOTS - 1) - (float)knot), 0);
}

void throng_confidence_curve_learn(ThrongConfidenceCurve *curve, const GArray *detections, const GArray *people) {
    for (int i = 0; i < 2 * THRONG_CURVE_KNOTS; i++) {
        ThrongCurveKnot *knot = &curve->knots[i % 2][i / 2];
        *knot = (ThrongCurveKnot){KEPT * knot->boxes, KEPT * knot->surplus};
    }
    g_autoptr(GArray) sorted = g_array_copy((GArray *)detections);
    g_array_sort(sorted, throng_surest_first);
    g_autofree bool *taken = g_new0(bool, people->len + 1);
    for (guint i = 0; i < sorted->len; i++) {
        const ThrongDetection *one = &g_array_index(sorted, ThrongDetection, i);
        float holds_someone = throng_claim_partner(one->box, people, SAME_OVERLAP, taken) != NULL;
        ThrongCurveKnot *knots = curve->knots[!throng_detection_stands(one)];
        for (int knot = 0; knot < THRONG_CURVE_KNOTS; knot++) {
            knots[knot].boxes += knot_weight(one, knot);
            knots[knot].surplus += knot_weight(one, knot) * (holds_someone - one->confidence);
        }
    }
}

void throng_confidence_curve_apply(const ThrongConfidenceCurve *curve, GArray *detections, bool may_lower) {
    for (guint i = 0; i < detections->len; i++) {
        ThrongDetection *one = &g_array_index(detections, ThrongDetection, i);
        const ThrongCurveKnot *knots = curve->knots[!throng_detection_stands(one)];
        float change = 0;
        for (int knot = 0; knot < THRONG_CURVE_KNOTS; knot++)
            change += SHARE * knot_weight(one, knot) * knots[knot].surplus / (knots[knot].boxes + PRIOR_BOXES);
        if (may_lower || change > 0)
            one->confidence = throng_unit(one->confidence + change);
    }
}
