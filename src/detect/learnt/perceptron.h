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

/* Room for one batch on its way through. */
typedef struct {
    float features[THRONG_BATCH][THRONG_FEATURES];
    float outputs[THRONG_BATCH][THRONG_OUTPUTS];
    float hidden[2][THRONG_BATCH * THRONG_WIDEST];
} ThrongBatch;

ThrongPerceptron *throng_perceptron_new(GRand *random);
/* Fills the outputs of the first `count` rows. */
void throng_perceptron_run(const ThrongPerceptron *perceptron, ThrongBatch *batch, int count);
/* After a run of a whole batch, whose outputs the caller has replaced by the slopes of the loss: takes a step down. */
void throng_perceptron_learn(ThrongPerceptron *perceptron, ThrongBatch *batch, float rate);
/* A layer's weights and biases, for storing and restoring them. */
float *throng_perceptron_weights(const ThrongPerceptron *perceptron, int layer, size_t *count);
void throng_perceptron_free(ThrongPerceptron *perceptron);
