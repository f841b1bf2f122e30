#include "core/geometry.h"
#include "core/statistics.h"
#include "fit/calibrate/descent.h"
#include "support/check.h"

enum {
    DIMENSIONS = 4,
    TRIES = 20,
    ROUNDS = 10
};

typedef GArray *Model(const double *at, double noise);

static GArray *residuals_of(const double *values, int count) {
    return g_array_append_vals(throng_values_new(), values, count);
}

/* Best at 0.3 in the first and where the second and third add up to 1.2. The fourth does nothing. */
static GArray *ridge(const double *at, double noise) {
    return residuals_of((double[]){20 * (at[0] * at[0] - 0.09) + noise, 10 * (at[1] + at[2] - 1.2) - noise}, 2);
}

/* Best beyond the cube, and cannot be run in a part of it. */
static GArray *edge(const double *at, double noise) {
    return at[1] < 0.3 ? NULL : residuals_of((double[]){10 * (at[0] - 1.2) + noise, 10 * (at[1] - at[0] + 0.3)}, 2);
}

static ThrongDescent searched(Model *model, int seed) {
    ThrongDescent search = throng_descent_new(DIMENSIONS, (ThrongGuess){{0.8, 0.2, 0.2, 0.5}}, seed);
    for (int round = 0; round <= ROUNDS; round++) {
        ThrongAttempt *attempts = throng_descent_propose(&search, TRIES, round == 0);
        for (int i = 0; i < TRIES; i++) {
            ThrongRandom random = throng_random_new(attempts[i].seed, 0);
            attempts[i].residuals = model(attempts[i].guess.at, 0.5 * throng_random_normal(&random));
        }
        if (round == 0)
            assert_true(throng_descent_jump(&search));
        else
            throng_descent_step(&search, 0.87);
    }
    return search;
}

static void a_noisy_fit_finds_what_the_data_fix_and_knows_what_they_leave_open(G_GNUC_UNUSED void **state) {
    for (int seed = 0; seed < 20; seed++) {
        g_auto(ThrongDescent) search = searched(ridge, seed);
        assert_near(search.centre.at[0], 0.3, 0.04);
        assert_near(search.centre.at[1] + search.centre.at[2], 1.2, 0.05);
        assert_near(search.centre.at[3], 0.5, 0.15);
        ThrongGuess leeway = throng_descent_leeway(&search);
        assert_true(leeway.at[0] < 0.25 && leeway.at[1] > 0.25 && leeway.at[2] > 0.25 && leeway.at[3] > 0.5);
    }
}

static void a_fit_keeps_to_its_ranges_and_to_what_can_be_run(G_GNUC_UNUSED void **state) {
    for (int seed = 0; seed < 20; seed++) {
        g_auto(ThrongDescent) search = searched(edge, seed);
        assert_near(search.centre.at[0], 1, 1e-9);
        assert_near(search.centre.at[1], 0.7, 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_noisy_fit_finds_what_the_data_fix_and_knows_what_they_leave_open),
        cmocka_unit_test(a_fit_keeps_to_its_ranges_and_to_what_can_be_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
