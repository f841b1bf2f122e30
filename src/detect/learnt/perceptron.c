#include "detect/learnt/perceptron.h"

#include <float.h>
#include <string.h>

#include "core/kernel.h"

enum {
    SECOND_WIDTH = 32,
    TILE_ROWS = 4,
    LANES = 8,
    TILE_COLUMNS = 2 * LANES
};

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), aligned(sizeof(float)), may_alias));

static const int WIDTHS[THRONG_LAYERS + 1] = {THRONG_FEATURES, THRONG_WIDEST, SECOND_WIDTH, THRONG_OUTPUTS};
static const float PAST_SLOPE = 0.9F, PAST_SQUARE = 0.99F, DECAY = 0.05F;

/* Each array has a row for each input, and one more for the biases. */
typedef struct {
    int inputs, outputs;
    float *weights, *slopes, *mean_slopes, *mean_squares;
} Layer;

struct ThrongPerceptron {
    Layer layers[THRONG_LAYERS];
    float slope_weight, square_weight; /* of the running means, which start from nothing */
};

typedef struct {
    const float *values;
    ptrdiff_t row_step, column_step;
} Matrix;

/* product = left * right, of `rows` by `depth` and `depth` by `columns`. Rows are rounded up to whole tiles.
 * UBSan would triple the time of every test of video here; AddressSanitizer still checks each access. */
__attribute__((no_sanitize("undefined"))) THRONG_KERNEL static void
multiply(float *restrict product, Matrix left, const float *restrict right, int rows, int depth, int columns) {
    for (ptrdiff_t top = 0; top < rows; top += TILE_ROWS) {
        for (ptrdiff_t first = 0; first < columns; first += TILE_COLUMNS) {
            Lanes sums[TILE_ROWS][2] = {0};
            const float *factors = left.values + top * left.row_step, *line = right + first;
            for (int k = 0; k < depth; k++, factors += left.column_step, line += columns) {
                Lanes low = *(const Lanes *)line, high = *(const Lanes *)(line + LANES);
#pragma GCC unroll 4
                for (int row = 0; row < TILE_ROWS; row++) {
                    sums[row][0] += factors[row * left.row_step] * low;
                    sums[row][1] += factors[row * left.row_step] * high;
                }
            }
#pragma GCC unroll 4
            for (int row = 0; row < TILE_ROWS; row++) {
                Lanes *place = (Lanes *)&product[(top + row) * columns + first];
                place[0] = sums[row][0];
                place[1] = sums[row][1];
            }
        }
    }
}

static size_t layer_size(const Layer *layer) {
    return (size_t)(layer->inputs + 1) * layer->outputs;
}

ThrongPerceptron *throng_perceptron_new(GRand *random) {
    ThrongPerceptron *perceptron = g_new0(ThrongPerceptron, 1);
    for (int i = 0; i < THRONG_LAYERS; i++) {
        Layer *layer = &perceptron->layers[i];
        *layer = (Layer){.inputs = WIDTHS[i], .outputs = WIDTHS[i + 1]};
        size_t size = layer_size(layer);
        layer->weights = g_aligned_alloc0(4 * size, sizeof(float), 64);
        layer->slopes = layer->weights + size;
        layer->mean_slopes = layer->slopes + size;
        layer->mean_squares = layer->mean_slopes + size;
        double reach = sqrt((i == 1 ? 6.0 : 1.0) / layer->inputs);
        for (size_t k = 0; k < size - layer->outputs; k++)
            layer->weights[k] = (float)g_rand_double_range(random, -reach, reach);
    }
    return perceptron;
}

float *throng_perceptron_weights(const ThrongPerceptron *perceptron, int layer, size_t *count) {
    *count = layer_size(&perceptron->layers[layer]);
    return perceptron->layers[layer].weights;
}

void throng_perceptron_free(ThrongPerceptron *perceptron) {
    for (int i = 0; perceptron && i < THRONG_LAYERS; i++)
        g_aligned_free(perceptron->layers[i].weights);
    g_free(perceptron);
}

static float *values_leaving(ThrongLayerValues *values, int layer) {
    return layer + 1 == THRONG_LAYERS ? values->outputs[0] : values->hidden[layer];
}

static float *values_entering(ThrongBatch *batch, int layer) {
    return layer == 0 ? batch->features[0] : values_leaving(&batch->values, layer - 1);
}

/* A unit below zero still leaks a little, so that it can come back. */
static const float LEAK = 0.05F;

/* Goes on from the first layer's weighted sums, which are in its values. */
THRONG_KERNEL static void run_from_sums(const ThrongPerceptron *perceptron, ThrongLayerValues *all, int count) {
    for (int i = 0; i < THRONG_LAYERS; i++) {
        const Layer *layer = &perceptron->layers[i];
        float *restrict values = values_leaving(all, i), leak = i + 1 < THRONG_LAYERS ? LEAK : 1;
        const float *restrict biases = layer->weights + (ptrdiff_t)layer->inputs * layer->outputs;
        int outputs = layer->outputs;
        if (i > 0)
            multiply(values, (Matrix){values_leaving(all, i - 1), layer->inputs, 1}, layer->weights, count,
                     layer->inputs, outputs);
        for (int row = 0; row < count; row++, values += outputs) {
            for (int k = 0; k < outputs; k++) {
                float value = values[k] + biases[k];
                values[k] = value > 0 ? value : leak * value;
            }
        }
    }
}

void throng_perceptron_run(const ThrongPerceptron *perceptron, ThrongBatch *batch) {
    multiply(batch->values.hidden[0], (Matrix){batch->features[0], THRONG_FEATURES, 1}, perceptron->layers[0].weights,
             THRONG_BATCH, THRONG_FEATURES, THRONG_WIDEST);
    run_from_sums(perceptron, &batch->values, THRONG_BATCH);
}

void throng_perceptron_round(const ThrongPerceptron *perceptron, ThrongRoundedPerceptron *rounded) {
    /* With features of 8 bits, no sum of products can overflow. */
    const float largest_weight = 8191, *weights = perceptron->layers[0].weights;
    float largest = FLT_EPSILON;
    for (int k = 0; k < THRONG_FEATURES * THRONG_WIDEST; k++)
        largest = fmaxf(largest, fabsf(weights[k]));
    for (int k = 0; k < THRONG_FEATURES * THRONG_WIDEST; k++)
        rounded->weights[k % THRONG_WIDEST][k / THRONG_WIDEST] =
            (int16_t)lroundf(weights[k] / largest * largest_weight);
    rounded->unit = largest / largest_weight / THRONG_FEATURE_UNIT;
    rounded->perceptron = perceptron;
}

/* Rows are rounded up to whole tiles. The compiler makes each sum a chain of 16-bit multiply-adds. */
__attribute__((no_sanitize("undefined"))) THRONG_KERNEL static void multiply_rounded(ThrongRoundedPerceptron *rounded,
                                                                                     int rows) {
    for (int top = 0; top < rows; top += 2) {
        const int16_t *pair[2] = {rounded->features[top], rounded->features[MIN(top + 1, rows - 1)]};
        for (int first = 0; first < THRONG_WIDEST; first += 4) {
            int32_t sums[2][4] = {0};
            for (int k = 0; k < THRONG_FEATURES; k++) {
#pragma GCC unroll 8
                for (int i = 0; i < 8; i++)
                    sums[i / 4][i % 4] += pair[i / 4][k] * rounded->weights[first + i % 4][k];
            }
            for (int row = 0; row < 2; row++)
                for (int k = 0; k < 4; k++)
                    rounded->values.hidden[0][(top + row) * THRONG_WIDEST + first + k] =
                        rounded->unit * (float)sums[row][k];
        }
    }
}

void throng_rounded_perceptron_run(ThrongRoundedPerceptron *rounded, int count) {
    multiply_rounded(rounded, count);
    run_from_sums(rounded->perceptron, &rounded->values, count);
}

/* Replaces the layer's inputs by the slopes of the loss there. */
THRONG_INLINE void pass_back(const Layer *layer, const float *errors, float *restrict inputs) {
    float turned[THRONG_WIDEST * SECOND_WIDTH], slopes[THRONG_BATCH * THRONG_WIDEST];
    for (int input = 0; input < layer->inputs; input++)
        for (int output = 0; output < layer->outputs; output++)
            turned[output * layer->inputs + input] = layer->weights[input * layer->outputs + output];
    multiply(slopes, (Matrix){errors, layer->outputs, 1}, turned, THRONG_BATCH, layer->outputs, layer->inputs);
    for (int k = 0; k < THRONG_BATCH * layer->inputs; k++)
        inputs[k] = inputs[k] > 0 ? slopes[k] : LEAK * slopes[k];
}

THRONG_INLINE void step_down(const Layer *layer, float rate, float step, float per_square) {
    float *restrict weights = layer->weights, *restrict means = layer->mean_slopes;
    float *restrict squares = layer->mean_squares;
    const float *restrict slopes = layer->slopes;
    for (size_t k = 0, size = layer_size(layer); k < size; k++) {
        /* The small additions keep unused weights out of the slow subnormal range. */
        means[k] = PAST_SLOPE * means[k] + (1 - PAST_SLOPE) * (slopes[k] + 1e-15F);
        squares[k] = PAST_SQUARE * squares[k] + (1 - PAST_SQUARE) * (slopes[k] * slopes[k] + 1e-6F);
        weights[k] -= step * means[k] / sqrtf(squares[k] * per_square) + rate * DECAY * weights[k];
    }
}

THRONG_KERNEL void throng_perceptron_learn(ThrongPerceptron *perceptron, ThrongBatch *batch, float rate) {
    perceptron->slope_weight += (1 - PAST_SLOPE) * (1 - perceptron->slope_weight);
    perceptron->square_weight += (1 - PAST_SQUARE) * (1 - perceptron->square_weight);
    for (int i = THRONG_LAYERS - 1; i >= 0; i--) {
        const Layer *layer = &perceptron->layers[i];
        const float *restrict errors = values_leaving(&batch->values, i);
        int outputs = layer->outputs;
        multiply(layer->slopes, (Matrix){values_entering(batch, i), 1, layer->inputs}, errors, layer->inputs,
                 THRONG_BATCH, outputs);
        float *restrict bias_slopes = layer->slopes + (ptrdiff_t)layer->inputs * outputs;
        memset(bias_slopes, 0, outputs * sizeof(float));
        for (int row = 0; row < THRONG_BATCH; row++)
            for (int k = 0; k < outputs; k++)
                bias_slopes[k] += errors[row * outputs + k];
        if (i > 0)
            pass_back(layer, errors, values_entering(batch, i));
        step_down(layer, rate, rate / perceptron->slope_weight, 1 / perceptron->square_weight);
    }
}
