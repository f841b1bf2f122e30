/* Real people in the simulated crowd, under both models. */
#include "support/check.h"
#include "support/staged.h"

#define CORRIDOR(rest)                                                                                                 \
    "{'walkable': 'POLYGON ((0 0, 20 0, 20 4, 0 4, 0 0))', 'duration_s': 60,"                                          \
    "'exits': [{'polygon': [[19, 0], [20, 0], [20, 4], [19, 4]]}]," rest "}"

static const char *const MODELS[] = {"simulation.model=orca", "simulation.model=floor-field"};

static ThrongSimulation *open_for_one(const ThrongScenario *scenario, const char *settings) {
    ThrongError error;
    ThrongSimSetup setup = staged_setup(scenario, settings);
    setup.visitors = 1;
    return throng_sim_open(&setup, &error);
}

static double nearest_m(const ThrongWorld *world, int visitor, ThrongPoint at) {
    double least_m = INFINITY;
    for (int i = 0; i < world->present_count; i++)
        if (world->present[i] != visitor)
            least_m = fmin(least_m, throng_distance(world->agents[world->present[i]].at, at));
    return least_m;
}

/* How near the crowd comes to someone who sets off from `start`, whether or not it is told of them. */
static double closest_pass_m(const char *model, ThrongPoint start, ThrongPoint velocity, bool told) {
    ThrongError error;
    g_autoptr(ThrongScenario) scenario =
        staged_scenario(CORRIDOR("'crowds': [{'polygon': [[0, 0], [5, 0], [5, 4], [0, 4]], 'count': 25}]"), &error);
    g_autoptr(ThrongSimulation) simulation = open_for_one(scenario, model);
    const ThrongWorld *world = throng_sim_world(simulation);
    int visitor = told ? throng_sim_visit(simulation, start) : THRONG_NONE;
    double least_m = INFINITY;
    while (world->time_s < 40 && world->present_count > told) {
        ThrongPoint at = throng_add(start, throng_scale(velocity, world->time_s));
        least_m = fmin(least_m, nearest_m(world, visitor, at));
        if (told)
            throng_sim_steer(simulation, visitor, at, velocity);
        throng_sim_step(simulation);
    }
    assert_int_equal(world->present_count, told);
    return least_m;
}

static void the_crowd_goes_round_a_visitor_who_stands_or_comes_towards_it(void **state) {
    (void)state;
    const ThrongPoint start = {12.2, 2.2}, velocities[] = {{0, 0}, {-0.3, 0}};
    for (int i = 0; i < 4; i++) {
        double heeded_m = INFINITY, unheeded_m = INFINITY;
        for (int seed = 1; seed <= 3; seed++) {
            g_autofree char *settings = g_strdup_printf("%s simulation.seed=%d", MODELS[i / 2], seed);
            heeded_m = fmin(heeded_m, closest_pass_m(settings, start, velocities[i % 2], true));
            unheeded_m = fmin(unheeded_m, closest_pass_m(settings, start, velocities[i % 2], false));
        }
        assert_true(heeded_m > 0.25);
        assert_true(unheeded_m < 0.15);
    }
}

static void a_visitor_starts_with_room_and_no_one_is_lost_for_it(void **state) {
    (void)state;
    ThrongError error;
    g_autoptr(ThrongScenario) scenario =
        staged_scenario(CORRIDOR("'crowds': [{'polygon': [[2, 0], [8, 0], [8, 4], [2, 4]], 'count': 60}]"), &error);
    const ThrongPoint start = {5, 2};
    for (int i = 0; i < 2; i++) {
        g_autoptr(ThrongSimulation) simulation = open_for_one(scenario, MODELS[i]);
        const ThrongWorld *world = throng_sim_world(simulation);
        assert_true(nearest_m(world, THRONG_NONE, start) < 0.5);
        int visitor = throng_sim_visit(simulation, start);
        assert_true(nearest_m(world, visitor, start) > 0.5);
        assert_int_equal(world->present_count, 61);
        assert_int_equal(throng_sim_visit(simulation, start), THRONG_NONE);
    }
}

static void a_visitor_stays_even_in_an_exit_and_never_falls(void **state) {
    (void)state;
    ThrongError error;
    g_autoptr(ThrongScenario) scenario =
        staged_scenario(CORRIDOR("'events': [{'time_s': 1, 'type': 'casualty', 'at': [19.5, 2]}]"), &error);
    for (int i = 0; i < 2; i++) {
        g_autoptr(ThrongSimulation) simulation = open_for_one(scenario, MODELS[i]);
        int visitor = throng_sim_visit(simulation, (ThrongPoint){19.5, 2});
        while (throng_sim_step(simulation))
            assert_int_equal(throng_sim_world(simulation)->agents[visitor].state, THRONG_AGENT_INSIDE);
        assert_near(throng_sim_world(simulation)->time_s, 60, 0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_crowd_goes_round_a_visitor_who_stands_or_comes_towards_it),
        cmocka_unit_test(a_visitor_starts_with_room_and_no_one_is_lost_for_it),
        cmocka_unit_test(a_visitor_stays_even_in_an_exit_and_never_falls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
