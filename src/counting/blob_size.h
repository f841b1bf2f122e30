/* Blob size optimisation: how much of what shows in the picture is one person.
 *
 * The true count is taken as factor * shown + unseen. The factor is the inverse of the blob size, beside that which
 * the survey expected; the unseen are people who never move, and so pass for background. Both start from what is
 * usual, and each frame that the user counted moves them as far as its noise allows (Bayesian linear regression), so
 * a few counts correct a bias without a lucky or unlucky frame adding one. What error is left at a counted frame
 * is taken to last a few seconds to either side, so that the frame itself gets the count that the user gave.
 *
 * Frames that were counted in other footage of the camera come first. Most of the error is the camera's and some is
 * each recording's own, so what they teach is drawn part of the way back to what is usual. */
#pragma once

typedef struct {
    double shown, counted, time_s;
} ThrongCountPair;

/* What is known before any frame of this footage is counted. */
typedef struct {
    double factor_sd;
    double unseen_sd;
    double noise;                   /* of one frame's count, over its square root */
    const ThrongCountPair *lessons; /* from other footage; their times mean nothing */
    int lesson_count;
    double likeness; /* the correlation between that footage's error and this one's, where those are large */
    double carry_sd; /* what carrying the lessons over adds to the doubt of the factor */
} ThrongCountPrior;

typedef struct {
    double factor, unseen;
    double covariance[2][2];
    double noise;
    const ThrongCountPair *pairs; /* the caller's */
    int pair_count;
} ThrongBlobSize;

/* With a 90 % interval. */
typedef struct {
    double count, low, high;
} ThrongCountEstimate;

/* The pairs are in order of time. */
ThrongBlobSize throng_calibrate_counts(ThrongCountPrior prior, const ThrongCountPair *pairs, int count);
/* The factor that makes people who showed as many as were counted, unless that would make a crowd of a speck. */
double throng_field_factor(const ThrongBlobSize *calibration, double counted, double shown);
ThrongCountEstimate throng_estimate_count(const ThrongBlobSize *calibration, double shown, double time_s);
