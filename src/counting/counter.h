/* The counter combines the sources of a reading into one count with an interval.
 *
 * 1. The reference has a bias of its own on each camera. It is estimated from how far the follower disagrees with it
 *    on the whole and, far more surely, from the frames that the user counted.
 * 2. Each source is calibrated to the anchors (count_curve.h), and weighted by the inverse of its variance about them.
 * 3. What error remains at an anchor lasts a while. It is taken as a Gauss-Markov process and estimated by a Kalman
 *    smoother, so that a frame which the user counted gets exactly that count.
 *
 * The interval holds the doubt of the bias, and the variance of that process as these anchors show it. */
#pragma once

#include <glib.h>

#include "counting/reading.h"

/* What is known of the true counts over those of the reference: a logarithm, and its standard deviation. */
typedef struct {
    double log_ratio, sd;
} ThrongCountBias;

/* From the audits alone. Anchors are in order of time, here and below. */
ThrongCountBias throng_bias_of_audits(const ThrongAnchor *anchors, int count);
/* Adds that the user counted `counted` people in frames for which the count with `bias` was `estimated`. The variance
 * is that of their difference. */
ThrongCountBias throng_bias_corrected(ThrongCountBias bias, double estimated, double counted, double variance);

typedef struct ThrongCounter ThrongCounter;

ThrongCounter *throng_counter_fit(const ThrongAnchor *anchors, int count, ThrongCountBias bias);
/* NaN if the frame was not observed, or if no source can vouch for it: without anchors, the foreground cannot. */
ThrongCountEstimate throng_counter_estimate(const ThrongCounter *counter, const ThrongCountReading *reading);
/* The variance of the error of a single frame with so many people, far from any anchor and without the bias. */
double throng_counter_variance(const ThrongCounter *counter, double people);
/* The source with the most weight, of those in the reading. */
ThrongCountSource throng_counter_source(const ThrongCounter *counter, const ThrongCountReading *reading);
void throng_counter_free(ThrongCounter *counter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongCounter, throng_counter_free)
