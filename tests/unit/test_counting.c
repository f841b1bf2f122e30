#include <math.h>

#include "counting/blob_size.h"
#include "counting/count_series.h"
#include "support/check.h"

static const ThrongCountPrior PRIOR = {.factor_sd = 0.15, .unseen_sd = 2, .noise = 0.35};

static void with_nothing_counted_the_count_is_what_showed(void **state) {
    (void)state;
    ThrongBlobSize calibration = throng_calibrate_counts(PRIOR, NULL, 0);
    ThrongCountEstimate estimate = throng_estimate_count(&calibration, 100, 0);
    assert_near(estimate.count, 100, 1e-9);
    assert_near(estimate.high, 100 + 1.645 * sqrt(15 * 15 + 2 * 2 + 2 * 2 + 0.35 * 0.35 * 100.5), 0.01);
    assert_true(estimate.low > 75 && estimate.low < 85);
}

static void five_counts_correct_a_blob_size_that_was_far_off(void **state) {
    (void)state;
    const ThrongCountPair pairs[] = {{100, 251, 0}, {140, 348, 60}, {80, 203, 120}, {120, 297, 180}, {200, 502, 240}};
    ThrongBlobSize calibration = throng_calibrate_counts(PRIOR, pairs, 5);
    ThrongCountEstimate estimate = throng_estimate_count(&calibration, 300, 1000);
    assert_near(estimate.count, 750, 15);
    assert_true(estimate.low < 750 && estimate.high > 750 && estimate.high - estimate.low < 110);
}

static void people_who_never_move_are_added_not_multiplied(void **state) {
    (void)state;
    const ThrongCountPair pairs[] = {{5, 13, 0}, {40, 48, 60}, {10, 18, 120}, {30, 38, 180}, {20, 28, 240}};
    ThrongBlobSize calibration = throng_calibrate_counts(PRIOR, pairs, 5);
    assert_near(throng_estimate_count(&calibration, 2, 1000).count, 10, 1.5);
}

static void a_counted_frame_has_the_count_that_the_user_gave(void **state) {
    (void)state;
    const ThrongCountPair pairs[] = {{20, 20, 0}, {20, 23, 10}, {20, 19, 10.1}};
    ThrongBlobSize calibration = throng_calibrate_counts(PRIOR, pairs, 3);
    for (int i = 0; i < 3; i++) {
        ThrongCountEstimate estimate = throng_estimate_count(&calibration, 20, pairs[i].time_s);
        assert_near(estimate.count, pairs[i].counted, 1e-9);
        assert_near(estimate.high, estimate.low, 1e-6);
    }
}

static void smoothing_evens_out_flicker_and_does_not_bridge_a_lost_view(void **state) {
    (void)state;
    ThrongCountSeries *series = throng_count_series_new();
    for (int step = 0; step < 20000; step++)
        throng_count_series_add(series, step * 0.1, step >= 100 && step < 120 ? NAN : step % 2 ? 8.0 : 12.0);
    ThrongError error;
    assert_true(throng_count_series_finish(series, &error));
    assert_near(throng_count_series_mean(series), 10, 1e-6);
    assert_near(throng_count_series_at(series, 1500.02).smooth, 10, 0.05);
    assert_true(isnan(throng_count_series_at(series, 9.95).smooth));
    assert_true(isnan(throng_count_series_at(series, 11).smooth));
    assert_near(throng_count_series_at(series, 12.05).smooth, 10, 0.3);
    assert_near(throng_count_series_at(series, 5000).shown, 8, 0);
    throng_count_series_free(series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_nothing_counted_the_count_is_what_showed),
        cmocka_unit_test(five_counts_correct_a_blob_size_that_was_far_off),
        cmocka_unit_test(people_who_never_move_are_added_not_multiplied),
        cmocka_unit_test(a_counted_frame_has_the_count_that_the_user_gave),
        cmocka_unit_test(smoothing_evens_out_flicker_and_does_not_bridge_a_lost_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
