#include "groups/association.h"
#include "groups/groups.h"
#include "support/check.h"
#include "support/walks.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongGroups, throng_groups_clear)

static ThrongGroups find(Walks *walks) {
    ThrongError error;
    assert_true(throng_tracks_finish(walks->tracks, &error));
    return throng_groups_find(walks->tracks, throng_group_defaults());
}

/* As in "1 2|3 4 5|". */
static void assert_groups(Walks *walks, const char *expected) {
    g_auto(ThrongGroups) groups = find(walks);
    g_autoptr(GString) text = g_string_new(NULL);
    for (const ThrongGroup *group = groups.groups; group < groups.groups + groups.count; group++)
        for (int i = 0; i < group->size; i++)
            g_string_append_printf(text, "%d%c", group->members[i], i + 1 < group->size ? ' ' : '|');
    assert_string_equal(text->str, expected);
}

static ThrongPoint standing_at(G_GNUC_UNUSED double time_s, const double *place) {
    return (ThrongPoint){place[0], place[1]};
}

/* Twelve seconds along x at 1.25 m/s. */
static void stroll(Walks *walks, double x, double y) {
    walk_by(walks, {0, x, y}, {12, x + 15, y});
}

static void a_couple_is_found_with_its_period_path_speed_spacing_and_formation(void **state) {
    stroll(*state, 0, 0);
    walk_by(*state, {0.8, 1, 0.7}, {12, 15, 0.7});
    g_auto(ThrongGroups) groups = find(*state);
    assert_int_equal(groups.count, 1);
    const ThrongGroup *couple = groups.groups;
    assert_near(couple->start_s, 0.8, 1e-9);
    assert_near(couple->end_s, 12, 1e-9);
    assert_near(couple->speed_m_s, 1.25, 1e-6);
    assert_near(couple->spacing_m, 0.7, 1e-6);
    assert_string_equal(couple->formation, "abreast");
    assert_near(throng_distance(couple->path.points[0], (ThrongPoint){1, 0.35}), 0, 1e-6);
    assert_near(throng_path_length(couple->path), 14, 0.5);
}

static void formations_are_told_apart(void **state) {
    const double places[][2] = {{0, 0},  {-0.35, 0.65}, {0, 1.3},  {0, 10},    {0.7, 10},
                                {0, 20}, {0.7, 20},     {0, 20.7}, {0.7, 20.7}};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        stroll(*state, places[i][0], places[i][1]);
    walk_by(*state, {0, 0, 30}, {12, 0, 30});
    walk_by(*state, {0, 0, 30.7}, {12, 0, 30.7});
    g_auto(ThrongGroups) groups = find(*state);
    const char *formations[] = {"V", "in file", "cluster", "standing"};
    assert_int_equal(groups.count, 4);
    for (int i = 0; i < 4; i++)
        assert_string_equal(groups.groups[i].formation, formations[i]);
}

static void those_who_meet_overtake_follow_or_keep_their_distance_are_strangers(void **state) {
    stroll(*state, 0, 0);
    walk_by(*state, {0, 15, 0.6}, {12, 0, 0.6});
    walk_by(*state, {2, 0, -0.7}, {10, 15, -0.7});
    stroll(*state, -2.2, 0);
    stroll(*state, 0, 2.2);
    assert_groups(*state, "");
}

static void six_in_two_rows_are_one_group(void **state) {
    for (int row = 0; row < 2; row++)
        for (int file = 0; file < 3; file++)
            stroll(*state, row * 0.9, file * 0.7);
    assert_groups(*state, "1 2 3 4 5 6|");
}

static void couples_in_a_busy_gallery_stay_apart(void **state) {
    for (int i = 0; i < 4; i++) {
        stroll(*state, i % 2 * 1.9, i < 2 ? 0 : 2.3);
        stroll(*state, i % 2 * 1.9, i < 2 ? 0.65 : 2.95);
    }
    for (int i = 0; i < 30; i++)
        walk_by(*state, {0, 5 + i, i % 2 ? 1.5 : -0.8}, {12, i - 7 - i % 3 * 2, i % 2 ? 1.5 : -0.8});
    g_auto(ThrongGroups) groups = find(*state);
    assert_true(groups.count >= 4);
    for (int i = 0; i < 4; i++)
        assert_true(groups.groups[i].size == 2 && groups.groups[i].members[1] == 2 * i + 2);
}

static void a_crowd_in_step_is_no_group(void **state) {
    ((Walks *)*state)->jitter_m = 0.03;
    for (int row = 0; row < 20; row++)
        for (int file = 0; file < 5; file++)
            stroll(*state, row * 0.75, file * 0.7);
    assert_groups(*state, "");
}

static void among_people_who_wait_only_those_who_came_together_are_groups(void **state) {
    Walks *walks = *state;
    walks->jitter_m = 0.02;
    for (int i = 0; i < 6; i++) {
        double came_s = 8.0 * i, x = 1.1 * i;
        walk_by(walks, {came_s, x, -8}, {came_s + 7, x, 0}, {120, x, 0});
        if (i % 3 == 0)
            walk_by(walks, {came_s, x + 0.7, -8}, {came_s + 6, x + 0.7, -1}, {came_s + 7, x, -0.7}, {120, x, -0.7});
    }
    assert_groups(walks, "1 2|5 6|");
}

static void strangers_who_follow_each_other_down_a_corridor_are_no_groups(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 40; i++) {
        double came_s = i + g_rand_double_range(random, -0.1, 0.1), y = g_rand_double_range(random, 0, 0.5);
        walk_by(*state, {1 + came_s, 0, y}, {13 + came_s, 13, y});
    }
    assert_groups(*state, "");
}

static void those_whose_company_is_in_doubt_are_counted(void **state) {
    const double spacings[] = {0.7, 1.45, 1.85};
    for (int i = 0; i < 3; i++) {
        stroll(*state, 0, 10 * i);
        stroll(*state, 0, 10 * i + spacings[i]);
    }
    walk_by(*state, {0, 0, 40}, {2, 2.5, 40});
    stroll(*state, 0, 50);
    g_auto(ThrongGroups) groups = find(*state);
    assert_int_equal(groups.count, 2);
    assert_int_equal(groups.maybe_alone, 2);
    assert_int_equal(groups.maybe_grouped, 3);
}

static void companions_stay_a_group_through_a_packed_crowd(void **state) {
    for (int i = 0; i < 2; i++)
        walk_by(*state, {0, -18, 2 + 0.6 * i}, {16, 2.25, 2 + 0.6 * i}, {60, 2.25, 2 + 0.6 * i});
    for (int row = 0; row < 9; row++)
        for (int file = 0; file < 9; file++)
            walk_by(*state, {15, row * 0.5, file * 0.5}, {60, row * 0.5, file * 0.5});
    assert_groups(*state, "1 2|");
}

static void a_couple_is_found_in_noisy_tracks_of_which_one_breaks(void **state) {
    ((Walks *)*state)->jitter_m = 0.2;
    walk_by(*state, {0, 0, 0}, {24, 30, 0});
    walk_by(*state, {0, 0, 0.7}, {11, 13.75, 0.7});
    walk_by(*state, {12, 15, 0.7}, {24, 30, 0.7});
    g_auto(ThrongGroups) groups = find(*state);
    assert_int_equal(groups.count, 1);
    assert_int_equal(groups.groups[0].size, 3);
    assert_int_equal(groups.groups[0].most_at_once, 2);
}

static void no_one_or_one_glimpse_makes_no_group(void **state) {
    assert_groups(*state, "");
    walk(*state, 0, 0, standing_at, (double[]){0, 0});
    walk(*state, 0, 0, standing_at, (double[]){0.6, 0});
    assert_groups(*state, "");
}

static void divergence_parts_a_chain_whose_links_are_as_strong_as_those_of_a_clique(void **state) {
    (void)state;
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(ThrongLink));
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < i; j++)
            g_array_append_vals(links, &(ThrongLink){j, i, 9}, 1);
    for (int i = 4; i < 33; i++)
        g_array_append_vals(links, &(ThrongLink){i, i + 1, 9}, 1);
    g_autofree int *parties = throng_associate(links, 34, 1, throng_group_defaults().divergence);
    g_autofree int *unpruned = throng_associate(links, 34, 1, INFINITY);
    assert_int_equal(parties[3], 0);
    assert_int_not_equal(parties[18], parties[19]);
    assert_int_equal(unpruned[18], unpruned[19]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_WALKS(a_couple_is_found_with_its_period_path_speed_spacing_and_formation),
        WITH_WALKS(formations_are_told_apart),
        WITH_WALKS(those_who_meet_overtake_follow_or_keep_their_distance_are_strangers),
        WITH_WALKS(six_in_two_rows_are_one_group),
        WITH_WALKS(couples_in_a_busy_gallery_stay_apart),
        WITH_WALKS(a_crowd_in_step_is_no_group),
        WITH_WALKS(among_people_who_wait_only_those_who_came_together_are_groups),
        WITH_WALKS(strangers_who_follow_each_other_down_a_corridor_are_no_groups),
        WITH_WALKS(those_whose_company_is_in_doubt_are_counted),
        WITH_WALKS(companions_stay_a_group_through_a_packed_crowd),
        WITH_WALKS(a_couple_is_found_in_noisy_tracks_of_which_one_breaks),
        WITH_WALKS(no_one_or_one_glimpse_makes_no_group),
        WITH_WALKS(divergence_parts_a_chain_whose_links_are_as_strong_as_those_of_a_clique),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
