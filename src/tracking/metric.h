/* An appearance metric that is learnt from the footage as it goes by, without labels.
 *
 * Light, pose and a badly placed box change a person's histograms in some directions far more than in others. Pairs of
 * tracklets that follow each other show which. The metric takes the square roots of the histograms, subtracts the
 * scene's average person, and whitens the result by the covariance of those pairs' differences (within-class
 * covariance normalisation). Two looks are then compared by their cosine. */
#pragma once

#include <stdbool.h>

#include "tracking/appearance.h"

enum {
    THRONG_EMBEDDING_SIZE = THRONG_BODY_PARTS * THRONG_PART_BINS
};

typedef struct {
    float values[THRONG_EMBEDDING_SIZE]; /* a unit vector, or all zero if nothing was seen */
    float views;                         /* how many clear views it rests on */
} ThrongEmbedding;

typedef struct ThrongMetric ThrongMetric;

ThrongMetric *throng_metric_new(void);
/* Takes two looks of one person. `novelty`, from 0 to 1, is the second one's weight in the average person: it should
 * fall as a track goes on, or someone who stays for long would become the average. */
void throng_metric_add_pair(ThrongMetric *metric, const ThrongLook *earlier, const ThrongLook *later, float novelty);
/* Fits the metric again if enough pairs were added. Embeddings from before a fit compare poorly with later ones.
 * Returns whether it did. */
bool throng_metric_refit(ThrongMetric *metric);
void throng_metric_embed(const ThrongMetric *metric, const ThrongLook *look, ThrongEmbedding *embedding);
void throng_metric_free(ThrongMetric *metric);

/* The cosine: about 0 for strangers, and 1 for the same look. */
float throng_embedding_similarity(const ThrongEmbedding *a, const ThrongEmbedding *b);
