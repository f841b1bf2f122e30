/* Each scene is analysed twice: from its trajectories, and from its field alone, by particles. */
#include "support/check.h"

#include "flow/paths/flows.h"
#include "measure/track_field.h"

enum {
    FPS = 5
};

typedef struct {
    bool tracked;
    int frames;
    ThrongTracks *tracks;
    ThrongField *field;
    ThrongFlows flows;
} Scene;

/* People who walk from `from` by `by` to `to`, spread over `width_m`, and set out between two times. */
typedef struct {
    ThrongPoint from, by, to;
    double width_m, per_s, speed_m_s;
    double start_s, end_s; /* both 0: the stream is full throughout */
} Stream;

static Scene *begin(void **state, double duration_s) {
    Scene *scene = *state;
    scene->frames = (int)(duration_s * FPS);
    scene->tracks = throng_tracks_new(THRONG_GROUND, (ThrongClock){FPS, 0});
    return scene;
}

static int end_scene(void **state) {
    Scene *scene = *state;
    throng_flows_clear(&scene->flows);
    throng_field_free(scene->field);
    throng_tracks_free(scene->tracks);
    *scene = (Scene){.tracked = scene->tracked};
    return 0;
}

static void add_track(Scene *scene, int first_frame, const GArray *points) {
    ThrongTrack track = {throng_tracks_count(scene->tracks) + 1, first_frame, (int)points->len, 0, {points->data}};
    if (track.count > 1)
        throng_tracks_add(scene->tracks, &track);
}

/* Steps of the golden ratio spread people evenly from -0.5 to 0.5. */
static double side_of(int person) {
    return fmod(person * 0.618034, 1) - 0.5;
}

static void add_stream(Scene *scene, Stream stream) {
    double first_m = throng_distance(stream.from, stream.by),
           length_m = first_m + throng_distance(stream.by, stream.to);
    ThrongPoint along = throng_subtract(stream.to, stream.from);
    ThrongPoint across = throng_scale((ThrongPoint){-along.y, along.x}, stream.width_m / throng_length(along));
    double start_s = stream.end_s ? stream.start_s : -length_m / stream.speed_m_s;
    double end_s = stream.end_s ? stream.end_s : (double)scene->frames / FPS;
    for (int person = 0; start_s + person / stream.per_s < end_s; person++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
        double set_out_s = start_s + person / stream.per_s;
        int first_frame = (int)MAX(0, ceil(set_out_s * FPS));
        for (int frame = first_frame; frame < scene->frames; frame++) {
            double walked = ((double)frame / FPS - set_out_s) * stream.speed_m_s;
            if (walked > length_m)
                break;
            ThrongPoint at = walked < first_m
                                 ? throng_between(stream.from, stream.by, walked / first_m)
                                 : throng_between(stream.by, stream.to, (walked - first_m) / (length_m - first_m));
            at = throng_add(at, throng_scale(across, side_of(person)));
            g_array_append_val(points, at);
        }
        add_track(scene, first_frame, points);
    }
}

static void add_straight(Scene *scene, ThrongPoint from, ThrongPoint to, double width_m, double per_s,
                         double speed_m_s) {
    add_stream(scene, (Stream){from, throng_between(from, to, 0.5), to, width_m, per_s, speed_m_s, 0, 0});
}

/* People who go anticlockwise round the origin, or at speed 0 stand about it. */
static void add_ring(Scene *scene, int people, double radius_m, double width_m, double speed_m_s) {
    for (int person = 0; person < people; person++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
        double radius = radius_m + width_m * side_of(person);
        for (int frame = 0; frame < scene->frames; frame++) {
            double angle = 2 * G_PI * person / people + speed_m_s * frame / FPS / radius;
            g_array_append_vals(points, &(ThrongPoint){radius * cos(angle), radius * sin(angle)}, 1);
        }
        add_track(scene, 0, points);
    }
}

static void make_field(Scene *scene) {
    assert_true(throng_tracks_finish(scene->tracks, &(ThrongError){0}));
    scene->field = throng_track_field(scene->tracks, 0, scene->frames - 1, 0.8);
}

static const ThrongFlows *find(Scene *scene, int flow_count, int conflict_count) {
    if (!scene->field)
        make_field(scene);
    assert_true(throng_flows_find(&scene->flows, scene->field, scene->tracked ? scene->tracks : NULL,
                                  throng_flow_defaults(), &(ThrongError){0}));
    assert_int_equal(scene->flows.from_tracks, scene->tracked);
    assert_int_equal(scene->flows.flow_count, flow_count);
    assert_int_equal(scene->flows.conflict_count, conflict_count);
    return &scene->flows;
}

static void assert_runs(const ThrongFlow *flow, ThrongPoint from, ThrongPoint to) {
    assert_false(flow->closed);
    assert_near(throng_distance(flow->path.points[0], from), 0, 2);
    assert_near(throng_distance(flow->path.points[flow->path.count - 1], to), 0, 2.5);
}

static void a_wide_stream_is_one_flow_with_its_measures(void **state) {
    Scene *scene = begin(state, 20);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){24, 0}, 12, 5, 1.2);
    const ThrongFlow *flow = find(scene, 1, 0)->flows;
    assert_runs(flow, (ThrongPoint){0, 0}, (ThrongPoint){24, 0});
    assert_near(flow->people, 100, 2);
    assert_near(flow->share, 1, 0.02);
    assert_near(flow->speed_m_s, 1.2, 0.01);
    assert_near(flow->width_m, 12, 0.5);
    assert_near(flow->people_per_s, 5, 0.2);
    assert_true(throng_polygon_contains(scene->flows.sources[flow->source - 1].outline, (ThrongPoint){0.3, 4}));
}

static void interleaved_lanes_are_two_flows_in_one_conflict(void **state) {
    Scene *scene = begin(state, 20);
    for (int y = 0; y < 8; y += 3) {
        add_straight(scene, (ThrongPoint){0, y}, (ThrongPoint){20, y}, 1.2, 1, 1);
        add_straight(scene, (ThrongPoint){20, y + 1.5}, (ThrongPoint){0, y + 1.5}, 1.2, 0.7, 1.4);
    }
    const ThrongFlows *flows = find(scene, 2, 1);
    assert_runs(&flows->flows[0], (ThrongPoint){0, 3}, (ThrongPoint){20, 3});
    assert_near(flows->flows[0].people, 60, 2);
    assert_near(flows->flows[1].people, 30, 1);
    assert_near(flows->flows[1].speed_m_s, 1.4, 0.02);
    assert_near(flows->conflicts[0].end_s - flows->conflicts[0].start_s, 20, 1);
}

static void opposing_streams_that_keep_apart_are_in_no_conflict(void **state) {
    Scene *scene = begin(state, 15);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){20, 0}, 3, 3, 1);
    add_straight(scene, (ThrongPoint){20, 6}, (ThrongPoint){0, 6}, 3, 2, 1);
    find(scene, 2, 0);
}

static void crossing_streams_conflict_where_they_cross(void **state) {
    Scene *scene = begin(state, 15);
    add_straight(scene, (ThrongPoint){0, 5}, (ThrongPoint){24, 5}, 3, 3, 1);
    add_straight(scene, (ThrongPoint){16, -5}, (ThrongPoint){16, 15}, 3, 2, 1);
    const ThrongFlows *flows = find(scene, 2, 1);
    assert_runs(&flows->flows[1], (ThrongPoint){16, -5}, (ThrongPoint){16, 15});
    assert_near(throng_distance(flows->conflicts[0].at, (ThrongPoint){16, 5}), 0, 0.5);
    assert_near(flows->conflicts[0].people, 22, 7);
}

static void assert_one_ring(Scene *scene, double radius_m, double people) {
    const ThrongFlows *flows = find(scene, 1, 0);
    assert_true(flows->flows[0].closed);
    assert_int_equal(flows->source_count + flows->sink_count, 0);
    assert_near(sqrt(throng_polygon_area(flows->flows[0].path) / G_PI), radius_m, 0.5);
    assert_near(flows->flows[0].people, people, 0.02 * people);
}

static void a_circling_crowd_is_one_closed_flow_though_no_one_is_seen_to_finish_a_lap(void **state) {
    add_ring(begin(state, 10), 400, 8, 6, 1);
    assert_one_ring(*state, 8, 400);
}

static void many_laps_are_one_closed_flow(void **state) {
    add_ring(begin(state, 70), 30, 4, 1.5, 1.2);
    assert_one_ring(*state, 4, 30);
}

static void a_stream_that_forks_is_two_flows_from_one_source(void **state) {
    Scene *scene = begin(state, 60);
    add_stream(scene, (Stream){{0, 0}, {8, 0}, {18, 12}, 2, 1, 1.3, 0, 40});
    add_stream(scene, (Stream){{0, 0}, {8, 0}, {18, -12}, 2, 0.5, 1.3, 0.3, 40});
    const ThrongFlows *flows = find(scene, 2, 0);
    assert_runs(&flows->flows[1], (ThrongPoint){0, 0}, (ThrongPoint){18, -12});
    assert_true(flows->source_count == 1 && flows->sink_count == 2);
    assert_int_equal(flows->trips_from_tracks, scene->tracked);
    assert_near(flows->trips[3 + flows->flows[0].sink], 40, scene->tracked ? 0 : 3);
    assert_near(flows->trips[3 + flows->flows[1].sink], 20, scene->tracked ? 0 : 3);
    assert_near(flows->sources[0].people, 60, scene->tracked ? 0 : 3);
}

static void streams_that_take_turns_have_their_own_periods_and_no_conflict(void **state) {
    Scene *scene = begin(state, 90);
    add_stream(scene, (Stream){{0, 0}, {6, 0}, {12, 0}, 3, 2, 1.2, 5, 35});
    add_stream(scene, (Stream){{12, 0}, {6, 0}, {0, 0}, 3, 2, 1.2, 55, 70});
    const ThrongFlow *flows = find(scene, 2, 0)->flows;
    assert_near(flows[0].start_s, 5, 1);
    assert_near(flows[0].end_s, 45, 1.5);
    assert_near(flows[1].start_s, 55, 1);
    assert_near(flows[1].people_per_s, 30.0 / 25, 0.15);
    float people[2];
    throng_flows_people(&scene->flows, (int)(25 / scene->field->slice_s), people);
    assert_near(people[0], 20, 1);
    assert_near(people[1], 0, 0);
}

static void people_who_stand_are_in_no_flow(void **state) {
    Scene *scene = begin(state, 15);
    add_ring(scene, 50, 3, 2, 0);
    add_straight(scene, (ThrongPoint){-10, 5}, (ThrongPoint){10, 5}, 2, 1, 1);
    const ThrongFlow *flow = find(scene, 1, 0)->flows;
    assert_near(flow->people, 20, 1);
    assert_near(flow->share, 1, 0.02);
}

static void a_crowd_that_only_stands_has_no_flows(void **state) {
    add_ring(begin(state, 10), 50, 3, 2, 0);
    assert_int_equal(find(*state, 0, 0)->source_count, 0);
}

static void an_unobserved_period_is_unknown_and_lowers_no_mean(void **state) {
    Scene *scene = begin(state, 30);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){20, 0}, 3, 2, 1);
    make_field(scene);
    for (int slice = 15; slice < 35; slice++)
        throng_field_rescale(scene->field, slice, NAN);
    const ThrongFlow *flow = find(scene, 1, 0)->flows;
    assert_near(flow->people, 40, 1);
    assert_near(flow->people_per_s, 2, 0.1);
    float people = 0;
    throng_flows_people(&scene->flows, 20, &people);
    assert_true(isnan(people));
}

static void a_slow_queue_is_a_flow(void **state) {
    Scene *scene = begin(state, 20);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){10, 0}, 3, 1.5, 0.15);
    const ThrongFlow *flow = find(scene, 1, 0)->flows;
    assert_near(flow->people, 100, 3);
    assert_near(flow->speed_m_s, 0.15, 0.01);
}

static void a_flow_that_jams_keeps_its_people(void **state) {
    Scene *scene = begin(state, 60);
    for (int person = 0; person < 120; person++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
        for (int frame = 0; frame < scene->frames; frame++)
            g_array_append_vals(points,
                                &(ThrongPoint){person / 6.0 + MIN((double)frame / FPS, 10), 3 * side_of(person)}, 1);
        add_track(scene, 0, points);
    }
    find(scene, 1, 0);
    float people = 0;
    throng_flows_people(&scene->flows, (int)(45 / scene->field->slice_s), &people);
    assert_near(people, 120, 10);
}

static void a_stream_through_a_waiting_crowd_does_not_take_it_in(void **state) {
    Scene *scene = begin(state, 20);
    add_ring(scene, 60, 2, 3, 0);
    add_straight(scene, (ThrongPoint){-10, 0}, (ThrongPoint){10, 0}, 4, 1, 1);
    assert_near(find(scene, 1, 0)->flows[0].people, 20, 1);
}

static void a_dense_stream_that_turns_a_corner_is_in_no_conflict(void **state) {
    add_stream(begin(state, 15), (Stream){{0, 0}, {10, 0}, {10, 10}, 1.5, 3, 1, 0, 0});
    find(*state, 1, 0);
}

static void flows_are_found_where_only_part_of_the_ground_has_tracks(void **state) {
    Scene *scene = begin(state, 15);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){20, 0}, 3, 4, 1);
    ThrongTracks *near = scene->tracks;
    assert_true(throng_tracks_finish(near, &(ThrongError){0}));
    begin(state, 15);
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){20, 0}, 3, 4, 1);
    add_straight(scene, (ThrongPoint){20, 15}, (ThrongPoint){0, 15}, 3, 1, 1);
    make_field(scene);
    assert_true(throng_flows_find(&scene->flows, scene->field, near, throng_flow_defaults(), &(ThrongError){0}));
    assert_int_equal(scene->flows.flow_count, 2);
    assert_near(scene->flows.flows[1].people, 20, 1);
    assert_int_equal(scene->flows.track_flows[throng_tracks_count(near) / 2], 1);
    assert_int_equal(throng_flows_at(&scene->flows, (ThrongPoint){10, 14}, (ThrongPoint){-1, 0}), 2);
    assert_int_equal(throng_flows_at(&scene->flows, (ThrongPoint){10, 14}, (ThrongPoint){1, 0}), 0);
    throng_tracks_free(near);
}

/* Two lanes that oppose each other, with the segments that their people are given. */
static void segment_lanes(Scene *scene, int east, int west) {
    add_straight(scene, (ThrongPoint){0, 0}, (ThrongPoint){20, 0}, 1, 1.5, 1);
    add_straight(scene, (ThrongPoint){20, 1.2}, (ThrongPoint){0, 1.2}, 1, 0.4, 1);
    make_field(scene);
    ThrongField *plain = scene->field;
    scene->field = throng_field_new(plain->grid, plain->start_s, plain->slice_s);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; slice < throng_field_slices(plain); slice++) {
        throng_field_parcels(plain, slice, parcels);
        for (ThrongParcel *parcel = (ThrongParcel *)parcels->data, *end = parcel + parcels->len; parcel < end; parcel++)
            parcel->segment = parcel->vx > 0 ? east : west;
        throng_field_append(scene->field, (const ThrongParcel *)parcels->data, (int)parcels->len);
    }
    throng_field_free(plain);
}

static void segments_decide_who_is_in_a_flow_and_who_conflicts(void **state) {
    segment_lanes(begin(state, 15), 1, 2);
    assert_near(find(*state, 2, 1)->flows[0].people, 30, 1);
    end_scene(state);
    segment_lanes(begin(state, 15), 1, 1);
    assert_near(find(*state, 1, 0)->flows[0].people, 38, 2);
}

static void add_random_walk(Scene *scene, GRand *random, double size_m) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    ThrongPoint at = {g_rand_double(random) * size_m, g_rand_double(random) * size_m};
    double heading = g_rand_double(random) * 7, bend = g_rand_double_range(random, -0.3, 0.3);
    double step_m = pow(g_rand_double(random), 3) * size_m / 10;
    int first_frame = g_rand_int_range(random, 0, 2) * g_rand_int_range(random, 0, scene->frames);
    for (int left = g_rand_int_range(random, 1, scene->frames - first_frame + 1); left > 0; left--) {
        heading += bend + g_rand_double_range(random, -0.4, 0.4);
        at = throng_add(at, (ThrongPoint){step_m * cos(heading), step_m * sin(heading)});
        g_array_append_val(points, at);
    }
    add_track(scene, first_frame, points);
}

static void assert_sound(const ThrongFlows *flows) {
    double shares = 0;
    for (int i = 0; i < flows->flow_count; i++) {
        const ThrongFlow *flow = &flows->flows[i];
        assert_true(flow->id == i + 1 && (!i || flow->share <= flow[-1].share));
        assert_true(flow->people > 0 && flow->width_m > 0 && flow->speed_m_s > 0 && flow->end_s > flow->start_s);
        assert_true(isfinite(flow->people_per_s) && throng_path_length(flow->path) > 0);
        assert_true(flow->source <= flows->source_count && flow->sink <= flows->sink_count);
        shares += flow->share;
    }
    assert_true(shares < 1.001);
}

static void any_walks_at_any_scale_give_sound_figures(void **state) {
    for (int seed = 0; seed < 24; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Scene *scene = begin(state, g_rand_double_range(random, 0.5, 30));
        double size_m = pow(10, g_rand_double_range(random, -1, 4));
        for (int people = 1 << seed % 7; people > 0; people--)
            add_random_walk(scene, random, size_m);
        make_field(scene);
        assert_true(throng_flows_find(&scene->flows, scene->field, scene->tracked ? scene->tracks : NULL,
                                      throng_flow_defaults(), &(ThrongError){0}));
        assert_sound(&scene->flows);
        end_scene(state);
    }
}

#define BOTH_WAYS(test)                                                                                                \
    {#test " (trajectories)", test, NULL, end_scene, &tracked}, {                                                      \
#test " (particles)", test, NULL, end_scene, &untracked                                                        \
    }

int main(void) {
    Scene tracked = {.tracked = true}, untracked = {0};
    const struct CMUnitTest tests[] = {
        BOTH_WAYS(a_wide_stream_is_one_flow_with_its_measures),
        BOTH_WAYS(interleaved_lanes_are_two_flows_in_one_conflict),
        BOTH_WAYS(opposing_streams_that_keep_apart_are_in_no_conflict),
        BOTH_WAYS(crossing_streams_conflict_where_they_cross),
        BOTH_WAYS(a_circling_crowd_is_one_closed_flow_though_no_one_is_seen_to_finish_a_lap),
        BOTH_WAYS(many_laps_are_one_closed_flow),
        BOTH_WAYS(a_stream_that_forks_is_two_flows_from_one_source),
        BOTH_WAYS(streams_that_take_turns_have_their_own_periods_and_no_conflict),
        BOTH_WAYS(people_who_stand_are_in_no_flow),
        BOTH_WAYS(a_crowd_that_only_stands_has_no_flows),
        BOTH_WAYS(an_unobserved_period_is_unknown_and_lowers_no_mean),
        BOTH_WAYS(a_slow_queue_is_a_flow),
        BOTH_WAYS(a_flow_that_jams_keeps_its_people),
        BOTH_WAYS(a_stream_through_a_waiting_crowd_does_not_take_it_in),
        BOTH_WAYS(a_dense_stream_that_turns_a_corner_is_in_no_conflict),
        cmocka_unit_test_prestate_setup_teardown(flows_are_found_where_only_part_of_the_ground_has_tracks, NULL,
                                                 end_scene, &untracked),
        cmocka_unit_test_prestate_setup_teardown(segments_decide_who_is_in_a_flow_and_who_conflicts, NULL, end_scene,
                                                 &untracked),
        BOTH_WAYS(any_walks_at_any_scale_give_sound_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
