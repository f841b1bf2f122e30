#include "tracking/metric.h"

#include <glib.h>
#include <gsl/gsl_linalg.h>

#include "core/kernel.h"

enum {
    SIZE = THRONG_EMBEDDING_SIZE,
    LANES = 16
};

/* A part counts half when it rests on this many clear views. */
static const double HALF_VIEWS = 1.8;
/* The covariance is drawn towards a sphere: always by this share of its mean variance, and by as much again as this
 * many pairs are of those seen. */
static const double LEAST_SHRINKAGE = 0.1, PRIOR_PAIRS = 30;
/* Until people have been seen, the average person has even histograms. That guess is worth this many tracklets. */
static const double PRIOR_LOOKS = 6;
/* Older pairs fade, so that the metric follows the light through the day. */
static const double REMEMBERED_PAIRS = 4000;
/* A fit is due when the pairs have grown by this share. */
static const double REFIT_GROWTH = 0.25;

struct ThrongMetric {
    float scatter[SIZE][SIZE];   /* the sum of the outer products of the pairs' differences */
    float whitening[SIZE][SIZE]; /* upper triangular; row i is what feature i adds to an embedding */
    float mean[SIZE], mean_weights[THRONG_BODY_PARTS];
    float centre[SIZE]; /* the mean at the last fit */
    double pairs, fitted_pairs;
};

ThrongMetric *throng_metric_new(void) {
    ThrongMetric *metric = g_new0(ThrongMetric, 1);
    for (int i = 0; i < SIZE; i++) {
        metric->whitening[i][i] = 1;
        metric->centre[i] = metric->mean[i] = sqrtf(1.0F / THRONG_PART_BINS);
        metric->mean_weights[i / THRONG_PART_BINS] = (float)PRIOR_LOOKS;
    }
    return metric;
}

void throng_metric_free(ThrongMetric *metric) {
    g_free(metric);
}

THRONG_INLINE float part_weight(const ThrongLook *look, int part) {
    return look->seen[part] / (look->seen[part] + (float)HALF_VIEWS);
}

/* A part that was not seen is taken to be average. */
THRONG_INLINE void find_features(const ThrongMetric *metric, const ThrongLook *look, float *features) {
    for (int part = 0; part < THRONG_BODY_PARTS; part++) {
        float weight = part_weight(look, part);
        for (int bin = 0, i = part * THRONG_PART_BINS; bin < THRONG_PART_BINS; bin++, i++)
            features[i] = weight * (sqrtf(look->bins[part][bin]) - metric->centre[i]);
    }
}

THRONG_KERNEL void throng_metric_add_pair(ThrongMetric *metric, const ThrongLook *earlier, const ThrongLook *later,
                                          float novelty) {
    float first[SIZE], difference[SIZE];
    find_features(metric, earlier, first);
    find_features(metric, later, difference);
    for (int i = 0; i < SIZE; i++)
        difference[i] -= first[i];
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            metric->scatter[row][column] += difference[row] * difference[column];
    metric->pairs++;
    for (int part = 0; part < THRONG_BODY_PARTS; part++) {
        float weight = novelty * part_weight(later, part);
        metric->mean_weights[part] += weight;
        for (int bin = 0, i = part * THRONG_PART_BINS; bin < THRONG_PART_BINS; bin++, i++)
            metric->mean[i] += weight / metric->mean_weights[part] * (sqrtf(later->bins[part][bin]) - metric->mean[i]);
    }
}

static void fade(ThrongMetric *metric, float kept) {
    metric->pairs *= kept;
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            metric->scatter[row][column] *= kept;
    for (int part = 0; part < THRONG_BODY_PARTS; part++)
        metric->mean_weights[part] = MAX(kept * metric->mean_weights[part], (float)PRIOR_LOOKS);
}

bool throng_metric_refit(ThrongMetric *metric) {
    double variance = 0;
    for (int i = 0; i < SIZE; i++)
        variance += metric->scatter[i][i] / SIZE;
    if (metric->pairs <= (1 + REFIT_GROWTH) * metric->fitted_pairs || !(variance > 0))
        return false;
    gsl_matrix *matrix = gsl_matrix_alloc(SIZE, SIZE);
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            gsl_matrix_set(matrix, row, column, metric->scatter[row][column] / variance);
    gsl_matrix_add_diagonal(matrix, LEAST_SHRINKAGE + PRIOR_PAIRS / metric->pairs);
    gsl_linalg_cholesky_decomp1(matrix);
    gsl_linalg_tri_invert(CblasLower, CblasNonUnit, matrix);
    for (int row = 0; row < SIZE; row++) {
        metric->centre[row] = metric->mean[row];
        for (int column = row; column < SIZE; column++)
            metric->whitening[row][column] = (float)gsl_matrix_get(matrix, column, row);
    }
    gsl_matrix_free(matrix);
    fade(metric, (float)MIN(1, REMEMBERED_PAIRS / metric->pairs));
    metric->fitted_pairs = metric->pairs;
    return true;
}

/* Summed in lanes, in one order on every CPU. */
THRONG_INLINE float dot(const float *a, const float *b) {
    float sums[LANES] = {0}, total = 0;
    for (int i = 0; i < SIZE; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (int lane = 0; lane < LANES; lane++)
        total += sums[lane];
    return total;
}

THRONG_KERNEL void throng_metric_embed(const ThrongMetric *metric, const ThrongLook *look, ThrongEmbedding *embedding) {
    float features[SIZE], values[SIZE] = {0};
    find_features(metric, look, features);
    for (int first = 0; first < SIZE; first += 4 * LANES)
        for (int row = 0; row < first + 4 * LANES; row++)
            for (int column = first; column < first + 4 * LANES; column++)
                values[column] += features[row] * metric->whitening[row][column];
    float length = sqrtf(dot(values, values)), scale = length > 0 ? 1 / length : 0;
    for (int i = 0; i < SIZE; i++)
        embedding->values[i] = scale * values[i];
    embedding->views = 0;
    for (int part = 0; part < THRONG_BODY_PARTS; part++)
        embedding->views += look->seen[part] / THRONG_BODY_PARTS;
}

THRONG_KERNEL float throng_embedding_similarity(const ThrongEmbedding *a, const ThrongEmbedding *b) {
    return dot(a->values, b->values);
}
