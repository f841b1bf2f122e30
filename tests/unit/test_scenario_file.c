/* Reading and writing scenarios, and the mistakes that are named before a run. */
#include "core/json.h"
#include "formats/scenario/scenario_file.h"
#include "support/check.h"
#include "support/files.h"
#include "support/staged.h"
#include "throng/simulate.h"

#define EAST "'exits': [{'name': 'east', 'polygon': [[9, 0], [10, 0], [10, 4], [9, 4]]}]"
#define ROOM(rest) "{'walkable': 'POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))', " EAST ", " rest "}"
#define CROWD(rest) "'crowds': [{'polygon': [[0, 0], [2, 0], [2, 2], [0, 2]], " rest "}]"

static void every_key_survives_being_read_and_written(void **state) {
    (void)state;
    const char *whole = ROOM(
        "'format_version': 1, 'duration_s': 50, 'speed_m_s': {'mean': 1.2, 'sd': 0.1, 'min': 0.5, 'max': 2}, "
        "'delay_s': {'min': 1, 'max': 2},"
        "'observed': {'input': 'a.mp4', 'start_s': 3, 'end_s': 9, 'scale': {'source': 'heights', 'estimated': true, "
        "'uncertainty': 0.1},"
        "             'demand': 'tracks', 'walkable': 'scene', 'speed': 'assumed', 'notes': ['A note.']},"
        "'settings': {'simulation.model': 'floor-field', 'orca.time_gap_s': 0.45, 'ways.groups': false}, "
        "'group_sizes': [0.5, 0.5],"
        "'doors': [{'name': 'gate', 'from': [5, 0], 'to': [5, 4]}],"
        "'kinds': [{'name': 'child', 'share': 0.2, 'size': 0.7, 'speed_m_s': {'mean': 1, 'sd': 0}, 'delay_s': {'mean': "
        "3, 'sd': 1},"
        "           'avoids_doors': ['gate'], 'avoids_exits': ['east']}],"
        "'flows': [{'name': 'ring', 'closed': true, 'width_m': 1, 'spiral': 0.5, 'path': [[1, 1], [3, 1], [2, 3]]}],"
        "'sources': [{'name': 'in', 'kind': 'child', 'polygon': [[0, 0], [1, 0], [1, 1]], 'arrivals': [{'start_s': 0, "
        "'end_s': 5, 'count': 2}]}],"
        "'people': [{'id': 4, 'at': [1, 1], 'start_s': 1, 'kind': 'child', 'group': 2, 'source': 'in', 'via': [{'at': "
        "[2, 2], 'wait_s': 3}], 'stay': true}],"
        "'events': [{'time_s': 1, 'type': 'close', 'door': 'gate'}, {'time_s': 2, 'type': 'open', 'exit': 'east'}],"
        "'trials': [{'name': 'calm'}, {'name': 'fire', 'events': [{'time_s': 0, 'type': 'cue', 'name': 'bang'}, "
        "{'time_s': 3, 'type': 'alarm', 'speed_factor': 2},"
        "            {'time_s': 4, 'type': 'casualty', 'at': [1, 2]}, {'time_s': 5, 'type': 'obstacle', 'polygon': "
        "[[3, 3], [4, 3], [4, 4]]}]}]," CROWD("'count': 3, 'kind': 'child', 'facing': [5, 5], 'delay_s': {'min': 0, "
                                              "'max': 9}, 'routes': [{'flow': 'ring', 'laps': 7, 'share': 1}]"));
    ThrongError error;
    g_autoptr(ThrongScenario) scenario = staged_scenario(whole, &error);
    g_autoptr(ThrongOutput) output = throng_output_file(scratch_path("again.json"), true, &error);
    assert_true(scenario && throng_scenario_write(scenario, output, &error) && throng_output_commit(output, &error));
    g_autoptr(json_t) before = json_load_file(scratch_path("scenario.json"), JSON_DECODE_INT_AS_REAL, NULL);
    g_autoptr(json_t) after = json_load_file(scratch_path("again.json"), JSON_DECODE_INT_AS_REAL, NULL);
    assert_true(json_equal(before, after));
}

static void each_mistake_is_named_with_its_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {ROOM("'crowd': []"), "has the unknown key \"crowd\""},
        {ROOM(CROWD("'count': 3, 'speed': 1")), "crowds[0] has the unknown key \"speed\""},
        {ROOM(CROWD("'count': '3'")), "crowds[0].count is \"3\"; give a number"},
        {ROOM(CROWD("'count': 2.5")), "give a whole number"},
        {ROOM(CROWD("'kind': null")), "crowds[0].count is missing"},
        {ROOM(CROWD("'count': 3, 'speed_m_s': 134")), "crowds[0].speed_m_s is 134; give a number from 0.05 to 10"},
        {ROOM(CROWD("'count': 3, 'speed_m_s': {'mean': 1, 'min': 2}")), "in rising order"},
        {ROOM(CROWD("'count': 3, 'routes': [{'exit': 'west'}]")),
         "routes[0].exit is \"west\"; give the name of one of the exits: \"east\""},
        {ROOM(CROWD("'count': 3, 'routes': [{'exit': 'east', 'laps': 2}]")), "no closed flow"},
        {ROOM(CROWD("'count': 3, 'routes': [{'exit': 'east', 'share': 0}]")), "a share above 0"},
        {ROOM(CROWD("'count': 300")), "crowds[0] does not fit: 300 people on 3.4 m²"},
        {ROOM("'crowds': [{'polygon': [[0, 9], [2, 9], [2, 8]], 'count': 1}]"), "crowds[0] lies off the floor"},
        {ROOM("'people': [{'at': [5, 9]}]"), "people[0] starts at (5.00, 9.00), off the floor"},
        {ROOM("'people': [{'at': [5, 1], 'via': [{'at': [5, 9]}]}]"),
         "the waypoint (5.00, 9.00) cannot be reached by people[0]"},
        {ROOM("'people': [{'id': 2, 'at': [5, 1]}, {'at': [6, 1]}]"), "people[1] has the id 2"},
        {ROOM("'events': [{'time_s': 1, 'type': 'fire'}]"), "events[0].type is \"fire\""},
        {ROOM("'events': [{'time_s': 1, 'type': 'close'}]"), "either a door or an exit"},
        {ROOM("'doors': [{'name': 'gate', 'from': [5, 0], 'to': [5, 2]}]"), "the door \"gate\" ends short of a wall"},
        {ROOM("'settings': {'orca.gap': 1}"), "settings has the key \"orca.gap\""},
        {ROOM("'kinds': [{'share': 0.7}, {'share': 0.7}]"), "more than 1"},
        {ROOM("'format_version': 2"), "use a newer one"},
        {"{" EAST "}", "walkable is missing"},
        {"{'walkable': 'POLYGON ((0 0, 10 4, 10 0, 0 4, 0 0))'}", "Self-intersection[5 2]"},
        {"{'walkable': 'POLYGON ((0 0, 5 0, 5 4, 0 4, 0 0))', " EAST "}",
         "the exit \"east\" cannot be reached: it lies off the floor"},
        {"{'walkable': 'POLYGON ((0 0, 5 0, 5 4, 0 4, 0 0))', " CROWD("'count': 1") "}", "there are no exits"},
        {"{'walkable': 'POLYGON ((0 0, 10 0, 10 4, 6 4, 6 0.2, 5 0.2, 5 4, 0 4, 0 0))', " EAST
         ", " CROWD("'count': 1") "}",
         "the exit \"east\" cannot be reached by crowds[0]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(staged_refusal(cases[i][0]), cases[i][1]);
    assert_string_equal(staged_refusal(ROOM(CROWD("'count': 30, 'comment': 'packed'"))), "");
}

static void the_public_api_simulates_without_writing_anything(void **state) {
    (void)state;
    assert_string_equal(staged_refusal(ROOM(CROWD("'count': 5"))), "");
    ThrongError error;
    ThrongOptions *options = throng_options_new();
    assert_true(throng_options_set(options, "demand.scale", "2", &error));
    ThrongRun *run = throng_simulate(scratch_path("scenario.json"), NULL, (ThrongSimulateRequest){.runs = 2}, options,
                                     (ThrongProgress){0}, &error);
    ThrongSimulationResult first = {0}, second = {0};
    ThrongExitResult exit = {0};
    assert_true(throng_run_simulation(run, 0, &first) && throng_run_simulation(run, 1, &second) &&
                throng_run_exit(run, 0, &exit));
    assert_false(throng_run_simulation(run, 2, &second) || throng_run_exit(run, 1, &exit));
    assert_true(first.left == 10 && exit.people == 10 && second.seed == 2);
    assert_near(first.evacuation_s, exit.last_s, 1e-9);
    throng_run_free(run);
    throng_options_free(options);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_survives_being_read_and_written),
        cmocka_unit_test(each_mistake_is_named_with_its_place),
        cmocka_unit_test(the_public_api_simulates_without_writing_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
