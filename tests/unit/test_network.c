/* The parts of --model that need no network. */
#include "cv/sigmoid.h"
#include "detect/evidence.h"
#include "detect/fusion.h"
#include "detect/model/tiles.h"
#include "detect/model/yolo.h"
#include "formats/protobuf.h"
#include "support/check.h"

static GArray *new_detections(void) {
    return g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
}

static void add(GArray *detections, ThrongBox box, float confidence) {
    g_array_append_vals(detections, &(ThrongDetection){.box = box, .confidence = confidence, .velocity = {NAN, NAN}},
                        1);
}

static void the_vectorised_sigmoid_matches_the_plain_one(void **state) {
    (void)state;
    float from[2001], to[G_N_ELEMENTS(from)];
    for (size_t i = 0; i < G_N_ELEMENTS(from); i++)
        from[i] = powf((i - 1000.0F) / 150, 3);
    throng_sigmoid(from, to, G_N_ELEMENTS(from));
    for (size_t i = 0; i < G_N_ELEMENTS(from); i++)
        assert_near(to[i], 1 / (1 + exp(-(double)from[i])), 1e-6);
}

static void every_layout_decodes_to_the_same_box(void **state) {
    (void)state;
    enum {
        WIDTH = 64,
        HEIGHT = 32,
        CELLS = 32 + 8 + 2,
        CELL = 32 + 6, /* column 2 of row 1, at a stride of 16 */
    };
    const struct {
        ThrongYoloLayout layout;
        float values[6];
    } cases[] = {
        {THRONG_YOLOX, {0.25F, 0.5F, logf(0.5F), logf(1.5F), 0.9F, 0.5F}},
        {THRONG_YOLOX_PIXELS, {36, 24, 8, 24, 0.9F, 0.5F}},
        {THRONG_YOLOV8, {0.5F, 0.75F, 0, 0.75F, 0.45F, 0.9F}},
        {THRONG_YOLOV8_PIXELS, {36, 24, 8, 24, 0.45F, 0.9F}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        bool rows = cases[i].layout <= THRONG_YOLOX_PIXELS;
        float values[6 * CELLS] = {0};
        for (int cell = 0; cell < CELLS; cell++)
            for (int k = 0; k < (cell == CELL ? 6 : 4); k++)
                values[rows ? 6 * cell + k : CELLS * k + cell] = cases[i].values[k];
        ThrongTensor output = {3, {1, rows ? CELLS : 6, rows ? 6 : CELLS}, values};
        assert_int_equal(throng_yolo_layout(&output, WIDTH, HEIGHT, cases[i].layout == THRONG_YOLOV8), cases[i].layout);
        assert_int_equal(throng_yolo_layout(&output, 2 * WIDTH, HEIGHT, false), THRONG_YOLO_UNKNOWN);
        g_autoptr(GArray) found = new_detections();
        throng_yolo_decode(&output, cases[i].layout, WIDTH, HEIGHT, 0, found);
        assert_int_equal(found->len, 1);
        assert_near(throng_box_overlap(g_array_index(found, ThrongDetection, 0).box, (ThrongBox){32, 12, 8, 24}), 1,
                    1e-5);
        assert_near(g_array_index(found, ThrongDetection, 0).confidence, 0.45, 1e-6);
    }
}

static void candidates_of_one_person_merge_and_a_neighbour_stays(void **state) {
    (void)state;
    g_autoptr(GArray) found = new_detections();
    add(found, (ThrongBox){112, 50, 20, 60}, 0.5F);
    add(found, (ThrongBox){99, 50, 20, 60}, 0.8F);
    add(found, (ThrongBox){101, 50, 20, 60}, 0.8F);
    throng_merge_candidates(found);
    assert_int_equal(found->len, 2);
    assert_near(g_array_index(found, ThrongDetection, 0).box.left, 100, 1e-3);
    assert_near(g_array_index(found, ThrongDetection, 1).box.left, 112, 1e-3);
}

/* The height at which the person reaches the network in the best tile that holds all of them, or 0. */
static double height_shown(const GArray *tiles, ThrongBox person) {
    double best = 0;
    for (guint i = 0; i < tiles->len; i++) {
        ThrongTile tile = g_array_index(tiles, ThrongTile, i);
        double scale = fmin((double)tile.input.width / tile.width, (double)tile.input.height / tile.height);
        if (throng_box_shared_area(person, (ThrongBox){tile.left, tile.top, tile.width, tile.height}) >
            0.99 * person.width * person.height)
            best = fmax(best, scale * person.height);
    }
    return best;
}

static void everyone_lies_whole_in_a_tile_and_small_people_are_enlarged(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GArray) people = g_array_new(FALSE, FALSE, sizeof(ThrongBox));
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(ThrongTile));
    for (int trial = 0; trial < 200; trial++) {
        ThrongTiling tiling = {1921, 1081, {trial % 2 * 640, trial % 2 * 640}, 60, 2e5};
        g_array_set_size(people, 0);
        for (int i = 0; i <= trial / 4; i++) {
            float top = g_rand_double_range(random, 0, 850), height = 15 + top / 4;
            g_array_append_vals(people, &(ThrongBox){g_rand_double_range(random, 0, 1820), top, 0.4F * height, height},
                                1);
        }
        throng_plan_tiles(&tiling, people, tiles);
        for (guint i = 0; i < people->len; i++)
            assert_true(height_shown(tiles, g_array_index(people, ThrongBox, i)) > 25);
        for (guint i = 0; i < tiles->len; i++) {
            ThrongTile tile = g_array_index(tiles, ThrongTile, i);
            assert_true(tile.left >= 0 && tile.left + tile.width <= tiling.width);
            assert_true(tile.top >= 0 && tile.top + tile.height <= tiling.height);
            assert_int_equal(tile.input.width % THRONG_INPUT_STEP_PX + tile.input.height % THRONG_INPUT_STEP_PX, 0);
        }
    }
}

static void an_empty_floor_costs_nothing_and_one_person_little(void **state) {
    (void)state;
    g_autoptr(GArray) people = g_array_new(FALSE, FALSE, sizeof(ThrongBox));
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(ThrongTile));
    ThrongTiling tiling = {1920, 1080, {0, 0}, 60, 2e5};
    assert_near(throng_plan_tiles(&tiling, people, tiles), 0, 0);
    g_array_append_vals(people, &(ThrongBox){900, 500, 40, 100}, 1);
    assert_in_range(throng_plan_tiles(&tiling, people, tiles), 1e4, 5e4);
}

static void a_box_over_bare_floor_is_believed_only_if_the_network_is_sure(void **state) {
    (void)state;
    ThrongImagePlane mask = throng_plane_new(300, 100);
    for (int y = 0; y < mask.height; y++)
        memset(throng_row(&mask, y), 255, 100);
    g_autoptr(GArray) networks = new_detections();
    g_autoptr(GArray) fused = new_detections();
    add(networks, (ThrongBox){40, 20, 20, 60}, 0.6F);
    add(networks, (ThrongBox){140, 20, 20, 60}, 0.6F);
    add(networks, (ThrongBox){240, 20, 20, 60}, 0.9F);
    throng_fuse_detections(fused, networks, &mask);
    assert_true(g_array_index(fused, ThrongDetection, 0).confidence > 0.5);
    assert_true(g_array_index(fused, ThrongDetection, 1).confidence < 0.3);
    assert_true(g_array_index(fused, ThrongDetection, 2).confidence > 0.6);
    throng_plane_clear(&mask);
}

static void the_own_detector_backs_the_network_and_adds_only_what_lies_clear_of_it(void **state) {
    (void)state;
    ThrongImagePlane mask = throng_plane_new(300, 100);
    throng_plane_fill(&mask, 255);
    g_autoptr(GArray) networks = new_detections();
    g_autoptr(GArray) fused = new_detections();
    add(networks, (ThrongBox){40, 20, 20, 60}, 0.6F);
    add(fused, (ThrongBox){44, 20, 20, 60}, 1);
    add(fused, (ThrongBox){54, 30, 20, 60}, 1);
    add(fused, (ThrongBox){200, 20, 20, 60}, 1);
    throng_fuse_detections(fused, networks, &mask);
    assert_int_equal(fused->len, 2);
    ThrongDetection alone = g_array_index(fused, ThrongDetection, 0), both = g_array_index(fused, ThrongDetection, 1);
    assert_near(alone.box.left, 200, 0);
    assert_true(alone.confidence < 0.6 && both.confidence > 0.7);
    assert_near(both.box.left, 41.5, 1);
    throng_plane_clear(&mask);
}

static void a_message_reads_back_and_any_part_of_it_ends_early(void **state) {
    (void)state;
    static const uint8_t long_text[300] = "text", integer_field[] = {0x08, 0xAC, 0x02};
    g_autoptr(GByteArray) message = g_byte_array_append(g_byte_array_new(), integer_field, sizeof integer_field);
    throng_protobuf_put(message, 20, (ThrongBytes){long_text, sizeof long_text});
    assert_int_equal(throng_protobuf_integer(throng_protobuf_first((ThrongBytes){message->data, message->len}, 1)),
                     300);
    for (guint size = 0; size <= message->len; size++) {
        g_autofree uint8_t *part = g_memdup2(message->data, size);
        assert_int_equal(throng_protobuf_first((ThrongBytes){part, size}, 20).size,
                         size == message->len ? sizeof long_text : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vectorised_sigmoid_matches_the_plain_one),
        cmocka_unit_test(every_layout_decodes_to_the_same_box),
        cmocka_unit_test(candidates_of_one_person_merge_and_a_neighbour_stays),
        cmocka_unit_test(everyone_lies_whole_in_a_tile_and_small_people_are_enlarged),
        cmocka_unit_test(an_empty_floor_costs_nothing_and_one_person_little),
        cmocka_unit_test(a_box_over_bare_floor_is_believed_only_if_the_network_is_sure),
        cmocka_unit_test(the_own_detector_backs_the_network_and_adds_only_what_lies_clear_of_it),
        cmocka_unit_test(a_message_reads_back_and_any_part_of_it_ends_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
