#include "support/check.h"

#include <string.h>

#include "flow/segments/absorb.h"
#include "flow/segments/footing.h"
#include "flow/segments/kmeans.h"
#include "flow/segments/segmenter.h"

/* Absorbs blobs of under four cells in a picture of digits, with a space between rows. */
static void assert_absorbs(const char *before, const char *after) {
    g_auto(GStrv) rows = g_strsplit(before, " ", -1);
    ThrongImagePlane labels = throng_plane_new((int)strlen(rows[0]), (int)g_strv_length(rows));
    for (int y = 0; y < labels.height; y++)
        for (int x = 0; x < labels.width; x++)
            throng_row(&labels, y)[x] = (uint8_t)(rows[y][x] - '0');
    throng_absorb_blobs(&labels, &(ThrongPerspective){.at_origin = 2, .least = 1, .aspect = 1}, 1);
    for (int y = 0; y < labels.height; y++)
        for (int x = 0; x < labels.width; x++)
            rows[y][x] = (char)('0' + throng_row(&labels, y)[x]);
    g_autofree char *found = g_strjoinv(" ", rows);
    throng_plane_clear(&labels);
    assert_string_equal(found, after);
}

static void a_sliver_between_opposing_flows_joins_the_larger(void **state) {
    (void)state;
    assert_absorbs("1132222 1132222 1132222", "1122222 1122222 1122222");
}

static void specks_in_empty_space_vanish_and_holes_fill(void **state) {
    (void)state;
    assert_absorbs("00000111 01200101 00000111", "00000111 00000111 00000111");
}

static void a_blob_is_small_only_for_its_place_in_the_picture(void **state) {
    (void)state;
    ThrongImagePlane labels = throng_plane_new(20, 40);
    for (int y = 0; y < 3; y++) {
        memset(throng_row(&labels, 2 + y) + 5, 1, 3);
        memset(throng_row(&labels, 35 + y) + 5, 1, 3);
    }
    throng_absorb_blobs(&labels, &(ThrongPerspective){.at_origin = 3, .per_y = 0.4, .least = 1, .aspect = 0.4}, 0.3);
    assert_int_equal(throng_row(&labels, 3)[6], 1);
    assert_int_equal(throng_row(&labels, 36)[6], 0);
    throng_plane_clear(&labels);
}

/* Streams that head `first` and then at even angles round the compass, each scattered by 10°. */
static void show_streams(ThrongMeans *means, int streams, double first) {
    ThrongFeature features[900];
    g_autoptr(GRand) random = g_rand_new_with_seed(streams);
    for (int i = 0; i < 900; i++) {
        double angle =
            first + 2 * G_PI * g_rand_int_range(random, 0, streams) / streams + g_rand_double_range(random, -0.3, 0.3);
        features[i] = (ThrongFeature){g_rand_double(random) * 0.8, g_rand_double(random) * 0.6, cos(angle), sin(angle)};
    }
    throng_means_update(means, features, 900, throng_segment_defaults().apart_degrees * G_PI / 180);
}

static int id_heading(const ThrongMeans *means, double angle) {
    return means->ids[throng_means_nearest(means, (ThrongFeature){0.4F, 0.3F, cos(angle), sin(angle)})];
}

static void there_are_as_many_centres_as_streams(void **state) {
    (void)state;
    for (int streams = 1; streams <= 5; streams++) {
        ThrongMeans means = {0};
        show_streams(&means, streams, 0.2);
        assert_int_equal(means.count, streams);
    }
}

static void a_stream_keeps_its_id_while_it_turns_and_others_come_and_go(void **state) {
    (void)state;
    ThrongMeans means = {0};
    show_streams(&means, 2, 0);
    int lasting = id_heading(&means, 0), gone = id_heading(&means, G_PI);
    for (int step = 1; step <= 10; step++) {
        int streams = step < 5 ? 1 : 2;
        show_streams(&means, streams, 0.1 * step);
        assert_int_equal(means.count, streams);
        assert_int_equal(id_heading(&means, 0.1 * step), lasting);
    }
    assert_int_not_equal(id_heading(&means, 1 + G_PI), gone);
}

/* The upper 20 rows of cells walk east at 1 m/s and the 10 below west at 0.5, with a hundredth of a person in each. */
static void opposing_streams_are_two_segments_with_their_people_and_speeds(void **state) {
    (void)state;
    ThrongCamera camera = throng_camera_looking(240, 160, 300, 12, 0.9, 0);
    ThrongPerspective perspective = throng_camera_perspective(&camera);
    ThrongMotion motion = {throng_map_new(240, 160, 4), throng_map_new(240, 160, 4)};
    ThrongMap people = throng_map_new(240, 160, 4);
    ThrongImagePlane mask = throng_plane_new(240, 160);
    for (int y = 0; y < 120; y++)
        memset(throng_row(&mask, y), 255, 240);
    for (int cell = 0; cell < 30 * 60; cell++) {
        int row = cell / 60;
        ThrongPoint px = {cell % 60 * 4 + 2, row * 4 + 2}, ground, later;
        throng_camera_locate(&camera, px, THRONG_CHEST_M, &ground);
        throng_camera_project(&camera, throng_add(ground, (ThrongPoint){row < 20 ? 1 : -0.5, 0}), THRONG_CHEST_M,
                              &later);
        motion.u.values[cell] = (float)(later.x - px.x) * (cell % 97 ? 1.0F : -1.0F);
        people.values[cell] = 0.01F;
    }
    ThrongSegmenter *segmenter = throng_segmenter_new(&camera, &perspective, &motion, throng_segment_defaults());
    ThrongSegmentation found = {0};
    const ThrongImagePlane *labels = throng_segmenter_push(segmenter, &motion, &mask, &people, &found);
    assert_int_equal(found.count, 2);
    assert_int_equal(throng_row(labels, 35)[30], 0);
    ThrongSegment east = found.segments[throng_row(labels, 5)[30] - 1];
    ThrongSegment west = found.segments[throng_row(labels, 25)[30] - 1];
    assert_near(east.people, 12, 0.03);
    assert_near(west.people, 6, 0.03);
    assert_near(east.velocity.x, 1, 0.03);
    assert_near(west.velocity.x, -0.5, 0.02);
    assert_near(west.at_px.y, 100, 1);

    ThrongSegments *store = throng_segments_new(labels->width, labels->height, 4);
    throng_segments_append(store, &found, labels);
    ThrongImagePlane stored = throng_segments_labels(store, throng_segments_find(store, 0.4));
    assert_memory_equal(stored.pixels, labels->pixels, (size_t)stored.stride * stored.height);
    throng_plane_clear(&stored);
    throng_segments_free(store);
    throng_segmenter_free(segmenter);
    throng_map_clear(&motion.u);
    throng_map_clear(&motion.v);
    throng_map_clear(&people);
    throng_plane_clear(&mask);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sliver_between_opposing_flows_joins_the_larger),
        cmocka_unit_test(specks_in_empty_space_vanish_and_holes_fill),
        cmocka_unit_test(a_blob_is_small_only_for_its_place_in_the_picture),
        cmocka_unit_test(there_are_as_many_centres_as_streams),
        cmocka_unit_test(a_stream_keeps_its_id_while_it_turns_and_others_come_and_go),
        cmocka_unit_test(opposing_streams_are_two_segments_with_their_people_and_speeds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
