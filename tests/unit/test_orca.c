/* Each of ORCA's behaviours, with its setting on and off. */
#include "sim/orca/half_planes.h"
#include "support/check.h"
#include "support/staged.h"

#define ROOM(half)                                                                                                     \
    "{'walkable': 'POLYGON ((-4 0, -" half " 0, -" half " -2, " half " -2, " half " 0, 4 0, 4 8, -4 8, -4 0))',"       \
    "'exits': [{'polygon': [[-1, -2], [1, -2], [1, -1], [-1, -1]]}], 'duration_s': 200,"                               \
    "'crowds': [{'polygon': [[-4, 1], [4, 1], [4, 8], [-4, 8]], 'count': 60}]}"
#define CORRIDOR(rest)                                                                                                 \
    "{'walkable': 'POLYGON ((0 0, 30 0, 30 3, 0 3, 0 0))', 'duration_s': 120,"                                         \
    "'exits': [{'name': 'west', 'polygon': [[0, 0], [1, 0], [1, 3], [0, 3]]},"                                         \
    "          {'name': 'east', 'polygon': [[29, 0], [30, 0], [30, 3], [29, 3]]}]," rest "}"

static const char COUNTERFLOW[] = CORRIDOR(
    "'crowds': [{'polygon': [[1, 0], [12, 0], [12, 3], [1, 3]], 'count': 40, 'routes': [{'exit': 'east'}]},"
    "           {'polygon': [[18, 0], [29, 0], [29, 3], [18, 3]], 'count': 40, 'routes': [{'exit': 'west'}]}]");

static double ends_s(const char *json, const char *settings) {
    g_auto(Staged) staged = stage(json, settings);
    return staged.outcome.end == THRONG_END_EMPTIED ? staged.outcome.evacuation_s : INFINITY;
}

static double nearest_pair_m(const Staged *staged) {
    ThrongSweep sweep = {.tracks = staged->tracks};
    double least_m = INFINITY;
    for (int frame = 10; frame <= throng_tracks_last_frame(staged->tracks); frame += 2) {
        throng_sweep_to(&sweep, frame);
        for (const ThrongTrack *one = sweep.present; one < sweep.present + sweep.count; one++)
            for (const ThrongTrack *other = sweep.present; other < one; other++)
                least_m = fmin(
                    least_m, throng_distance(one->at[frame - one->first_frame], other->at[frame - other->first_frame]));
    }
    throng_sweep_clear(&sweep);
    return least_m;
}

static bool is_allowed(const ThrongLinearPrograms *programs, int i, float x, float y, float slack) {
    for (const ThrongHalfPlanes *plane = programs->planes; plane < programs->planes + programs->count; plane++)
        if (plane->x[i] * x + plane->y[i] * y > plane->limit[i] + slack)
            return false;
    return hypotf(x, y) <= programs->speed[i] + slack;
}

/* How near to the wish a search of the disc gets. */
static double least_by_search(const ThrongLinearPrograms *programs, int i) {
    double least = INFINITY;
    for (int tried = 0; tried < 50 * 50; tried++) {
        div_t cell = div(tried, 50);
        float x = (float)cell.quot / 25 - 1, y = (float)cell.rem / 25 - 1;
        if (is_allowed(programs, i, x, y, 0))
            least = fmin(least, hypotf(x - programs->wish.x[i], y - programs->wish.y[i]));
    }
    return least;
}

static void the_solver_finds_what_a_search_of_the_disc_finds(void **state) {
    (void)state;
    ThrongRandom random = {1};
    int solved = 0;
    for (int trial = 0; trial < 13; trial++) {
        ThrongLinearPrograms programs = {.count = 16};
        ThrongBatchInts open;
        for (int i = 0; i < THRONG_BATCH; i++) {
            for (int k = 0; k < programs.count; k++) {
                double angle = throng_random_between(&random, 0, 2 * M_PI);
                programs.planes[k].x[i] = (float)cos(angle);
                programs.planes[k].y[i] = (float)sin(angle);
                programs.planes[k].limit[i] = (float)throng_random_between(&random, -0.3, 1.5);
            }
            programs.speed[i] = 1;
            programs.wish.x[i] = 0.9F;
            open[i] = true;
        }
        ThrongVelocities best = {0};
        bool any_open = throng_planes_solve(&programs, open, &best);
        for (int i = 0; i < THRONG_BATCH; i++) {
            double least = least_by_search(&programs, i);
            solved += !open[i];
            if (open[i])
                assert_true(any_open && isinf(least) && best.x[i] == 0 && best.y[i] == 0);
            else
                assert_true(hypotf(best.x[i] - 0.9F, best.y[i]) <= least + 1e-3 &&
                            is_allowed(&programs, i, best.x[i], best.y[i], 1e-3F));
        }
    }
    assert_in_range(solved, 20, 190);
}

static void two_who_meet_head_on_pass_on_the_right_without_touching(void **state) {
    (void)state;
    g_auto(Staged) staged = stage(
        CORRIDOR("'speed_m_s': 1.4, 'people': [{'at': [8, 1.5], 'exit': 'east'}, {'at': [22, 1.5], 'exit': 'west'}]"),
        "orca.sway=0");
    assert_true(nearest_pair_m(&staged) > 0.42);
    assert_true(staged_place(&staged, 0, 5).y < 1.3 && staged_place(&staged, 1, 5).y > 1.7);
    assert_near(staged.outcome.evacuation_s, 21 / 1.4, 0.8);
}

static void a_longer_horizon_gives_way_earlier(void **state) {
    (void)state;
    const char *meeting =
        CORRIDOR("'speed_m_s': 1.4, 'people': [{'at': [8, 1.45], 'exit': 'east'}, {'at': [22, 1.55], 'exit': 'west'}]");
    g_auto(Staged) early = stage(meeting, "orca.sway=0 orca.sidestep=0 orca.look_ahead_m=0 orca.horizon_s=5");
    g_auto(Staged) late = stage(meeting, "orca.sway=0 orca.sidestep=0 orca.look_ahead_m=0 orca.horizon_s=0.2");
    assert_true(staged_place(&early, 0, 4.5).y < 1.42);
    assert_near(staged_place(&late, 0, 4.5).y, 1.45, 0.005);
}

static void a_follower_keeps_the_time_gap(void **state) {
    (void)state;
    const char *file = CORRIDOR("'people': [{'at': [5, 1.5], 'speed_m_s': 1, 'exit': 'east'}, {'at': [3, 1.5], "
                                "'speed_m_s': 1.5, 'exit': 'east'}]");
    g_auto(Staged) near = stage(file, "orca.sway=0 orca.sidestep=0 orca.stride_m=100 orca.time_gap_s=0.4");
    g_auto(Staged) far = stage(file, "orca.sway=0 orca.sidestep=0 orca.stride_m=100 orca.time_gap_s=1");
    assert_near(staged_place(&near, 0, 10).x - staged_place(&near, 1, 10).x, 0.46 + 0.4, 0.03);
    assert_near(staged_place(&far, 0, 10).x - staged_place(&far, 1, 10).x, 0.46 + 1, 0.03);
    /* A gap g allows g (1 + g / stride) / time gap, which is 1 m/s at 0.5 m. */
    g_auto(Staged) striding = stage(file, "orca.sway=0 orca.sidestep=0 orca.stride_m=0.5 orca.time_gap_s=1");
    assert_near(staged_place(&striding, 0, 10).x - staged_place(&striding, 1, 10).x, 0.46 + 0.5, 0.03);
    g_auto(Staged) passing = stage(file, "orca.sway=0");
    assert_true(staged_trip(&passing, 1).left_s < staged_trip(&passing, 0).left_s - 4);
}

static void a_door_of_a_metre_passes_what_real_ones_do(void **state) {
    (void)state;
    g_auto(Staged) staged = stage(ROOM("0.5"), "");
    assert_near(59 / (staged_exit(&staged, 0).last_s - staged_exit(&staged, 0).first_s), 1.6, 0.3);
    assert_true(nearest_pair_m(&staged) > 0.2);
    assert_true(ends_s(ROOM("0.5"), "orca.time_gap_s=1.7") > 1.25 * staged.outcome.evacuation_s);
    assert_true(ends_s(ROOM("0.5"), "orca.wall_m=0.25") > 1.25 * staged.outcome.evacuation_s);
}

static void yielding_speeds_a_narrow_door(void **state) {
    (void)state;
    assert_true(ends_s(ROOM("0.3"), "orca.yielding=0") > 1.25 * ends_s(ROOM("0.3"), "orca.yielding=0.4"));
}

static void squeezing_breaks_the_arch_that_would_stall_a_door(void **state) {
    (void)state;
    g_auto(Staged) staged = stage(ROOM("0.3"), "orca.yielding=0 orca.sway=0 orca.edging=false orca.squeezing=false");
    assert_int_equal(staged.outcome.end, THRONG_END_STALLED);
    assert_true(throng_length(g_array_index(staged.outcome.stalls, ThrongStall, 0).at) < 0.6);
    assert_true(isfinite(ends_s(ROOM("0.3"), "orca.yielding=0 orca.sway=0 orca.edging=false")));
}

static double fastest_retreat_m_s(const char *settings) {
    g_auto(Staged) staged = stage(COUNTERFLOW, settings);
    double most_m_s = 0;
    for (int i = 0; i < 40; i++) {
        ThrongTrack track = throng_tracks_load(staged.tracks, i);
        for (int k = 1; k < MIN(track.count, 150); k++)
            most_m_s = fmax(most_m_s, track.at[k].x < 24 ? (track.at[k - 1].x - track.at[k].x) * 10 : 0);
        throng_track_clear(&track);
    }
    return most_m_s;
}

static void no_one_walks_backwards_faster_than_a_drift(void **state) {
    (void)state;
    assert_true(fastest_retreat_m_s("orca.horizon_s=3") < 0.12);
    assert_true(fastest_retreat_m_s("orca.horizon_s=3 orca.no_backwards=false") > 0.2);
}

/* Of those in the middle of the corridor, at each second. The first 56 go east. */
static double share_keeping_right(const Staged *staged) {
    double right = 0, all = 0;
    for (int i = 0; i < 2 * 56; i++) {
        for (int time_s = 15; time_s < 45; time_s++) {
            ThrongPoint at = staged_place(staged, i, time_s);
            all += fabs(at.x - 15) < 8;
            right += fabs(at.x - 15) < 8 && (at.y < 1.5) == (i < 56);
        }
    }
    return right / all;
}

static void anticipation_sorts_two_streams_into_lanes_that_flow(void **state) {
    (void)state;
    const char *streams = CORRIDOR("'speed_m_s': 1.3, 'sources': ["
                                   "{'polygon': [[1, 0], [3, 0], [3, 3], [1, 3]], 'arrivals': [{'end_s': 40, 'count': "
                                   "56}], 'routes': [{'exit': 'east'}]},"
                                   "{'polygon': [[27, 0], [29, 0], [29, 3], [27, 3]], 'arrivals': [{'end_s': 40, "
                                   "'count': 56}], 'routes': [{'exit': 'west'}]}]");
    g_auto(Staged) sorted = stage(streams, "");
    g_auto(Staged) mixed = stage(streams, "orca.sidestep=0 orca.look_ahead_m=0");
    assert_true(sorted.outcome.evacuation_s < 40 + 27 / 1.3 + 5);
    assert_true(share_keeping_right(&sorted) > 0.8 && share_keeping_right(&mixed) < 0.65);
}

static void two_crowds_edge_past_each_other_in_a_door(void **state) {
    (void)state;
    const char *rooms =
        "{'walkable': 'POLYGON ((0 0, 6 0, 6 2.55, 6.5 2.55, 6.5 0, 12 0, 12 6, 6.5 6, 6.5 3.45, 6 3.45, 6 6, 0 6, 0 "
        "0))',"
        "'exits': [{'name': 'west', 'polygon': [[0, 0], [1, 0], [1, 6], [0, 6]]}, {'name': 'east', 'polygon': [[11, "
        "0], [12, 0], [12, 6], [11, 6]]}],"
        "'crowds': [{'polygon': [[2, 0], [5, 0], [5, 6], [2, 6]], 'count': 20, 'routes': [{'exit': 'east'}]},"
        "{'polygon': [[7, 0], [10, 0], [10, 6], [7, 6]], 'count': 20, 'routes': [{'exit': 'west'}]}], 'duration_s': "
        "240}";
    double edging_s = ends_s(rooms, "");
    assert_true(edging_s < 100 && ends_s(rooms, "orca.edging=false orca.passing=0") > 1.5 * edging_s);
}

static void a_standing_crowd_lets_someone_through(void **state) {
    (void)state;
    g_auto(Staged) staged = stage(
        CORRIDOR(
            "'people': [{'at': [5, 1.5], 'exit': 'east', 'speed_m_s': 1.3}],"
            "'crowds': [{'polygon': [[12, 0], [16, 0], [16, 3], [12, 3]], 'count': 30, 'routes': [{'stay': true}]}]"),
        "");
    assert_true(staged_trip(&staged, 0).left_s < 60);
    assert_int_equal(staged.outcome.staying, 30);
    assert_int_equal(staged.outcome.end, THRONG_END_EMPTIED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_solver_finds_what_a_search_of_the_disc_finds),
        cmocka_unit_test(two_who_meet_head_on_pass_on_the_right_without_touching),
        cmocka_unit_test(a_longer_horizon_gives_way_earlier),
        cmocka_unit_test(a_follower_keeps_the_time_gap),
        cmocka_unit_test(a_door_of_a_metre_passes_what_real_ones_do),
        cmocka_unit_test(yielding_speeds_a_narrow_door),
        cmocka_unit_test(squeezing_breaks_the_arch_that_would_stall_a_door),
        cmocka_unit_test(no_one_walks_backwards_faster_than_a_drift),
        cmocka_unit_test(anticipation_sorts_two_streams_into_lanes_that_flow),
        cmocka_unit_test(two_crowds_edge_past_each_other_in_a_door),
        cmocka_unit_test(a_standing_crowd_lets_someone_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
