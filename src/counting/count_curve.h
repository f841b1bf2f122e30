/* The calibration of one source of counts: a factor from what it finds to people, as a curve over how much it finds.
 * The curve is fitted to the counted frames. It rises in a crowd, where people hide each other. */
#pragma once

enum {
    THRONG_COUNT_KNOTS = 16 /* one for each doubling */
};

typedef struct {
    double found, counted, variance; /* sums over the counted frames; the variance is that of `counted` */
} ThrongCurveSums;

/* Start from zero, which stands for a factor of 1. */
typedef struct {
    ThrongCurveSums all, knots[THRONG_COUNT_KNOTS];
} ThrongCountCurve;

/* Adds a frame in which the source found so much, and so many people were counted. */
void throng_count_curve_add(ThrongCountCurve *curve, double found, double counted, double variance);
/* The people that so much stands for. A factor departs from 1, and from the mean factor, only as far as the counted
 * frames show beyond their noise. */
double throng_count_curve_people(const ThrongCountCurve *curve, double found);
