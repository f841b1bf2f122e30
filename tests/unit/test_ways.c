/* The navigation mesh, the ways over it, and how people take them. */
#include "sim/routing/ways.h"
#include "support/check.h"
#include "support/staged.h"

typedef struct {
    ThrongShape *shape;
    ThrongMesh *mesh;
    ThrongWays *ways;
} Plan;

static Plan plan_of(const char *wkt, double clearance_m, bool bevels) {
    Plan plan = {.shape = throng_shape_read(wkt)};
    plan.mesh = throng_mesh_new(plan.shape, clearance_m, bevels);
    assert_non_null(plan.mesh);
    plan.ways = throng_ways_new(plan.shape, plan.mesh, clearance_m);
    return plan;
}

static void plan_clear(Plan *plan) {
    throng_ways_free(plan->ways);
    throng_mesh_free(plan->mesh);
    throng_shape_free(plan->shape);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static ThrongLeg way(const Plan *plan, double from_x, double from_y, double to_x, double to_y) {
    return throng_ways_to_spot(plan->ways, throng_mesh_nearest(plan->mesh, (ThrongPoint){from_x, from_y}, NULL),
                               throng_mesh_nearest(plan->mesh, (ThrongPoint){to_x, to_y}, NULL));
}

static char *pillared_hall(double east, double north) {
    GString *wkt = g_string_new(NULL);
    g_string_printf(wkt, "POLYGON ((%.0f %.0f, %.0f %.0f, %.0f %.0f, %.0f %.0f, %.0f %.0f)", east, north, east + 20,
                    north, east + 20, north + 20, east, north + 20, east, north);
    for (int i = 0; i < 36; i++) {
        div_t cell = div(i, 6);
        double x = east + 2 + 3 * cell.rem, y = north + 2 + 3 * cell.quot;
        g_string_append_printf(wkt, ", (%.0f %.0f, %.0f %.0f, %.0f %.0f, %.0f %.0f, %.0f %.0f)", x, y, x + 1, y, x + 1,
                               y + 1, x, y + 1, x, y);
    }
    return g_string_free(g_string_append_c(wkt, ')'), FALSE);
}

static void the_waypoints_in_sight_are_those_to_which_a_line_is_clear(void **state) {
    (void)state;
    g_autofree char *wkt = pillared_hall(0, 0);
    g_auto(Plan) plan = plan_of(wkt, 0.15, true);
    ThrongWaypoints *waypoints = throng_waypoints_new(plan.mesh);
    ThrongRandom random = {1};
    ThrongSpot spots[150];
    for (size_t i = 0; i < G_N_ELEMENTS(spots); i++) {
        ThrongPoint at = {throng_random_between(&random, 0, 20), throng_random_between(&random, 0, 20)};
        spots[i] = throng_mesh_nearest(plan.mesh, at, NULL);
        throng_waypoints_add(waypoints, spots[i]);
    }
    int pairs = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(spots); i++) {
        g_auto(ThrongInSight) seen = throng_waypoints_in_sight(waypoints, spots[i]);
        for (int k = 0; k < (int)G_N_ELEMENTS(spots); k++) {
            bool is_clear = throng_mesh_sight(plan.mesh, spots[i], spots[k].at) >= 0;
            assert_int_equal(throng_in_sight_next(&seen, k - 1) == k, is_clear);
            pairs += is_clear;
        }
    }
    assert_in_range(pairs, 2000, 10000);
    throng_waypoints_free(waypoints);
}

static void no_slide_passes_a_wall_even_in_map_coordinates(void **state) {
    (void)state;
    g_autofree char *wkt = pillared_hall(500000, 5600000);
    g_auto(Plan) plan = plan_of(wkt, 0.15, true);
    ThrongRandom random = {1};
    ThrongSpot spot = throng_mesh_nearest(plan.mesh, (ThrongPoint){500001, 5600001}, NULL);
    double walked_m = 0;
    for (int i = 0; i < 3000; i++) {
        ThrongPoint step = {throng_random_normal(&random), throng_random_normal(&random)};
        ThrongSpot next = throng_mesh_slide(plan.mesh, spot, throng_add(spot.at, step));
        g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint[]){spot.at, next.at}, 2});
        assert_int_equal(GEOSCovers_r(throng_geos(), plan.shape, line), 1);
        walked_m += throng_distance(spot.at, next.at);
        spot = next;
    }
    assert_true(walked_m > 2000);
}

static void people_find_their_way_through_a_hall_of_pillars(void **state) {
    (void)state;
    g_autofree char *wkt = pillared_hall(0, 0);
    g_autofree char *json = g_strdup_printf(
        "{'walkable': '%s', 'speed_m_s': 1, 'exits': [{'polygon': [[18, 18], [20, 18], [20, 20], [18, 20]]}],"
        "'crowds': [{'polygon': [[0, 0], [20, 0], [0, 20]], 'count': 20}]}",
        wkt);
    g_auto(Staged) staged = stage(json, "");
    for (int i = 0; i < 20; i++)
        assert_true(staged_trip(&staged, i).left_s <
                    1.25 * throng_distance(staged_place(&staged, i, 0), (ThrongPoint){18, 18}) + 2);
}

static void a_way_is_taut_and_takes_the_shorter_side(void **state) {
    (void)state;
    g_auto(Plan) plan = plan_of("POLYGON ((0 0, 20 0, 20 20, 0 20, 0 0), (8 4, 12 4, 12 12, 8 12, 8 4))", 0.5, false);
    ThrongLeg leg = way(&plan, 2, 9, 18, 9);
    assert_near(leg.length_m, 2 * hypot(5.5, 3.5) + 5, 0.02);
    assert_near(throng_distance(leg.to, (ThrongPoint){7.5, 12.5}), 0, 0.01);
    assert_null(way(&plan, 2, 15, 18, 15).corner);
}

static void a_crevice_is_taken_only_if_there_is_no_other_way(void **state) {
    (void)state;
    g_auto(Plan) round = plan_of("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (4 0.4, 5 0.4, 5 7, 4 7, 4 0.4))", 0.15, true);
    assert_true(way(&round, 2, 1, 7, 1).to.y > 6);
    g_auto(Plan) only = plan_of("POLYGON ((0 0, 9 0, 9 9, 5 9, 5 0.4, 4 0.4, 4 9, 0 9, 0 0))", 0.15, true);
    assert_true(isfinite(way(&only, 2, 1, 7, 1).length_m));
    g_auto(Plan) shut = plan_of("POLYGON ((0 0, 9 0, 9 9, 5 9, 5 0.25, 4 0.25, 4 9, 0 9, 0 0))", 0.15, true);
    assert_true(isinf(way(&shut, 2, 1, 7, 1).length_m));
}

static void someone_who_walks_square_at_a_jamb_slides_off_its_bevel(void **state) {
    (void)state;
    for (int bevels = 0; bevels < 2; bevels++) {
        g_auto(Plan) plan =
            plan_of("POLYGON ((-4 0, -0.5 0, -0.5 -2, 0.5 -2, 0.5 0, 4 0, 4 8, -4 8, -4 0))", 0.15, bevels);
        ThrongSpot spot = throng_mesh_nearest(plan.mesh, (ThrongPoint){0.45, 1}, NULL);
        for (int step = 0; step < 25; step++)
            spot = throng_mesh_slide(plan.mesh, spot, (ThrongPoint){spot.at.x, spot.at.y - 0.1});
        assert_int_equal(spot.at.y < -0.5, bevels);
    }
}

static void a_crowd_rounds_a_corner_on_a_broad_front(void **state) {
    (void)state;
    const char *corner = "{'walkable': 'POLYGON ((0 0, 8 0, 8 10, 18 10, 18 18, 0 18, 0 0))', 'speed_m_s': 1.3,"
                         "'exits': [{'polygon': [[17, 10], [18, 10], [18, 18], [17, 18]]}], 'crowds': [{'polygon': "
                         "[[0, 0], [8, 0], [8, 8], [0, 8]], 'count': 130}]}";
    g_auto(Staged) broad = stage(corner, "");
    g_auto(Staged) tight = stage(corner, "ways.corner_m=0");
    assert_true(tight.outcome.evacuation_s > 1.2 * broad.outcome.evacuation_s);
}

static void an_exit_as_thin_as_a_door_leaf_is_reached(void **state) {
    (void)state;
    g_auto(Staged) staged = stage("{'walkable': 'POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))', 'speed_m_s': 1.5,"
                                  "'exits': [{'name': 'wall', 'polygon': [[9.95, 1], [10, 1], [10, 2], [9.95, 2]]}, "
                                  "{'name': 'mid', 'polygon': [[3, 0], [3.02, 0], [3.02, 4], [3, 4]]}],"
                                  "'people': [{'at': [5, 3], 'exit': 'wall'}, {'at': [6, 1], 'exit': 'mid'}]}",
                                  "");
    assert_near(staged_trip(&staged, 0).left_s, 3.6, 0.4);
    assert_near(staged_trip(&staged, 1).left_s, 2.3, 0.3);
}

#define RING(route, spiral)                                                                                            \
    "{'walkable': 'POLYGON ((-12 -12, 12 -12, 12 12, -12 12, -12 -12))', 'speed_m_s': 1.5, 'duration_s': 100,"         \
    "'exits': [{'name': 'gate', 'polygon': [[11, -1], [12, -1], [12, 1], [11, 1]]}],"                                  \
    "'flows': [{'name': 'ring', 'closed': true, 'width_m': 6, 'spiral': " spiral                                       \
    ", 'path': [[6, 0], [5.2, 3], [3, 5.2], [0, 6], [-3, 5.2],"                                                        \
    "[-5.2, 3], [-6, 0], [-5.2, -3], [-3, -5.2], [0, -6], [3, -5.2], [5.2, -3]]}],"                                    \
    "'crowds': [{'polygon': [[7, -1], [9, -1], [9, 1], [7, 1]], 'count': 8, 'routes': [" route "]}]}"

static double laps_of(const Staged *staged, int index, double *nearest_m) {
    ThrongTrack track = throng_tracks_load(staged->tracks, index);
    double angle = 0;
    for (int k = 1; k < track.count; k++) {
        angle += atan2(throng_cross(track.at[k - 1], track.at[k]), throng_dot(track.at[k - 1], track.at[k]));
        *nearest_m = fmin(*nearest_m, throng_length(track.at[k]));
    }
    throng_track_clear(&track);
    return angle / (2 * M_PI);
}

static void a_closed_flow_is_followed_for_its_laps_or_for_ever(void **state) {
    (void)state;
    g_auto(Staged) twice = stage(RING("{'flow': 'ring', 'laps': 2}", "0"), "");
    g_auto(Staged) spiral = stage(RING("{'flow': 'ring', 'laps': 2}", "1"), "");
    g_auto(Staged) always = stage(RING("{'flow': 'ring'}", "0"), "");
    g_auto(Staged) unguided = stage(RING("{'flow': 'ring', 'exit': 'gate'}", "0"), "ways.guidance=false");
    double nearest_m = INFINITY, spiral_m = INFINITY;
    for (int i = 0; i < 8; i++) {
        assert_near(laps_of(&twice, i, &nearest_m), 2, 0.05);
        assert_near(laps_of(&spiral, i, &spiral_m), 2, 0.05);
        assert_near(laps_of(&always, i, &nearest_m), 150 / (2 * M_PI * 8), 0.5);
    }
    assert_true(nearest_m > 6 && spiral_m < 5);
    assert_int_equal(twice.outcome.left + spiral.outcome.left, 16);
    assert_int_equal(always.outcome.end, THRONG_END_TIME_UP);
    assert_true(unguided.outcome.evacuation_s < 8);
}

static void an_open_flow_is_followed_round_a_pillar_that_stands_in_it(void **state) {
    (void)state;
    g_auto(Staged) staged =
        stage("{'walkable': 'POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (9 6, 11 6, 11 9, 9 9, 9 6))', 'speed_m_s': 1.3,"
              "'exits': [{'name': 'out', 'polygon': [[19, 0], [20, 0], [20, 2], [19, 2]]}],"
              "'flows': [{'name': 'arc', 'width_m': 2, 'path': [[1, 1], [5, 8], [15, 8], [19, 1]]}],"
              "'crowds': [{'polygon': [[0, 0], [2, 0], [2, 2], [0, 2]], 'count': 6, 'routes': [{'flow': 'arc', 'exit': "
              "'out'}]}]}",
              "");
    assert_int_equal(staged.outcome.left, 6);
    for (int i = 0; i < 6; i++)
        assert_true(staged_place(&staged, i, 9).y > 5 && staged_trip(&staged, i).left_s < 32);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_waypoints_in_sight_are_those_to_which_a_line_is_clear),
        cmocka_unit_test(no_slide_passes_a_wall_even_in_map_coordinates),
        cmocka_unit_test(people_find_their_way_through_a_hall_of_pillars),
        cmocka_unit_test(a_way_is_taut_and_takes_the_shorter_side),
        cmocka_unit_test(a_crevice_is_taken_only_if_there_is_no_other_way),
        cmocka_unit_test(someone_who_walks_square_at_a_jamb_slides_off_its_bevel),
        cmocka_unit_test(a_crowd_rounds_a_corner_on_a_broad_front),
        cmocka_unit_test(an_exit_as_thin_as_a_door_leaf_is_reached),
        cmocka_unit_test(a_closed_flow_is_followed_for_its_laps_or_for_ever),
        cmocka_unit_test(an_open_flow_is_followed_round_a_pillar_that_stands_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
