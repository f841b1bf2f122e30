#include "flow/paths/flows.h"
#include "measure/live_meter.h"
#include "support/check.h"
#include "support/walks.h"

/* A block of people on a square lattice. `way` is given each one's place, and then `value`. */
typedef struct {
    ThrongPoint corner;
    int columns, rows;
    double density;
    double start_s, end_s;
    double value;
} Block;

static void add_block(Walks *walks, Block block, Way *way) {
    double step_m = 1 / sqrt(block.density);
    for (int row = 0; row < block.rows; row++)
        for (int column = 0; column < block.columns; column++)
            walk(walks, block.start_s, block.end_s, way,
                 (double[]){block.corner.x + column * step_m, block.corner.y + row * step_m, block.value});
}

static ThrongPoint steady(double time_s, const double *values) {
    return (ThrongPoint){values[0] + values[2] * time_s, values[1]};
}

/* Everyone is thrown to and fro, at up to `value` m/s. */
static ThrongPoint surging(double time_s, const double *values) {
    return (ThrongPoint){values[0] + values[2] * sin(2 * time_s) / 2, values[1] + values[2] * cos(2 * time_s) / 2};
}

/* Five seconds at 0.5 m/s and five at rest, `value` times. */
static ThrongPoint halting(double time_s, const double *values) {
    double going_s = floor(time_s / 10) * 5 + MIN(fmod(time_s, 10), 5);
    return (ThrongPoint){values[0] + 0.5 * MIN(going_s, 5 * values[2]), values[1]};
}

/* A stroll, and a run from `value` seconds on, for five. */
static ThrongPoint fleeing(double time_s, const double *values) {
    return (ThrongPoint){values[0] + time_s + 3 * CLAMP(time_s - values[2], 0, 5), values[1]};
}

static int count_kind(const Walks *walks, ThrongAlertKind kind) {
    int count = 0;
    for (int i = 0; i < walks->alerts.count; i++)
        count += walks->alerts.alerts[i].kind == kind;
    return count;
}

/* A crowd that is dense and stands for long raises a standstill too, which is left to the tests of that. */
static ThrongAlert only_alert(Walks *walks, ThrongAlertKind kind) {
    walks_measure(walks);
    assert_int_equal(walks->alerts.count - (kind == THRONG_ALERT_DENSITY) * count_kind(walks, THRONG_ALERT_STANDSTILL),
                     1);
    assert_int_equal(walks->alerts.alerts[0].kind, kind);
    return walks->alerts.alerts[0];
}

static void assert_no_alert(Walks *walks) {
    walks_measure(walks);
    assert_int_equal(walks->alerts.count, 0);
}

static void a_dense_knot_raises_one_alert_with_its_period_place_and_value(void **state) {
    walk_by(*state, {0, 0, 0}, {30, 0, 0});
    add_block(*state, (Block){{10, 20}, 9, 9, 6, 5, 15, 0}, steady);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_DENSITY);
    assert_near(alert.start_s, 5, 0.5);
    assert_near(alert.end_s, 15, 0.5);
    assert_near(throng_distance(alert.at, (ThrongPoint){11.6, 21.6}), 0, 1.2);
    assert_near(alert.value, 6, 0.7);
    assert_near(alert.threshold, 4, 0);
    assert_false(alert.cut_short);
}

static void twenty_five_people_at_five_a_square_metre_are_enough(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 5, 5, 0, 10, 0}, steady);
    assert_true(only_alert(*state, THRONG_ALERT_DENSITY).cut_short);
}

static void knots_far_apart_are_two_alerts(void **state) {
    add_block(*state, (Block){{0, 0}, 8, 8, 6, 0, 10, 0}, steady);
    add_block(*state, (Block){{15, 0}, 8, 8, 6, 0, 10, 0}, steady);
    walks_measure(*state);
    assert_int_equal(count_kind(*state, THRONG_ALERT_DENSITY), 2);
}

static void a_stray_far_away_does_not_hide_a_knot(void **state) {
    add_block(*state, (Block){{0, 0}, 8, 8, 6, 0, 10, 0}, steady);
    walk_by(*state, {0, 50000, 0}, {10, 50000, 0});
    assert_near(only_alert(*state, THRONG_ALERT_DENSITY).value, 6, 0.1);
    assert_contains(walks_warnings(*state), "stray rows");
}

static void a_moment_of_density_is_no_alert(void **state) {
    walk_by(*state, {0, 0, 0}, {10, 0, 0});
    add_block(*state, (Block){{5, 5}, 8, 8, 6, 4, 5, 0}, steady);
    assert_no_alert(*state);
}

static void a_full_but_steady_stream_raises_none(void **state) {
    ((Walks *)*state)->jitter_m = 0.03;
    add_block(*state, (Block){{0, 0}, 30, 10, 3, 0, 20, 0.6}, steady);
    assert_no_alert(*state);
}

static void dense_streams_through_each_other_conflict(void **state) {
    add_block(*state, (Block){{-14, 0}, 10, 6, 1, 0, 25, 1}, steady);
    add_block(*state, (Block){{5, 0.5}, 10, 6, 1, 0, 25, -1}, steady);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_CONFLICT);
    assert_near(alert.start_s, 5.5, 1);
    assert_near(alert.end_s, 13.5, 1);
    assert_near(alert.value, 2, 0.2);
    const Walks *walks = *state;
    ThrongFlows flows;
    assert_true(throng_flows_find(&flows, walks->field, walks->tracks, throng_flow_defaults(), &(ThrongError){0}));
    assert_int_equal(flows.conflict_count, 1);
    assert_true(flows.conflicts[0].start_s <= alert.start_s && alert.end_s <= flows.conflicts[0].end_s);
    throng_flows_clear(&flows);
}

static void thin_streams_through_each_other_do_not(void **state) {
    add_block(*state, (Block){{-14, 0}, 6, 4, 0.4, 0, 25, 1.3}, steady);
    add_block(*state, (Block){{5, 0.8}, 6, 4, 0.4, 0, 25, -1.3}, steady);
    assert_no_alert(*state);
}

static void a_packed_crowd_that_surges_is_turbulent(void **state) {
    add_block(*state, (Block){{0, 0}, 16, 16, 6, 0, 20, 0.2}, surging);
    const ThrongMeasures *measures = walks_measure(*state);
    assert_int_equal(count_kind(*state, THRONG_ALERT_TURBULENCE), 1);
    /* The speed window passes sin(0.8) / 0.8 of this motion, and the slice a little less. */
    double pressure = 6 * throng_square(0.2 * sin(0.8) / 0.8);
    assert_near(measures->areas[0].pressure_peak, pressure, 0.15 * pressure);
}

static void a_packed_crowd_in_which_each_sways_alone_is_not(void **state) {
    ((Walks *)*state)->jitter_m = 0.08;
    add_block(*state, (Block){{0, 0}, 16, 16, 6, 0, 20, 0}, steady);
    only_alert(*state, THRONG_ALERT_DENSITY);
}

static void a_crowd_that_halts_again_and_again_is_stop_and_go(void **state) {
    add_block(*state, (Block){{0, 0}, 30, 6, 2.5, 0, 39, 4}, halting);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_STOP_AND_GO);
    assert_near(alert.start_s, 5, 1);
    assert_near(alert.end_s, 36, 1);
    assert_near(alert.value, 4, 0);
}

static void one_halt_is_not(void **state) {
    add_block(*state, (Block){{0, 0}, 30, 6, 2.5, 0, 39, 1}, halting);
    assert_no_alert(*state);
}

static void a_crowd_that_breaks_into_a_run_raises_an_alert(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 4, 0.3, 0, 25, 10}, fleeing);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_RUNNING);
    assert_near(alert.start_s, 10, 0.5);
    assert_near(alert.end_s, 15, 0.5);
    assert_near(alert.value, 20, 0.1);
}

static void a_race_does_not(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 4, 0.3, 0, 25, 3.5}, steady);
    assert_no_alert(*state);
}

static void two_joggers_do_not(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 4, 0.3, 0, 25, 1.3}, steady);
    add_block(*state, (Block){{0, 9}, 1, 2, 1, 0, 25, 10}, fleeing);
    assert_no_alert(*state);
}

static void cyclists_do_not_at_any_speed(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 4, 0.3, 0, 40, 1.3}, steady);
    add_block(*state, (Block){{0, 12}, 2, 2, 0.2, 5, 12, 3.3}, steady);
    add_block(*state, (Block){{-90, 12}, 5, 3, 0.2, 20, 27, 5.5}, steady);
    assert_no_alert(*state);
}

static void a_crowd_that_comes_running_into_view_does(void **state) {
    add_block(*state, (Block){{0, 0}, 5, 4, 0.3, 0, 25, 1.3}, steady);
    add_block(*state, (Block){{-30, 12}, 4, 2, 0.3, 10, 17, 3.3}, steady);
    assert_near(only_alert(*state, THRONG_ALERT_RUNNING).value, 8, 0.1);
}

static ThrongPoint sprinting(double time_s, const double *values) {
    return (ThrongPoint){values[0] + time_s + 5 * CLAMP(time_s - values[2], 0, 4), values[1]};
}

static void so_do_a_few_of_a_large_crowd_who_sprint_as_fast_as_cyclists(void **state) {
    add_block(*state, (Block){{0, 0}, 20, 10, 0.3, 0, 25, 1}, steady);
    add_block(*state, (Block){{0, 22}, 3, 2, 0.3, 0, 25, 10}, sprinting);
    assert_near(only_alert(*state, THRONG_ALERT_RUNNING).value, 6, 0.1);
}

/* At 0.5 m/s, but for a halt from 10 s until `value`. */
static ThrongPoint stopping(double time_s, const double *values) {
    return (ThrongPoint){values[0] + 0.5 * (time_s - CLAMP(time_s - 10, 0, values[2] - 10)), values[1]};
}

static void a_dense_crowd_that_has_stopped_raises_an_alert_until_it_moves_again(void **state) {
    add_block(*state, (Block){{0, 0}, 14, 10, 3.4, 0, 45, 30}, stopping);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_STANDSTILL);
    assert_near(alert.start_s, 10, 1);
    assert_near(alert.end_s, 30, 1);
    assert_near(alert.value, 3.4, 0.1);
    assert_false(alert.cut_short);
}

static void a_short_wait_does_not(void **state) {
    add_block(*state, (Block){{0, 0}, 14, 10, 3.4, 0, 30, 17}, stopping);
    assert_no_alert(*state);
}

static void an_alert_lasts_over_time_that_was_not_observed(void **state) {
    add_block(*state, (Block){{0, 0}, 8, 8, 6, 0, 40, 0}, steady);
    walks_blind(*state, 8, 30);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_DENSITY);
    assert_near(alert.end_s, 40, 0.2);
    assert_near(alert.unobserved_s, 22, 1e-6);
}

static void an_alert_ends_when_its_place_is_first_seen_to_be_safe(void **state) {
    walk_by(*state, {0, 20, 0}, {40, 20, 9});
    add_block(*state, (Block){{0, 0}, 8, 8, 6, 0, 9, 0}, steady);
    walks_blind(*state, 8, 30);
    ThrongAlert alert = only_alert(*state, THRONG_ALERT_DENSITY);
    assert_near(alert.end_s, 30, 1e-6);
    assert_false(alert.cut_short);
}

static void two_short_moments_around_a_gap_make_no_alert(void **state) {
    walk_by(*state, {0, 20, 0}, {20, 20, 9});
    add_block(*state, (Block){{0, 0}, 8, 8, 6, 7, 11, 0}, steady);
    walks_blind(*state, 8, 10);
    assert_no_alert(*state);
}

/* A live meter on a floor of 20 m by 10 m. */
typedef struct {
    ThrongLiveMeter *meter;
    ThrongField *field;
    ThrongSite site;
    double time_s;
    int raised[THRONG_ALERT_KINDS], ended[THRONG_ALERT_KINDS], cut_short;
} Live;

static void note_alert(const ThrongAlert *alert, bool is_over, void *user) {
    Live *live = user;
    (is_over ? live->ended : live->raised)[alert->kind]++;
    live->cut_short += alert->cut_short;
}

static int live_open(void **state) {
    Live *live = *state = g_new0(Live, 1);
    live->meter = throng_live_meter_new(throng_measure_defaults(), throng_alert_defaults(), note_alert, live);
    live->field = throng_field_new(throng_grid_covering((ThrongPoint){0, 0}, (ThrongPoint){20, 10}, 0.5), 0, 0.5);
    throng_live_meter_begin(live->meter, &live->site);
    return 0;
}

static int live_close(void **state) {
    Live *live = *state;
    throng_live_meter_free(live->meter);
    throng_field_free(live->field);
    g_free(live);
    return 0;
}

#define WITH_LIVE(test) cmocka_unit_test_setup_teardown(test, live_open, live_close)

/* Shows a crowd on the squares of 4 m whose bits are set, from left to right. */
static void show(Live *live, double seconds, unsigned squares, float density, float speed) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int cell = 0; cell < throng_grid_size(&live->field->grid); cell++) {
        ThrongParcel parcel = {.at = throng_grid_centre(&live->field->grid, cell), .vx = speed, .people = density / 4};
        if (squares >> (int)(parcel.at.x / 4) & 1 && fabs(parcel.at.y - 5) < 2)
            g_array_append_val(parcels, parcel);
    }
    for (int slice = 0; slice < 2 * seconds; slice++, live->time_s += 0.5)
        throng_live_meter_push(live->meter, live->field, (ThrongPeriod){live->time_s, live->time_s + 0.5}, parcels);
}

static void unknown_motion_ends_no_alert_that_needs_it(void **state) {
    Live *live = *state;
    show(live, 12, 2, 3.6F, 0);
    show(live, 60, 2, 3.6F, NAN);
    assert_true(throng_live_meter_readings(live->meter)->lacks_motion);
    assert_true(live->raised[THRONG_ALERT_STANDSTILL] == 1 && !live->ended[THRONG_ALERT_STANDSTILL]);
    show(live, 6, 2, 1, NAN);
    assert_true(live->ended[THRONG_ALERT_STANDSTILL] == 1 && !live->cut_short);
}

static void a_new_survey_that_loses_the_crowd_ends_no_alert_until_people_walk_there(void **state) {
    Live *live = *state;
    show(live, 5, 2, 6, 0);
    throng_live_meter_begin(live->meter, &live->site);
    show(live, 60, 2, 0.02F, 0);
    assert_true(isnan(throng_live_meter_readings(live->meter)->speed_m_s));
    assert_true(live->raised[THRONG_ALERT_DENSITY] == 1 && !live->ended[THRONG_ALERT_DENSITY]);
    show(live, 6, 2, 0.5F, 1.2F);
    assert_int_equal(live->ended[THRONG_ALERT_DENSITY], 1);
}

static void after_a_new_survey_that_agrees_an_alert_ends_as_ever(void **state) {
    Live *live = *state;
    show(live, 5, 2, 6, 0);
    throng_live_meter_begin(live->meter, &live->site);
    show(live, 2, 2, 6, 0);
    show(live, 6, 0, 0, 0);
    assert_true(live->raised[THRONG_ALERT_DENSITY] == 1 && live->ended[THRONG_ALERT_DENSITY] == 1);
}

static void an_alert_that_grows_into_another_is_not_over_before_that_one(void **state) {
    Live *live = *state;
    show(live, 3, 1 | 16, 6, 0.5F);
    show(live, 20, 31, 6, 0.5F);
    assert_true(live->raised[THRONG_ALERT_DENSITY] == 2 && !live->ended[THRONG_ALERT_DENSITY]);
    throng_live_meter_cut_short(live->meter);
    assert_true(live->ended[THRONG_ALERT_DENSITY] == 2 && live->cut_short == 2);
}

static void where_motion_is_not_seen_the_run_says_which_alerts_it_cannot_raise(void **state) {
    for (int frame = 0; frame < 100; frame++)
        add_block(*state, (Block){{0, 0}, 6, 6, 6, frame / 10.0, frame / 10.0, 0}, steady);
    only_alert(*state, THRONG_ALERT_DENSITY);
    assert_contains(walks_warnings(*state), "high density is the only alert");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WALKS(a_dense_knot_raises_one_alert_with_its_period_place_and_value),
        WITH_WALKS(twenty_five_people_at_five_a_square_metre_are_enough),
        WITH_WALKS(knots_far_apart_are_two_alerts),
        WITH_WALKS(a_stray_far_away_does_not_hide_a_knot),
        WITH_WALKS(a_moment_of_density_is_no_alert),
        WITH_WALKS(a_full_but_steady_stream_raises_none),
        WITH_WALKS(dense_streams_through_each_other_conflict),
        WITH_WALKS(thin_streams_through_each_other_do_not),
        WITH_WALKS(a_packed_crowd_that_surges_is_turbulent),
        WITH_WALKS(a_packed_crowd_in_which_each_sways_alone_is_not),
        WITH_WALKS(a_crowd_that_halts_again_and_again_is_stop_and_go),
        WITH_WALKS(one_halt_is_not),
        WITH_WALKS(a_crowd_that_breaks_into_a_run_raises_an_alert),
        WITH_WALKS(a_race_does_not),
        WITH_WALKS(two_joggers_do_not),
        WITH_WALKS(cyclists_do_not_at_any_speed),
        WITH_WALKS(a_crowd_that_comes_running_into_view_does),
        WITH_WALKS(so_do_a_few_of_a_large_crowd_who_sprint_as_fast_as_cyclists),
        WITH_WALKS(a_dense_crowd_that_has_stopped_raises_an_alert_until_it_moves_again),
        WITH_WALKS(a_short_wait_does_not),
        WITH_WALKS(an_alert_lasts_over_time_that_was_not_observed),
        WITH_WALKS(an_alert_ends_when_its_place_is_first_seen_to_be_safe),
        WITH_WALKS(two_short_moments_around_a_gap_make_no_alert),
        WITH_LIVE(unknown_motion_ends_no_alert_that_needs_it),
        WITH_LIVE(a_new_survey_that_loses_the_crowd_ends_no_alert_until_people_walk_there),
        WITH_LIVE(after_a_new_survey_that_agrees_an_alert_ends_as_ever),
        WITH_LIVE(an_alert_that_grows_into_another_is_not_over_before_that_one),
        WITH_WALKS(where_motion_is_not_seen_the_run_says_which_alerts_it_cannot_raise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
