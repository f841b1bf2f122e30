#include "support/check.h"
#include "support/walks.h"

/* Along the y axis, so that walking towards greater x is forward. */
static ThrongLine door = {"door", {0, -2}, {0, 2}};

static const ThrongLineCount *count(Walks *walks) {
    walks->site = (ThrongSite){.lines = &door, .line_count = 1};
    return walks_measure(walks)->lines;
}

static void assert_counts(const ThrongLineCount *line, int forward, int backward) {
    assert_near(line->forward, forward, 0);
    assert_near(line->backward, backward, 0);
}

static void each_passage_has_its_direction_id_and_first_frame_past_the_line(void **state) {
    walk_by(*state, {0, 3.05, 1}, {6, -2.95, 1});
    walk_by(*state, {0, -1.05, 0}, {3, 1.95, 0});
    const ThrongLineCount *line = count(*state);
    assert_counts(line, 1, 1);
    assert_true(line->crossings[0].id == 2 && line->crossings[0].frame == 11 && line->crossings[0].forward);
    assert_true(line->crossings[1].id == 1 && line->crossings[1].frame == 31 && !line->crossings[1].forward);
    assert_near(line->flow_in_use_per_s, 0.5, 1e-9);
}

static void someone_who_waits_on_the_line_is_counted_once(void **state) {
    ((Walks *)*state)->jitter_m = 0.15;
    walk_by(*state, {0, -2, 0}, {2, 0, 0}, {60, 0, 0}, {62, 2, 0});
    assert_counts(count(*state), 1, 0);
}

static void new_ids_within_the_dead_band_add_nothing(void **state) {
    ((Walks *)*state)->jitter_m = 0.15;
    for (int i = 0; i < 15; i++)
        walk_by(*state, {4 * i, 0, 0}, {4 * i + 3, 0, 0});
    assert_counts(count(*state), 0, 0);
}

static void turning_back_within_the_dead_band_is_no_passage(void **state) {
    walk_by(*state, {0, -2, 0}, {2, 0.2, 0}, {4, -2, 0});
    assert_counts(count(*state), 0, 0);
}

static void forward_and_backward_of_one_wanderer_never_differ_by_more_than_one(void **state) {
    Walks *walks = *state;
    double stops[400][3] = {{0}};
    for (int i = 0; i < 400; i++) {
        stops[i][0] = i;
        stops[i][1] = g_rand_double_range(walks->random, -0.6, 0.6);
    }
    walks->jitter_m = 0.1;
    walk_stops(walks, (const double(*)[3])stops, 400);
    const ThrongLineCount *line = count(walks);
    assert_true(line->crossing_count > 50);
    for (int i = 1; i < line->crossing_count; i++)
        assert_true(line->crossings[i].forward != line->crossings[i - 1].forward);
}

static void people_past_the_ends_are_not_counted(void **state) {
    walk_by(*state, {0, -2, 2.1}, {4, 2, 2.1});
    walk_by(*state, {0, -2, -30}, {4, 2, -30});
    walk_by(*state, {0, -2, 1}, {2, -0.1, 1}, {4, -0.1, 3}, {5, 0.1, 3}, {7, 0.1, 1}, {9, 2, 1});
    assert_counts(count(*state), 0, 0);
}

static void a_round_through_the_line_and_back_past_its_end_counts_each_time(void **state) {
    walk_by(*state, {0, -1, 0}, {2, 1, 0}, {5, 1, 3}, {7, -1, 3}, {10, -1, 0}, {12, 1, 0});
    assert_counts(count(*state), 2, 0);
}

static void stopping_exactly_on_the_line_is_one_crossing_even_without_a_dead_band(void **state) {
    Walks *walks = *state;
    walk_by(walks, {0, -1, 0}, {1, 0, 0}, {3, 0, 0}, {4, 1, 0});
    walk_by(walks, {0, -1, 1}, {1, 0, 1}, {3, 0, 1}, {4, -1, 1});
    walks_finish(walks);
    walks->input.settings.dead_band_m = 0;
    const ThrongLineCount *line = count(walks);
    assert_counts(line, 1, 0);
    assert_int_equal(line->crossings[0].frame, 31);
}

static void someone_just_before_the_line_when_the_run_begins_is_counted(void **state) {
    walk_by(*state, {0, -0.1, 0}, {3, 2, 0});
    assert_counts(count(*state), 1, 0);
}

static void a_line_where_the_tracks_end_is_unknown_and_says_so(void **state) {
    for (int i = 0; i < 5; i++)
        walk_by(*state, {i, -4, 0}, {i + 4, 0.1, 0});
    const ThrongLineCount *line = count(*state);
    assert_true(isnan(line->forward) && isnan(line->flow_per_s) && isnan(line->samples[0].forward));
    assert_contains(walks_warnings(*state), "Line \"door\" is not counted");
}

static void a_line_at_the_edge_of_the_view_is_unknown_and_says_so(void **state) {
    walk_by(*state, {0, -4, 0}, {3, -1, 0});
    walks_view_up_to(*state, 0);
    assert_true(isnan(count(*state)->forward));
    assert_contains(walks_warnings(*state), "Move it further into the view");
}

static void tracks_that_break_on_the_line_are_owned_up_to(void **state) {
    walk_by(*state, {0, -2, 1}, {4, 2, 1});
    for (int i = 0; i < 3; i++) {
        walk_by(*state, {i, -2, 0}, {i + 2, -0.1, 0});
        walk_by(*state, {i + 2.2, 0.1, 0}, {i + 4, 2, 0});
    }
    assert_counts(count(*state), 1, 0);
    assert_contains(walks_warnings(*state), "6 tracks begin or end within 25 cm");
}

/* Two people a second forward, and one backward, for a minute. */
static void add_streams(Walks *walks) {
    for (int i = 0; i < 180; i++) {
        double start_s = i / 3.0, y = g_rand_double_range(walks->random, -1.7, 1.7), x = i % 3 ? -4 : 4;
        walk_by(walks, {start_s, x, y}, {start_s + g_rand_double_range(walks->random, 5, 8), -x, y});
    }
}

static void the_flux_of_the_field_agrees_with_the_tracks(void **state) {
    add_streams(*state);
    assert_counts(count(*state), 120, 60);
    const ThrongLineCount *line = walks_measure_field(*state)->lines;
    assert_near(line->forward, 120, 3);
    assert_near(line->backward, 60, 2);
    assert_near(line->samples[2].flow_per_s, 3, 0.3);
}

static ThrongPoint swaying(double time_s, const double *start) {
    return (ThrongPoint){start[0] + start[2] * time_s + 0.05 * sin(2 * time_s), start[1]};
}

static void a_swaying_crowd_has_no_flux_and_a_creeping_one_has(void **state) {
    for (int i = 0; i < 12; i++) {
        walk(*state, 0, 100, swaying, (double[]){0, 0.1 * i - 1.6, 0});
        walk(*state, 0, 100, swaying, (double[]){-1 - 0.3 * i, 1, 0.06});
    }
    count(*state);
    const ThrongLineCount *line = walks_measure_field(*state)->lines;
    assert_near(line->forward, 12, 1);
    assert_near(line->backward, 0, 1);
}

static void flow_in_unobserved_time_is_unknown_and_does_not_thin_the_mean(void **state) {
    Walks *walks = *state;
    add_streams(walks);
    walks_blind(walks, 20, 40);
    count(walks);
    const ThrongLineCount *line = walks_measure_field(walks)->lines;
    assert_true(isnan(line->samples[2].flow_per_s) && isnan(line->samples[3].forward));
    assert_near(line->observed_share, 0.7, 0.02);
    assert_near(line->flow_per_s, 2.55, 0.15);
}

static ThrongPoint eastwards(double time_s, const double *values) {
    return (ThrongPoint){1.25 * (time_s - values[0]) - 5, values[1]};
}

/* People walk singly over a near and a far line for two minutes. For 20 s a crowd joins those at the near one. */
static void add_passers(Walks *walks, bool with_untracked) {
    for (int i = 0; i < 56; i++) {
        walk(walks, 2 * i, 2 * i + 8, eastwards, (double[]){2 * i, 1 + i % 3});
        if (with_untracked)
            walk(walks, 2 * i, 2 * i + 8, eastwards, (double[]){2 * i, 21 + i % 3});
    }
    for (int i = 0; with_untracked && i < 80; i++)
        walk(walks, 46 + i / 4.0, 54 + i / 4.0, eastwards, (double[]){46 + i / 4.0, 0.5 + i % 4});
}

static void each_line_and_zone_leaves_the_tracks_only_where_and_when_they_miss_people(void **state) {
    Walks *all = *state;
    void *other = NULL;
    walks_open(&other);
    add_passers(all, true);
    add_passers(other, false);
    walks_finish(other);
    ThrongLine lines[] = {{"near", {0, 0}, {0, 4}}, {"far", {0, 20}, {0, 24}}};
    ThrongZone zone = {"near", {(ThrongPoint[]){{-2, 0}, {2, 0}, {2, 4}, {-2, 4}}, 4}};
    all->site = (ThrongSite){.lines = lines, .line_count = 2, .zones = &zone, .zone_count = 1};
    double people_mean = walks_measure(all)->areas[1].people_mean;
    all->input.through_camera = true;
    all->input.trajectories = ((Walks *)other)->tracks;
    const ThrongMeasures *measures = walks_measure(all);
    assert_near(measures->lines[0].forward, 56 + 80, 3);
    assert_near(measures->lines[0].tracked_share, 0.8, 0.06);
    assert_false(measures->lines[0].crossings[0].from_field);
    assert_near(measures->lines[1].forward, 56, 2);
    assert_near(measures->lines[1].tracked_share, 0, 0);
    assert_near(measures->areas[1].people_mean, people_mean, 0.05 * people_mean);
    assert_contains(walks_warnings(all), "line \"far\" for 100 %");
    walks_close(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WALKS(each_line_and_zone_leaves_the_tracks_only_where_and_when_they_miss_people),
        WITH_WALKS(each_passage_has_its_direction_id_and_first_frame_past_the_line),
        WITH_WALKS(someone_who_waits_on_the_line_is_counted_once),
        WITH_WALKS(new_ids_within_the_dead_band_add_nothing),
        WITH_WALKS(turning_back_within_the_dead_band_is_no_passage),
        WITH_WALKS(forward_and_backward_of_one_wanderer_never_differ_by_more_than_one),
        WITH_WALKS(people_past_the_ends_are_not_counted),
        WITH_WALKS(a_round_through_the_line_and_back_past_its_end_counts_each_time),
        WITH_WALKS(stopping_exactly_on_the_line_is_one_crossing_even_without_a_dead_band),
        WITH_WALKS(someone_just_before_the_line_when_the_run_begins_is_counted),
        WITH_WALKS(a_line_where_the_tracks_end_is_unknown_and_says_so),
        WITH_WALKS(a_line_at_the_edge_of_the_view_is_unknown_and_says_so),
        WITH_WALKS(tracks_that_break_on_the_line_are_owned_up_to),
        WITH_WALKS(the_flux_of_the_field_agrees_with_the_tracks),
        WITH_WALKS(a_swaying_crowd_has_no_flux_and_a_creeping_one_has),
        WITH_WALKS(flow_in_unobserved_time_is_unknown_and_does_not_thin_the_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
