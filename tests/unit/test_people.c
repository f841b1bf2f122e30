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
    float features[THRONG_FEATURES], cells[THRONG_CUE_ROWS][THRONG_CUE_COLUMNS][THRONG_CUES];
    throng_cues_pool(cues, throng_place_at(&bodies, (ThrongPoint){150, 400}), features);
    memcpy(cells, features, sizeof cells);
    for (int row = 2; row < 10; row++) {
        for (int column = 1; column < THRONG_CUE_COLUMNS - 1; column++) {
            assert_near(cells[row][column][0], column < THRONG_CUE_COLUMNS / 2 ? 1 : 0.5, 0.04);
            assert_near(cells[row][column][1], 0, 1e-6);
        }
    }
    assert_near(cells[0][5][1], -1, 1e-6);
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
        throng_perceptron_run(perceptron, batch, THRONG_BATCH);
        worst = 0;
        for (int row = 0; row < THRONG_BATCH; row++) {
            float error = batch->outputs[row][0] - difference_of_halves(batch->features[row]);
            memset(batch->outputs[row], 0, sizeof batch->outputs[row]);
            batch->outputs[row][0] = error;
            worst = MAX(worst, fabsf(error));
        }
        throng_perceptron_learn(perceptron, batch, 0.003F * (float)(STEPS - step) / STEPS);
    }
    assert_near(worst, 0, 0.04);
    throng_perceptron_free(perceptron);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pooled_cues_are_the_means_of_their_cells_even_where_the_sums_wrap),
        cmocka_unit_test(the_perceptron_learns_what_no_straight_line_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
