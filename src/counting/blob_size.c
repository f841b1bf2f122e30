#include "counting/blob_size.h"

#include <glib.h>

#include "core/geometry.h"

static const double DEVIATIONS_90 = 1.645;

static const double MOST_FIELD_FACTOR = 8;
static const double ERROR_LASTS_S = 2.5;
/* A crowd changes in ways that a few counted frames do not show: a share of the count, as one deviation. */
static const double DRIFT = 0.02;
/* Two surveys of one camera differ by about this share, so a smaller bias in one says little of the other. */
static const double SURVEY_SD = 0.06;

static double noise_variance(const ThrongBlobSize *calibration, double shown) {
    return throng_square(calibration->noise) * (calibration->factor * shown + 0.5);
}

static double fit_variance(const ThrongBlobSize *calibration, double shown) {
    const double(*c)[2] = calibration->covariance;
    return shown * shown * c[0][0] + 2 * shown * c[0][1] + c[1][1];
}

/* Takes the pairs in one at a time, and returns the logarithm of how likely they were. */
static double learn(ThrongBlobSize *calibration, const ThrongCountPair *pairs, int count) {
    double(*c)[2] = calibration->covariance, likelihood = 0;
    for (const ThrongCountPair *pair = pairs; pair < pairs + count; pair++) {
        double variance =
            fit_variance(calibration, pair->shown) + throng_square(calibration->noise) * (pair->counted + 0.5);
        double surprise = pair->counted - calibration->factor * pair->shown - calibration->unseen;
        const double lever[2] = {c[0][0] * pair->shown + c[0][1], c[1][0] * pair->shown + c[1][1]};
        calibration->factor += lever[0] * surprise / variance;
        calibration->unseen += lever[1] * surprise / variance;
        for (int row = 0; row < 2; row++)
            for (int column = 0; column < 2; column++)
                c[row][column] -= lever[row] * lever[column] / variance;
        likelihood -= (surprise * surprise / variance + log(variance)) / 2;
    }
    return likelihood;
}

static double carry_over(ThrongBlobSize *calibration, const ThrongCountPrior *prior) {
    ThrongBlobSize usual = *calibration;
    double likeness = prior->likeness * usual.covariance[0][0] / (usual.covariance[0][0] + throng_square(SURVEY_SD));
    double likelihood = learn(calibration, prior->lessons, prior->lesson_count), kept = throng_square(likeness);
    calibration->factor = usual.factor + likeness * (calibration->factor - usual.factor);
    calibration->unseen *= likeness;
    for (int i = 0; i < 4; i++) {
        double *variance = &calibration->covariance[i / 2][i % 2];
        *variance += (1 - kept) * (usual.covariance[i / 2][i % 2] - *variance);
    }
    calibration->covariance[0][0] += prior->lesson_count ? throng_square(prior->carry_sd) : 0;
    return likelihood;
}

ThrongBlobSize throng_calibrate_counts(ThrongCountPrior prior, const ThrongCountPair *pairs, int count) {
    /* The prior may itself be too sure, of the bias or of the noise: wider ones are tried at a price. */
    static const double WIDENINGS[] = {1, 2, 4, 16}, PRICE = 1.5;
    ThrongBlobSize best = {0};
    double most = -INFINITY;
    for (size_t bias = 0; bias < G_N_ELEMENTS(WIDENINGS); bias++) {
        for (size_t noise = 0; noise < G_N_ELEMENTS(WIDENINGS); noise++) {
            ThrongBlobSize tried = {.factor = 1,
                                    .covariance = {{throng_square(WIDENINGS[bias] * prior.factor_sd), 0},
                                                   {0, throng_square(WIDENINGS[bias] * prior.unseen_sd)}},
                                    .noise = WIDENINGS[noise] * prior.noise};
            double score = carry_over(&tried, &prior);
            score += learn(&tried, pairs, count) - PRICE * (double)(bias + noise);
            if (score > most) {
                most = score;
                best = tried;
            }
        }
    }
    best.pairs = pairs;
    best.pair_count = count;
    return best;
}

double throng_field_factor(const ThrongBlobSize *calibration, double counted, double shown) {
    return MIN(counted / shown, MOST_FIELD_FACTOR * calibration->factor);
}

static double fitted(const ThrongBlobSize *calibration, double shown) {
    return calibration->factor * shown + calibration->unseen;
}

ThrongCountEstimate throng_estimate_count(const ThrongBlobSize *calibration, double shown, double time_s) {
    const ThrongCountPair *pairs = calibration->pairs;
    int after = 0;
    for (int end = calibration->pair_count; after < end;) {
        int middle = (after + end) / 2;
        if (pairs[middle].time_s <= time_s)
            after = middle + 1;
        else
            end = middle;
    }
    /* The error is a Markov process, pinned at the counted frames before and after. */
    double likeness[2] = {0, 0}, errors[2] = {0, 0};
    for (int side = 0, i = after - 1; side < 2; side++, i++) {
        if (i >= 0 && i < calibration->pair_count) {
            likeness[side] = exp(-fabs(time_s - pairs[i].time_s) / ERROR_LASTS_S);
            errors[side] = pairs[i].counted - fitted(calibration, pairs[i].shown);
        }
    }
    double free[2] = {1 - throng_square(likeness[0]), 1 - throng_square(likeness[1])};
    double apart = 1 - throng_square(likeness[0] * likeness[1]);
    double error = (likeness[0] * free[1] * errors[0] + likeness[1] * free[0] * errors[1]) / apart;
    double count = MAX(fitted(calibration, shown) + error, 0);
    double variance =
        fit_variance(calibration, shown) + fabs(noise_variance(calibration, shown)) + throng_square(DRIFT * count);
    double reach = DEVIATIONS_90 * sqrt(variance * free[0] * free[1] / apart);
    /* As many times too low as too high, which matters where the size of people is a guess. */
    return (ThrongCountEstimate){count, count > 0 ? count * count / (count + reach) : 0, count + reach};
}
