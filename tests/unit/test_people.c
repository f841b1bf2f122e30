/* The detector's kernels, against plain arithmetic. */
#include "detect/learnt/lattice.h"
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
    int16_t cells[THRONG_CUE_COLUMNS][THRONG_CUE_ROWS][THRONG_CUES];
    for (int column = 0; column < THRONG_CUE_COLUMNS; column++)
        throng_cues_pool(cues, throng_place_at(&bodies, (ThrongPoint){-30 + 36 * column, 400}),
                         (int16_t *)cells[column]);
    for (int row = 2; row < 10; row++) {
        for (int column = 1; column < THRONG_CUE_COLUMNS - 1; column++) {
            assert_near(cells[column][row][0] / (double)THRONG_FEATURE_UNIT, column < THRONG_CUE_COLUMNS / 2 ? 1 : 0.5,
                        0.04);
            assert_int_equal(cells[column][row][1], 0);
        }
    }
    assert_near(cells[5][0][1], -THRONG_FEATURE_UNIT, 1);
    throng_cues_free(cues);
    throng_evidence_clear(&evidence);
    throng_picture_clear(&picture);
}

/* People grow to the right here, so the cells do too. */
static void the_lattice_suggests_the_places_around_a_figure_and_centres_their_grids(void **state) {
    (void)state;
    enum {
        LEFT = 190,
        RIGHT = 210,
        TOP = 220,
        FEET = 300
    };
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    ThrongEvidence evidence = throng_evidence_new(WIDTH, HEIGHT);
    for (int y = TOP; y < FEET; y++)
        memset(throng_row(&evidence.solid, y) + LEFT, 255, RIGHT - LEFT);
    ThrongBodySizes bodies = {{40, 0.2, 0, 10, 0.36}, 1, 0};
    ThrongCues *cues = throng_cues_new(WIDTH, HEIGHT, &bodies);
    throng_cues_load(cues, &picture, &evidence);
    g_auto(ThrongLatticeRow) row = throng_lattice_row_new(cues, &bodies, WIDTH, HEIGHT);
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(int));
    throng_lattice_row_lay(&row, FEET, 0.3);
    assert_true(throng_lattice_row_x(&row, 0) < 0 && throng_lattice_row_x(&row, row.count - 1) > WIDTH);
    throng_lattice_row_suggest(&row, indices);
    assert_in_range(indices->len, 3, 4);
    for (guint i = 0; i < indices->len; i++) {
        int index = g_array_index(indices, int, i);
        ThrongPlace place = throng_lattice_row_place(&row, index);
        const int16_t *waist = throng_lattice_row_features(&row, index) + (ptrdiff_t)THRONG_CUE_ROWS / 2 * THRONG_CUES;
        double sum = 0, moment = 0;
        for (ptrdiff_t column = 0; column < THRONG_CUE_COLUMNS; column++) {
            sum += waist[column * THRONG_COLUMN_FEATURES];
            moment += waist[column * THRONG_COLUMN_FEATURES] * ((double)column + 0.5 - THRONG_CUE_COLUMNS / 2.0);
        }
        assert_near(place.x + moment / sum * THRONG_CELL_WIDTH * place.span, (LEFT + RIGHT) / 2.0, 2);
    }
    throng_lattice_row_lay(&row, TOP - 5, 0.3);
    throng_lattice_row_suggest(&row, indices);
    assert_int_equal(indices->len, 0);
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
    static int16_t features[THRONG_BATCH][THRONG_FEATURES];
    for (int row = 0; row < THRONG_BATCH; row++) {
        rounded->features[row] = features[row];
        for (int k = 0; k < THRONG_FEATURES; k++) {
            features[row][k] = (int16_t)g_rand_int_range(random, -THRONG_FEATURE_UNIT, 2 * THRONG_FEATURE_UNIT);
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
        cmocka_unit_test(the_lattice_suggests_the_places_around_a_figure_and_centres_their_grids),
        cmocka_unit_test(the_perceptron_learns_what_no_straight_line_can),
        cmocka_unit_test(the_rounded_perceptron_agrees_with_the_plain_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
