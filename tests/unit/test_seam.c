#include "support/check.h"

#include "batch/seam.h"

enum {
    SEAM_S = 900,
    REACH_S = 5
};

static json_t *line_of(double first_s, double last_s) {
    return json_pack("{s[ff] s[]}", "observed", first_s, last_s, "forward");
}

static void add_passage(const json_t *line, double time_s) {
    for (int i = 0; i < 2; i++)
        json_array_append_new(json_object_get(line, "forward"), json_real(time_s));
}

static double handover(const json_t *before, const json_t *after) {
    return throng_seam_handover((ThrongLineRecord){before, 0}, (ThrongLineRecord){after, SEAM_S}, "forward", REACH_S);
}

/* Cut at the seam itself, some of these streams gain or lose someone. */
static void two_pieces_that_time_passages_differently_agree_on_who_came_before_the_handover(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int split_at_seam = 0;
    for (int round = 0; round < 500; round++) {
        g_autoptr(json_t) before = line_of(0, SEAM_S + 15), after = line_of(-30, 900);
        double times_s[2][20];
        for (int i = 0; i < 20; i++) {
            times_s[0][i] = g_rand_double_range(random, -15, 15);
            times_s[1][i] = times_s[0][i] + g_rand_double_range(random, -0.4, 0.4);
            add_passage(before, SEAM_S + times_s[0][i]);
            add_passage(after, times_s[1][i]);
        }
        double at_s = handover(before, after) - SEAM_S;
        assert_near(at_s, 0, REACH_S);
        for (int i = 0; i < 20; i++) {
            assert_int_equal(times_s[0][i] < at_s, times_s[1][i] < at_s);
            split_at_seam += (times_s[0][i] < 0) != (times_s[1][i] < 0);
        }
    }
    assert_true(split_at_seam > 20);
}

static void the_count_is_not_handed_to_a_piece_that_was_blind_or_is_missing(void **state) {
    (void)state;
    g_autoptr(json_t) before = line_of(0, SEAM_S + 15), after = line_of(-2, 900);
    assert_true(isnan(handover(before, after)));
    assert_true(isnan(handover(before, NULL)));
}

static json_t *waiting_line(const char *forward, const char *waits) {
    g_autofree char *text = g_strdup_printf(
        "{\"observed\": [-30, 915], \"length_m\": 4, \"forward\": %s, \"backward\": [], \"waits\": [%s]}", forward,
        waits);
    return json_loads(text, 0, NULL);
}

static size_t forward_after_joining(const json_t *before, const json_t *after) {
    throng_seam_join_waits((ThrongLineRecord){before, 0}, (ThrongLineRecord){after, SEAM_S});
    return json_array_size(json_object_get(after, "forward")) / 2;
}

#define ARRIVED(side) "{\"along\": 0.5, \"from\": " #side ", \"to\": 0}"
#define LEFT(along, counted)                                                                                           \
    "{\"along\": " #along ", \"from\": 0, \"to\": 1, \"cleared_s\": 80, \"is_counted\": " #counted "}"

static void someone_who_stands_on_the_line_over_a_seam_counts_by_where_they_came_from(void **state) {
    (void)state;
    g_autoptr(json_t) from_left = waiting_line("[]", ARRIVED(-1)), from_right = waiting_line("[]", ARRIVED(1));
    g_autoptr(json_t) missed = waiting_line("[1, 2]", LEFT(0.55, false));
    assert_int_equal(forward_after_joining(from_left, missed), 2);
    g_autoptr(json_t) counted = waiting_line("[1, 2, 79, 80]", LEFT(0.55, true));
    assert_int_equal(forward_after_joining(from_left, counted), 2);
    g_autoptr(json_t) turned_back = waiting_line("[1, 2, 79, 80]", LEFT(0.55, true));
    assert_int_equal(forward_after_joining(from_right, turned_back), 1);
    g_autoptr(json_t) another = waiting_line("[]", LEFT(0.9, false));
    assert_int_equal(forward_after_joining(from_left, another), 0);
    g_autoptr(json_t) stays = waiting_line("[]", ARRIVED(0)), leaves = waiting_line("[]", LEFT(0.5, false));
    assert_int_equal(forward_after_joining(from_left, stays), 0);
    assert_int_equal(forward_after_joining(stays, leaves), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(someone_who_stands_on_the_line_over_a_seam_counts_by_where_they_came_from),
        cmocka_unit_test(two_pieces_that_time_passages_differently_agree_on_who_came_before_the_handover),
        cmocka_unit_test(the_count_is_not_handed_to_a_piece_that_was_blind_or_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
