#include "counting/count_curve.h"

#include <glib.h>

#include "core/geometry.h"

/* Where among the knots a frame with so much in it lies. */
static double place_of(double found) {
    return fmax(fmin(log2(1 + found), THRONG_COUNT_KNOTS - 1), 0);
}

/* How much a frame at that place belongs to the knot. */
static double nearness(double place, int knot) {
    return MAX(1 - fabs(place - knot), 0);
}

static void add_share(ThrongCurveSums *sums, ThrongCurveSums frame, double share) {
    sums->found += share * frame.found;
    sums->counted += share * frame.counted;
    sums->variance += share * share * frame.variance;
}

void throng_count_curve_add(ThrongCountCurve *curve, double found, double counted, double variance) {
    ThrongCurveSums frame = {found, counted, variance};
    add_share(&curve->all, frame, 1);
    double place = place_of(found);
    for (int knot = 0; knot < THRONG_COUNT_KNOTS; knot++)
        add_share(&curve->knots[knot], frame, nearness(place, knot));
}

/* The non-negative garrote (Breiman, 1995): a small difference is dropped, and a large one is kept nearly whole. */
static double factor_of(ThrongCurveSums sums, double expected) {
    double excess = sums.counted - expected * sums.found;
    if (throng_square(excess) <= sums.variance)
        return expected;
    return MAX(expected + (excess - sums.variance / excess) / MAX(sums.found, 1), 0);
}

double throng_count_curve_people(const ThrongCountCurve *curve, double found) {
    /* What has never been counted as anyone is no one, however little of it there was. */
    double mean = curve->all.found > 0 && curve->all.counted <= 0 ? 0 : factor_of(curve->all, 1), factor = 0;
    double place = place_of(found);
    for (int knot = (int)place; knot < MIN((int)place + 2, THRONG_COUNT_KNOTS); knot++)
        factor += nearness(place, knot) * factor_of(curve->knots[knot], mean);
    return factor * found;
}
