/* A small multilayer perceptron from features to outputs, trained by Adam (Kingma and Ba, 2015). */
#pragma once

#include "detect/learnt/cues.h"

enum {
    THRONG_LAYERS = 3,
    THRONG_BATCH = 64,
    THRONG_WIDEST = 32,  /* of the hidden layers */
    THRONG_OUTPUTS = 16, /* the narrowest layer that the kernel takes; the caller need not use them all */
};

typedef struct ThrongPerceptron ThrongPerceptron;

/* What leaves each layer, for one batch. */
typedef struct {
    float hidden[THRONG_LAYERS - 1][THRONG_BATCH * THRONG_WIDEST];
    float outputs[THRONG_BATCH][THRONG_OUTPUTS];
} ThrongLayerValues;

typedef struct {
    float features[THRONG_BATCH][THRONG_FEATURES];
    ThrongLayerValues values;
} ThrongBatch;

ThrongPerceptron *throng_perceptron_new(GRand *random);
/* Fills the outputs of a whole batch, for training. */
void throng_perceptron_run(const ThrongPerceptron *perceptron, ThrongBatch *batch);
/* After a run, whose outputs the caller has replaced by the slopes of the loss: takes a step down. */
void throng_perceptron_learn(ThrongPerceptron *perceptron, ThrongBatch *batch, float rate);
/* A layer's weights and biases, for storing and restoring them. */
float *throng_perceptron_weights(const ThrongPerceptron *perceptron, int layer, size_t *count);
void throng_perceptron_free(ThrongPerceptron *perceptron);

/* A trained perceptron whose first layer, which is nearly all of its work, is rounded to 16 bits. */
typedef struct {
    int16_t weights[THRONG_WIDEST][THRONG_FEATURES];
    const int16_t *features[THRONG_BATCH]; /* the caller's to set */
    float unit;                            /* what a product of a weight and a feature stands for */
    const ThrongPerceptron *perceptron;
    ThrongLayerValues values;
} ThrongRoundedPerceptron;

/* The perceptron outlives it. */
void throng_perceptron_round(const ThrongPerceptron *perceptron, ThrongRoundedPerceptron *rounded);
/* Fills the outputs for the first `count` rows of features. */
void throng_rounded_perceptron_run(ThrongRoundedPerceptron *rounded, int count);
