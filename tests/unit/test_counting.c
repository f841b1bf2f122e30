#include "counting/audit_schedule.h"
#include "counting/count_curve.h"
#include "counting/count_series.h"
#include "counting/fixtures.h"
#include "counting/still_people.h"
#include "counting/user_counts.h"
#include "foreground/masks.h"
#include "support/check.h"

static ThrongCountReading reading_of(double time_s, float found) {
    return (ThrongCountReading){time_s, {found, found, NAN, NAN}, 0};
}

static ThrongAnchor audit_of(double time_s, float found, double people) {
    return (ThrongAnchor){.reading = reading_of(time_s, found), .people = people};
}

static ThrongCountEstimate estimate(const ThrongAnchor *anchors, int count, double time_s, float found) {
    g_autoptr(ThrongCounter) counter = throng_counter_fit(anchors, count, throng_bias_of_audits(anchors, count));
    ThrongCountReading reading = reading_of(time_s, found);
    return throng_counter_estimate(counter, &reading);
}

static void without_anchors_the_foreground_counts_no_one_and_not_zero(G_GNUC_UNUSED void **state) {
    assert_true(isnan(estimate(NULL, 0, 0, 100).count));
}

static void audits_correct_a_follower_that_is_far_off(G_GNUC_UNUSED void **state) {
    const ThrongAnchor audits[] = {audit_of(0, 100, 251), audit_of(60, 140, 348), audit_of(120, 80, 203),
                                   audit_of(180, 120, 297), audit_of(240, 200, 502)};
    ThrongCountEstimate count = estimate(audits, 5, 1000, 160);
    assert_in_range(count.count, 400, 460);
    assert_true(count.low < 400 && count.high > 430 && count.high - count.low < 280);
}

static void what_the_audits_find_no_one_in_is_no_one(G_GNUC_UNUSED void **state) {
    const ThrongAnchor audits[] = {audit_of(0, 4, 0), audit_of(10, 6, 0), audit_of(20, 3, 0)};
    assert_near(estimate(audits, 3, 100, 5).count, 0, 0.05);
}

static void still_people_who_flicker_are_evened_out_and_a_crowd_that_halts_is_not(G_GNUC_UNUSED void **state) {
    const float stills[2][8] = {{3, 7, 3, 7, 3, 7, 3, 7}, {0, 0, 0, 0, 400, 400, 400, 400}};
    for (int kind = 0; kind < 2; kind++) {
        ThrongAnchor audits[8];
        for (int i = 0; i < 8; i++) {
            audits[i] = audit_of(100 * i, 20, 20 + stills[kind][i]);
            audits[i].reading.still = stills[kind][i];
        }
        g_autoptr(ThrongCounter) counter = throng_counter_fit(audits, 8, (ThrongCountBias){0, 0.1});
        ThrongCountReading later = {2000, {20, 20, NAN, NAN}, stills[kind][7]};
        assert_near(throng_counter_estimate(counter, &later).count, kind ? 420 : 25, kind ? 4 : 0.5);
    }
}

static void the_blob_size_follows_the_crowding(G_GNUC_UNUSED void **state) {
    ThrongCountCurve size = {0};
    for (int i = 0; i < 8; i++) {
        throng_count_curve_add(&size, 7, 7, 0.3);
        throng_count_curve_add(&size, 255, 500, 200);
    }
    assert_near(throng_count_curve_people(&size, 7), 7, 0.3);
    assert_near(throng_count_curve_people(&size, 255), 500, 5);
}

static void a_counted_frame_has_the_count_that_the_user_gave(G_GNUC_UNUSED void **state) {
    ThrongAnchor anchors[] = {audit_of(0, 20, 20), audit_of(10, 20, 18), audit_of(10, 20, 23), audit_of(10.1, 20, 19)};
    anchors[2].is_users = anchors[3].is_users = true;
    for (int i = 2; i < 4; i++) {
        ThrongCountEstimate count = estimate(anchors, 4, anchors[i].reading.time_s, 20);
        assert_near(count.count, anchors[i].people, 1e-4);
        assert_near(count.high, count.low, 1e-3);
    }
}

static void the_interval_holds_nine_times_in_ten(G_GNUC_UNUSED void **state) {
    enum {
        CAMERAS = 300,
        AUDITS = 12
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int held = 0;
    for (int camera = 0; camera < CAMERAS; camera++) {
        double reference = exp(g_rand_double_range(random, -0.25, 0.13)),
               follower = g_rand_double_range(random, 0.5, 1.5);
        double noise = g_rand_double_range(random, 0.02, 0.25), people = 0;
        ThrongAnchor audits[AUDITS + 1];
        for (int i = 0; i <= AUDITS; i++) {
            people = g_rand_double_range(random, 20, 60);
            audits[i] = audit_of(30 * i, (float)(people * follower * (1 + g_rand_double_range(random, -noise, noise))),
                                 people * reference + g_rand_double_range(random, -3, 3));
        }
        ThrongCountEstimate count = estimate(audits, AUDITS, 1000, audits[AUDITS].reading.people[0]);
        held += count.low <= people && people <= count.high;
    }
    assert_in_range(held, 0.85 * CAMERAS, 0.98 * CAMERAS);
}

static void a_slip_of_the_hand_is_refused_and_a_common_surprise_is_not(G_GNUC_UNUSED void **state) {
    ThrongUserCount slips[] = {{350, 33, 0}, {36, 34, 0}, {1.088, 1000, 0}}, alone = {350, 33, 0};
    throng_user_counts_judge(slips, 3);
    throng_user_counts_judge(&alone, 1);
    assert_int_equal(slips[0].verdict, THRONG_COUNT_REFUSED);
    assert_int_equal(slips[1].verdict, THRONG_COUNT_PLAUSIBLE);
    assert_int_equal(slips[2].verdict, THRONG_COUNT_REFUSED);
    assert_int_equal(alone.verdict, THRONG_COUNT_REFUSED);
    ThrongUserCount alike[] = {{1088, 400, 0}, {1088, 420, 0}};
    throng_user_counts_judge(alike, 2);
    assert_int_equal(alike[0].verdict, THRONG_COUNT_SURPRISING);
}

static ThrongReferenceLook look_of(const ThrongDetection *people, int count) {
    ThrongReferenceLook look = throng_look_new();
    g_array_append_vals(look.boxes, people, count);
    throng_look_weigh_boxes(&look);
    return look;
}

static void someone_still_outlasts_a_passer_by_but_not_leaving(G_GNUC_UNUSED void **state) {
    const ThrongDetection people[] = {{{10, 10, 15, 40}, 1, {0, 0}}, {{60, 10, 15, 40}, 1, {0, 0}}};
    g_auto(ThrongReferenceLook) look = look_of(people, 2);
    ThrongImagePlane mask = throng_plane_new(100, 60);
    g_autoptr(GArray) still = throng_still_people_new();
    throng_mask_paint(&mask, people[1].box, 255);
    throng_still_people_take(still, &look, &mask);
    const struct { double covered_s, left; } steps[] = {{1, 1}, {4, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        assert_near(throng_still_people_update(still, &mask, 0.1), 1, 1e-6);
        throng_plane_fill(&mask, 255);
        assert_near(throng_still_people_update(still, &mask, steps[i].covered_s), 0, 1e-6);
        throng_plane_fill(&mask, 0);
        assert_near(throng_still_people_update(still, &mask, 0.1), steps[i].left, 1e-6);
    }
    throng_plane_clear(&mask);
}

static void a_doubtful_still_figure_is_dropped_alone_and_kept_in_a_crowd(G_GNUC_UNUSED void **state) {
    ThrongDetection people[22] = {{{300, 10, 15, 40}, 0.6F, {0, 0}}, {{400, 10, 15, 40}, 0.98F, {0, 0}}};
    for (int i = 2; i < 22; i++)
        people[i] = (ThrongDetection){{3.0F * (float)i, 10, 15, 40}, 0.6F, {0, 0}};
    g_auto(ThrongReferenceLook) look = look_of(people, 22);
    g_array_index(look.masses, ThrongMass, 1).is_confirmed = true;
    ThrongImagePlane mask = throng_plane_new(500, 60);
    throng_drop_fixtures(&look, (ThrongBackdrop){&mask, &mask, &mask}, &(ThrongPerspective){40, 0, 0, 10, 0.4});
    assert_near(throng_look_count(&look), 21, 1e-6);
    assert_near(g_array_index(look.boxes, ThrongDetection, 0).box.left, 400, 0);
    throng_plane_clear(&mask);
}

static void a_head_in_the_background_is_no_one_even_if_its_guessed_body_covers_a_walker(G_GNUC_UNUSED void **state) {
    const ThrongDetection head = {{20, 10, 15, 40}, 0.75F, {0, 0}};
    g_auto(ThrongReferenceLook) look = look_of(&head, 1);
    g_array_index(look.masses, ThrongMass, 0).shown = 0.25F;
    g_array_index(look.masses, ThrongMass, 0).is_confirmed = true;
    ThrongImagePlane mask = throng_plane_new(60, 60), empty = throng_plane_new(60, 60);
    throng_mask_paint(&mask, (ThrongBox){15, 22, 25, 38}, 255);
    throng_drop_fixtures(&look, (ThrongBackdrop){&mask, &mask, &empty}, &(ThrongPerspective){40, 0, 0, 10, 0.4});
    assert_int_equal(look.masses->len, 0);
    throng_plane_clear(&mask);
    throng_plane_clear(&empty);
}

/* The number of audits in that time, at ten frames a second. */
static int audits_in(ThrongAuditSchedule *schedule, int from_s, int to_s, float people, bool agrees) {
    int audits = 0;
    for (int step = 10 * from_s; step < 10 * to_s; step++) {
        ThrongCountReading reading = reading_of(step / 10.0, people);
        if (throng_audit_schedule_step(schedule, &reading, people, 0.1)) {
            throng_audit_schedule_begin(schedule, &reading);
            throng_audit_schedule_pay(schedule, 7);
            throng_audit_schedule_judge(schedule, agrees);
            audits++;
        }
    }
    return audits;
}

static void audits_grow_rare_while_they_agree_and_come_at_once_on_a_change(G_GNUC_UNUSED void **state) {
    ThrongAuditSchedule schedule = throng_audit_schedule_new(THRONG_EFFORT_NORMAL, 0, false);
    assert_in_range(audits_in(&schedule, 0, 3600, 100, true), 20, 40);
    assert_in_range(audits_in(&schedule, 3600, 3601, 10, true), 1, 1);
    assert_in_range(audits_in(&schedule, 3601, 3602, 300, true), 1, 1);
    assert_in_range(audits_in(&schedule, 3602, 7200, 300, false), 40, 100);
    /* With the allowance spent, a crowd that vanishes is still looked for within seconds. */
    schedule.credit = -1000;
    assert_in_range(audits_in(&schedule, 7200, 7210, 20, false), 1, 2);
}

static void relaxed_audits_wait_unless_more_people_come_than_were_checked(G_GNUC_UNUSED void **state) {
    ThrongAuditSchedule schedule = throng_audit_schedule_new(THRONG_EFFORT_NORMAL, 0, false);
    throng_audit_schedule_relax(&schedule, 30);
    assert_int_equal(audits_in(&schedule, 0, 30, 35, true), 0);
    assert_int_equal(audits_in(&schedule, 30, 31, 60, true), 1);
}

static void smoothing_evens_out_flicker_and_does_not_bridge_a_lost_view(G_GNUC_UNUSED void **state) {
    ThrongCountSeries *series = throng_count_series_new();
    for (int step = 0; step < 20000; step++) {
        ThrongCountReading reading = reading_of(step * 0.1, step % 2 ? 8 : 12);
        reading.still = step >= 100 && step < 120 ? NAN : 0;
        throng_count_series_add(series, &reading, reading.people[0]);
    }
    ThrongError error;
    assert_true(throng_count_series_finish(series, &error));
    assert_near(throng_count_series_at(series, 1500.02).smooth.people[0], 10, 0.05);
    assert_true(isnan(throng_count_series_at(series, 9.95).smooth.still));
    assert_true(isnan(throng_count_series_at(series, 11).smooth.still));
    assert_near(throng_count_series_at(series, 12.05).smooth.people[0], 10, 0.3);
    assert_near(throng_count_series_at(series, 5000).mapped, 8, 0);
    throng_count_series_free(series);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_anchors_the_foreground_counts_no_one_and_not_zero),
        cmocka_unit_test(audits_correct_a_follower_that_is_far_off),
        cmocka_unit_test(what_the_audits_find_no_one_in_is_no_one),
        cmocka_unit_test(still_people_who_flicker_are_evened_out_and_a_crowd_that_halts_is_not),
        cmocka_unit_test(the_blob_size_follows_the_crowding),
        cmocka_unit_test(a_counted_frame_has_the_count_that_the_user_gave),
        cmocka_unit_test(the_interval_holds_nine_times_in_ten),
        cmocka_unit_test(a_slip_of_the_hand_is_refused_and_a_common_surprise_is_not),
        cmocka_unit_test(someone_still_outlasts_a_passer_by_but_not_leaving),
        cmocka_unit_test(a_doubtful_still_figure_is_dropped_alone_and_kept_in_a_crowd),
        cmocka_unit_test(a_head_in_the_background_is_no_one_even_if_its_guessed_body_covers_a_walker),
        cmocka_unit_test(audits_grow_rare_while_they_agree_and_come_at_once_on_a_change),
        cmocka_unit_test(relaxed_audits_wait_unless_more_people_come_than_were_checked),
        cmocka_unit_test(smoothing_evens_out_flicker_and_does_not_bridge_a_lost_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
