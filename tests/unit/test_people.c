/* The detector's kernels, against plain arithmetic. */
#include "detect/learnt/perceptron.h"
#include "support/check.h"

enum {
    WIDTH = 301,
    HEIGHT = 411
};

/* The first cue is the foreground itself, and the second falls to -1 outside the picture. */
static void pooled_cues_are_the_means_of_their_cells_even_where_the_sums_wrap(void **state) {
    (void)state;
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    ThrongEvidence evidence = throng_evidence_new(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            throng_row(&evidence.solid, y)[x] = x < 150 ? 255 : y % 2 ? 255 : 0;
    ThrongBodySizes bodies = {{400, 0, 0, 10, 0.36}, 1, 0};
    ThrongCues *cues = throng_cues_new(WIDTH, HEIGHT, &bodies);
    throng_cues_load(cues, &picture, &evidence);
    int16_t features[THRONG_FEATURES], cells[THRONG_CUE_ROWS][THRONG_CUE_COLUMNS][THRONG_CUES];
    throng_cues_pool(cues, throng_place_at(&bodies, (ThrongPoint){150, 400}), features);
    memcpy(cells, features, sizeof cells);
    for (int row = 2; row < 10; row++) {
        for (int column = 1; column < THRONG_CUE_COLUMNS - 1; column++) {
            assert_near(cells[row][column][0] / (double)THRONG_FEATURE_UNIT, column < THRONG_CUE_COLUMNS / 2 ? 1 : 0.5,
                        0.04);
            assert_int_equal(cells[row][column][1], 0);
        }
    }
    assert_near(cells[0][5][1], -THRONG_FEATURE_UNIT, 1);
    throng_cues_free(cues);
    throng_evidence_clear(&evidence);
    throng_picture_clear(&picture);
}

static float difference_of_halves(const float *features) {
    float sum = 0;
    for (int k = 0; k < THRONG_FEATURES; k++)
        sum += k < THRONG_FEATURES / 2 ? features[k] : -features[k];
    return fabsf(sum) / THRONG_FEATURES;
}

static void the_perceptron_learns_what_no_straight_line_can(void **state) {
    (void)state;
    enum {
        STEPS = 300
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongPerceptron *perceptron = throng_perceptron_new(random);
    g_autofree ThrongBatch *batch = g_new0(ThrongBatch, 1);
    double worst = 0;
    for (int step = 0; step <= STEPS; step++) {
        for (int row = 0; row < THRONG_BATCH; row++) {
            const float halves[2] = {(float)g_rand_double(random), (float)g_rand_double(random)};
            for (int k = 0; k < THRONG_FEATURES; k++)
                batch->features[row][k] = halves[k >= THRONG_FEATURES / 2];
        }
        throng_perceptron_run(perceptron, batch);
        worst = 0;
        for (int row = 0; row < THRONG_BATCH; row++) {
            float error = batch->values.outputs[row][0] - difference_of_halves(batch->features[row]);
            memset(batch->values.outputs[row], 0, sizeof batch->values.outputs[row]);
            batch->values.outputs[row][0] = error;
            worst = MAX(worst, fabsf(error));
        }
        throng_perceptron_learn(perceptron, batch, 0.003F * (float)(STEPS - step) / STEPS);
    }
    assert_near(worst, 0, 0.04);
    throng_perceptron_free(perceptron);
}

static void the_rounded_perceptron_agrees_with_the_plain_one(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongPerceptron *perceptron = throng_perceptron_new(random);
    g_autofree ThrongBatch *batch = g_new0(ThrongBatch, 1);
    g_autofree ThrongRoundedPerceptron *rounded = g_new0(ThrongRoundedPerceptron, 1);
    for (int row = 0; row < THRONG_BATCH; row++) {
        for (int k = 0; k < THRONG_FEATURES; k++) {
            rounded->features[row][k] =
                (int16_t)g_rand_int_range(random, -THRONG_FEATURE_UNIT, 2 * THRONG_FEATURE_UNIT);
            batch->features[row][k] = (float)rounded->features[row][k] / THRONG_FEATURE_UNIT;
        }
    }
    throng_perceptron_run(perceptron, batch);
    throng_perceptron_round(perceptron, rounded);
    throng_rounded_perceptron_run(rounded, THRONG_BATCH - 1);
    for (int row = 0; row < THRONG_BATCH - 1; row++)
        for (int k = 0; k < THRONG_OUTPUTS; k++)
            assert_near(rounded->values.outputs[row][k], batch->values.outputs[row][k], 1e-3);
    throng_perceptron_free(perceptron);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooled_cues_are_the_means_of_their_cells_even_where_the_sums_wrap),
        cmocka_unit_test(the_perceptron_learns_what_no_straight_line_can),
        cmocka_unit_test(the_rounded_perceptron_agrees_with_the_plain_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
