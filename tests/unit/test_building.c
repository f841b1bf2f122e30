/* Doors, stairs and gates, and the choice between them, in both models. */
#include <gsl/gsl_statistics_double.h>

#include "formats/scenario/scenario_file.h"
#include "sim/distribution.h"
#include "support/check.h"
#include "support/staged.h"

static const char *const MODELS[] = {"simulation.model=orca", "simulation.model=floor-field"};

/* A room with a door of 1 m in a wall at x = 6, and a yard beyond. */
#define DOOR(exit)                                                                                                     \
    "{'walkable': 'POLYGON ((0 0, 6 0, 6 2.5, 6.2 2.5, 6.2 0, 10 0, 10 6, 6.2 6, 6.2 3.5, 6 3.5, 6 6, 0 6, 0 0))',"    \
    "'exits': [{'polygon': " exit "}], 'crowds': [{'polygon': [[0, 0], [5, 0], [5, 6], [0, 6]], 'count': 60}]}"

/* Two storeys, one above the other, joined by a stair of 1.2 m that is 5 m long. */
#define STOREYS(stair, rest)                                                                                           \
    "{'levels': [{'name': 'ground', 'z_m': 0, 'walkable': 'POLYGON ((0 0, 14 0, 14 6, 0 6, 0 0))'},"                   \
    "            {'name': 'first', 'z_m': 3, 'walkable': 'POLYGON ((0 0, 14 0, 14 6, 0 6, 0 0))'}],"                   \
    "'stairs': [{'name': 'main', 'top': {'level': 'first', 'from': [5, 2], 'to': [5, 3.2]},"                           \
    "            'bottom': {'level': 'ground', 'from': [10, 2], 'to': [10, 3.2]}" stair "}], 'duration_s': 200," rest  \
    "}"
#define WAY_OUT "{'name': 'out', 'level': 'ground', 'polygon': [[13, 0], [14, 0], [14, 6], [13, 6]]}"
#define UPSTAIRS(count, rest) "{'level': 'first', 'polygon': [[0, 0], [4, 0], [4, 6], [0, 6]], 'count': " count rest "}"

/* A hall that a wall at x = 8 cuts in two, with gaps from y = 1 to 1.7 and from 4.3 to 5. */
#define GAPS(rest)                                                                                                     \
    "{'walkable': 'POLYGON ((0 0, 8 0, 8 1, 8.5 1, 8.5 0, 14 0, 14 6, 8.5 6, 8.5 5, 8 5, 8 6, 0 6, 0 0),"              \
    " (8 1.7, 8.5 1.7, 8.5 4.3, 8 4.3, 8 1.7))', 'duration_s': 200,"                                                   \
    "'exits': [{'name': 'east', 'polygon': [[13, 0], [14, 0], [14, 6], [13, 6]]},"                                     \
    "          {'name': 'west', 'polygon': [[0, 0], [0.5, 0], [0.5, 6], [0, 6]]}]," rest "}"
#define GATES(more)                                                                                                    \
    "'gates': [{'name': 'a', 'from': [8.2, 1], 'to': [8.2, 1.7], 'service_s': 2" more "},"                             \
    "          {'name': 'b', 'from': [8.2, 4.3], 'to': [8.2, 5], 'service_s': 2}],"
#define EASTBOUND(count)                                                                                               \
    "'crowds': [{'polygon': [[1, 0], [6, 0], [6, 2.5], [1, 2.5]], 'count': " count ", 'routes': [{'exit': 'east'}]}]"

static ThrongExitUse passage(const Staged *staged, int index) {
    return g_array_index(staged->outcome.passages, ThrongExitUse, index);
}

static double flow_of(ThrongExitUse use) {
    return (use.people - 1) / (use.last_s - use.first_s);
}

static void a_door_limits_the_flow_wherever_its_exit_is_drawn(void **state) {
    (void)state;
    const char *const drawn[] = {
        DOOR("[[5.6, 2.5], [6.4, 2.5], [6.4, 3.5], [5.6, 3.5]]"),
        DOOR("[[5.2, 2.2], [5.8, 2.2], [5.8, 3.8], [5.2, 3.8]]"), DOOR("[[6.2, 0], [10, 0], [10, 6], [6.2, 6]]"),
        ("{'walkable': 'POLYGON ((0 0, 6 0, 6 6, 0 6, 0 0))', 'exits': [{'polygon': [[5.5, 2.5], [6, 2.5], [6, 3.5], "
         "[5.5, 3.5]]}], 'crowds': [{'polygon': [[0, 0], [5, 0], [5, 6], [0, 6]], 'count': 60}]}")};
    for (int model = 0; model < 2; model++) {
        g_auto(Staged) beyond = stage(DOOR("[[8, 0], [10, 0], [10, 6], [8, 6]]"), MODELS[model]);
        for (size_t i = 0; i < G_N_ELEMENTS(drawn); i++) {
            g_auto(Staged) staged = stage(drawn[i], MODELS[model]);
            assert_near(flow_of(staged_exit(&staged, 0)) / flow_of(staged_exit(&beyond, 0)), 0.97, 0.15);
        }
    }
}

static void a_stair_carries_its_capacity_at_its_speed(void **state) {
    (void)state;
    for (int model = 0; model < 2; model++) {
        g_auto(Staged) crowd =
            stage(STOREYS("", "'exits': [" WAY_OUT "], 'crowds': [" UPSTAIRS("50", "") "]"), MODELS[model]);
        assert_int_equal(crowd.outcome.left, 50);
        assert_near(flow_of(passage(&crowd, 0)), 0.98 * 1.2 - 0.1, 0.16);
        assert_true(crowd.outcome.queued_mean_s > 8 && crowd.outcome.congestion->len > 0);
        g_auto(Staged) alone = stage(
            STOREYS("", "'exits': [" WAY_OUT "], 'people': [{'level': 'first', 'at': [1, 2.6], 'speed_m_s': 1.34}]"),
            MODELS[model]);
        assert_near(alone.outcome.evacuation_s, 7 / 1.34 + 5 / 0.69, 0.7);
        assert_near(staged_trip(&alone, 0).queued_s, 0, 1e-9);
    }
}

static void two_crowds_pass_each_other_on_a_stair(void **state) {
    (void)state;
    for (int run = 0; run < 8; run++) {
        g_autofree char *settings = g_strdup_printf("%s simulation.seed=%d", MODELS[run % 2], 1 + run / 2);
        g_auto(Staged) staged =
            stage(STOREYS("", "'exits': [" WAY_OUT
                              ", {'name': 'roof', 'level': 'first', 'polygon': [[0, 0], [1, 0], [1, 6], [0, 6]]}],"
                              "'crowds': [" UPSTAIRS(
                                  "20", ", 'routes': [{'exit': 'out'}]") ", {'level': 'ground', 'polygon': "
                                                                         "[[11, 0], [13, 0], [13, 6], [11, 6]], "
                                                                         "'count': 20, 'routes': [{'exit': 'roof'}]}]"),
                  settings);
        assert_int_equal(staged.outcome.left, 40);
        assert_true(staged.outcome.evacuation_s < 60);
        assert_int_equal(staged.outcome.stalls->len, 0);
    }
}

static void those_who_avoid_stairs_take_a_ramp_or_a_refuge_and_no_one_else_does(void **state) {
    (void)state;
#define WHEELCHAIRS                                                                                                    \
    "'kinds': [{'name': 'wheelchair', 'avoids_stairs': true}], 'crowds': [" UPSTAIRS("6", "") "," UPSTAIRS(            \
        "2", ", 'kind': 'wheelchair'") "], 'exits': [" WAY_OUT
    g_auto(Staged) refuge =
        stage(STOREYS("", WHEELCHAIRS
                      ", {'level': 'first', 'refuge': true, 'polygon': [[12, 0], [14, 0], [14, 6], [12, 6]]}]"),
              "");
    assert_int_equal(refuge.outcome.in_refuges, 2);
    assert_int_equal(staged_exit(&refuge, 0).people, 6);
    g_auto(Staged) ramp = stage(STOREYS(", 'type': 'ramp'", WHEELCHAIRS "]"), "");
    assert_int_equal(staged_exit(&ramp, 0).people, 8);
    assert_non_null(strstr(staged_refusal(STOREYS("", WHEELCHAIRS "]")), "since it avoids stairs"));
}

static void an_escalator_runs_one_way_at_its_own_speed_and_a_closed_stair_traps(void **state) {
    (void)state;
#define ONE "'exits': [" WAY_OUT "], 'people': [{'level': 'first', 'at': [1, 2.6], 'speed_m_s': 2}]"
    g_auto(Staged) rider = stage(STOREYS(", 'type': 'escalator', 'direction': 'down'", ONE), "");
    assert_near(rider.outcome.evacuation_s, 7 / 2.0 + 5 / 0.43, 0.8);
    assert_non_null(
        strstr(staged_refusal(STOREYS(", 'type': 'escalator', 'direction': 'up'", ONE)), "(1.00, 2.60) on \"first\""));
    g_auto(Staged) crowd = stage(STOREYS(", 'type': 'escalator', 'direction': 'down'",
                                         "'exits': [" WAY_OUT "], 'crowds': [" UPSTAIRS("50", "") "]"),
                                 "");
    assert_near(flow_of(passage(&crowd, 0)), 1.3 * 1.2 - 0.1, 0.2);
    g_auto(Staged) closed = stage(STOREYS("", ONE ", 'events': [{'time_s': 1, 'type': 'close', 'stair': 'main'}]"), "");
    assert_true(g_array_index(closed.outcome.stalls, ThrongStall, 0).no_way);
}

static void a_route_leads_over_a_waypoint_on_another_level_and_back(void **state) {
    (void)state;
    g_auto(Staged) staged =
        stage(STOREYS("", "'exits': [" WAY_OUT
                          "], 'crowds': [{'level': 'ground', 'polygon': [[11, 0], [12, 0], [12, 6], [11, 6]], "
                          "'count': 3, 'routes': [{'via': [{'level': 'first', 'at': [2, 2], 'wait_s': 5}]}]}]"),
              "");
    assert_int_equal(passage(&staged, 0).people, 6);
    assert_int_equal(staged_exit(&staged, 0).people, 3);
}

static void gates_serve_at_their_rate_and_people_take_the_shorter_queue(void **state) {
    (void)state;
    for (int model = 0; model < 2; model++) {
        g_auto(Staged) staged = stage(GAPS(GATES("") EASTBOUND("30")), MODELS[model]);
        assert_int_equal(staged.outcome.left, 30);
        assert_in_range(passage(&staged, 1).people, 12, 16);
        assert_near(flow_of(passage(&staged, 0)), 0.49, 0.015);
        int in_file = 0;
        for (int i = 0; i < 30; i++) {
            ThrongPoint at = staged_place(&staged, i, 16);
            in_file += at.x < 8 && fmin(fabs(at.y - 1.35), fabs(at.y - 4.65)) < 0.35;
        }
        assert_in_range(in_file, 13, 18);
    }
}

static void a_one_way_gate_is_a_wall_from_behind_and_a_closed_one_sends_its_queue_on(void **state) {
    (void)state;
    g_auto(Staged) back = stage(GAPS(GATES(", 'one_way': true") "'people': [{'at': [10, 1], 'exit': 'west'}, "
                                                                "{'at': [6, 1], 'exit': 'east'}]"),
                                "");
    assert_true(passage(&back, 0).people == 1 && passage(&back, 1).people == 1);
    g_auto(Staged) closed =
        stage(GAPS(GATES("") EASTBOUND("10") ", 'events': [{'time_s': 6, 'type': 'close', 'gate': 'a'}]"), "");
    assert_true(closed.outcome.left == 10 && passage(&closed, 0).last_s < 6.1);
}

static void the_two_sides_of_a_gate_take_turns(void **state) {
    (void)state;
    for (int model = 0; model < 2; model++) {
        g_auto(Staged) staged = stage(
            GAPS(GATES(
                "") "'crowds': [{'polygon': [[1, 0], [6, 0], [6, 6], [1, 6]], 'count': 12, 'routes': [{'exit': "
                    "'east'}]},"
                    "{'polygon': [[9, 0], [13, 0], [13, 6], [9, 6]], 'count': 12, 'routes': [{'exit': 'west'}]}]"),
            MODELS[model]);
        assert_int_equal(staged.outcome.left, 24);
        assert_in_range(staged.outcome.evacuation_s, 24, 70);
    }
}

static void counters_serve_those_whose_route_names_them(void **state) {
    (void)state;
#define COUNTERS(route)                                                                                                \
    "{'walkable': 'POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))', 'exits': [{'polygon': [[0, 0], [1, 0], [1, 9], [0, 9]]}],"    \
    "'gates': [{'group': 'desks', 'from': [9, 2], 'to': [9, 3], 'service_s': 40},"                                     \
    "          {'group': 'desks', 'from': [6, 6], 'to': [6, 7], 'service_s': 40}],"                                    \
    "'crowds': [{'polygon': [[2, 2], [4, 2], [4, 5], [2, 5]], 'count': 6" route "}]}"
    for (int model = 0; model < 2; model++) {
        g_auto(Staged) staged = stage(COUNTERS(", 'routes': [{'via': [{'gate': 'desks'}]}]"), MODELS[model]);
        assert_int_equal(passage(&staged, 0).people + passage(&staged, 1).people, 6);
        assert_near(staged.outcome.evacuation_s, 3 * 40 + 12, 9);
        assert_int_equal(staged.outcome.stalls->len, 0);
    }
    assert_non_null(strstr(staged_refusal(COUNTERS("")), "would walk round it"));
}

static void a_queue_at_an_inner_door_sends_people_to_the_other(void **state) {
    (void)state;
    for (int model = 0; model < 2; model++) {
        g_autofree char *loyal = g_strconcat(MODELS[model], " leaving.switching=false", NULL);
        g_auto(Staged) one = stage(GAPS(EASTBOUND("50")), loyal);
        g_auto(Staged) both = stage(GAPS(EASTBOUND("50")), MODELS[model]);
        assert_true(both.outcome.evacuation_s < 0.8 * one.outcome.evacuation_s);
    }
}

static void delays_follow_a_log_normal_distribution_or_a_table(void **state) {
    (void)state;
    enum {
        DRAWS = 4000
    };
    ThrongError error;
    g_autoptr(ThrongScenario) scenario =
        staged_scenario(GAPS("'delay_s': {'distribution': 'lognormal', 'mean': 60, 'sd': 40},"
                             "'kinds': [{'delay_s': {'table': [[10, 0.2], [20, 0.5], [120, 1]]}}]"),
                        &error);
    ThrongRandom random = {1};
    g_autofree double *drawn = g_new(double, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        drawn[i] = throng_distribution_draw(&scenario->delays, &random);
    assert_near(gsl_stats_mean(drawn, 1, DRAWS), 60, 2);
    assert_near(gsl_stats_sd(drawn, 1, DRAWS), 40, 3);
    assert_near(gsl_stats_median(drawn, 1, DRAWS), 60 / sqrt(1 + 4.0 / 9), 2);
    for (int i = 0; i < DRAWS; i++)
        drawn[i] = throng_distribution_draw(&g_array_index(scenario->kinds, ThrongKind, 0).delays, &random);
    assert_near(gsl_stats_mean(drawn, 1, DRAWS), 0.2 * 10 + 0.3 * 15 + 0.5 * 70, 1.5);
    assert_near(gsl_stats_min(drawn, 1, DRAWS), 10, 1e-9);
}

static void a_building_is_written_as_it_was_read(void **state) {
    (void)state;
    ThrongError error;
    g_autoptr(ThrongScenario) scenario = staged_scenario(
        STOREYS(
            ", 'direction': 'down'",
            "'exits': [" WAY_OUT "], 'crowds': [" UPSTAIRS(
                "5",
                ", 'routes': [{'via': [{'gate': 'g'}]}]") "],"
                                                          "'gates': [{'name': 'g', 'level': 'first', 'from': [2, 1], "
                                                          "'to': [2, 2], 'service_s': {'table': [[1, 0], [3, 1]]}}]"),
        &error);
    g_autoptr(json_t) first = throng_scenario_json(scenario);
    g_autofree char *text = json_dumps(first, 0);
    assert_non_null(strstr(text, "\"level\": \"first\""));
    g_autoptr(ThrongScenario) again = staged_scenario(text, &error);
    g_autoptr(json_t) second = throng_scenario_json(again);
    assert_true(json_equal(first, second));
}

static void mistakes_in_a_building_are_named(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {STOREYS("", "'exits': [{'polygon': [[13, 0], [14, 0], [14, 6]]}]"), "exits[0].level"},
        {STOREYS("", "'people': [{'level': 'second', 'at': [1, 1]}]"), "\"ground\", \"first\""},
        {STOREYS("", "'people': [{'level': 'ground', 'at': [1, 14]}]"), "lies off the floor of \"ground\""},
        {STOREYS(", 'type': 'escalator'", "'exits': []"), "up or down"},
        {GAPS("'delay_s': {'table': [[10, 0.5], [20, 0.4]]}"), "delay_s.table[1]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (!strstr(staged_refusal(cases[i][0]), cases[i][1]))
            fail_msg("%s", staged_refusal(cases[i][0]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_limits_the_flow_wherever_its_exit_is_drawn),
        cmocka_unit_test(a_stair_carries_its_capacity_at_its_speed),
        cmocka_unit_test(two_crowds_pass_each_other_on_a_stair),
        cmocka_unit_test(those_who_avoid_stairs_take_a_ramp_or_a_refuge_and_no_one_else_does),
        cmocka_unit_test(an_escalator_runs_one_way_at_its_own_speed_and_a_closed_stair_traps),
        cmocka_unit_test(a_route_leads_over_a_waypoint_on_another_level_and_back),
        cmocka_unit_test(gates_serve_at_their_rate_and_people_take_the_shorter_queue),
        cmocka_unit_test(a_one_way_gate_is_a_wall_from_behind_and_a_closed_one_sends_its_queue_on),
        cmocka_unit_test(the_two_sides_of_a_gate_take_turns),
        cmocka_unit_test(counters_serve_those_whose_route_names_them),
        cmocka_unit_test(a_queue_at_an_inner_door_sends_people_to_the_other),
        cmocka_unit_test(delays_follow_a_log_normal_distribution_or_a_table),
        cmocka_unit_test(a_building_is_written_as_it_was_read),
        cmocka_unit_test(mistakes_in_a_building_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
