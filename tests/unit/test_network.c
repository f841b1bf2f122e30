/* The parts of --model that need no network. */
#include "detect/evidence.h"
#include "detect/fusion.h"
#include "detect/model/decode.h"
#include "detect/model/tiles.h"
#include "detect/model/trust.h"
#include "support/check.h"

static GArray *new_detections(void) {
    return g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
}

static void add(GArray *detections, ThrongBox box, float confidence) {
    g_array_append_vals(detections, &(ThrongDetection){.box = box, .confidence = confidence, .velocity = {NAN, NAN}},
                        1);
}

enum {
    CELLS = 32 + 8 + 2, /* of an input of 64 by 32 */
    PERSON = 32 + 6,    /* column 2 of row 1, at a stride of 16 */
    LISTED = 40,
};
static const ThrongInputSize INPUT = {64, 32};

/* Every candidate has the values of `rest`, but for the person, if there is one. */
static ThrongNetOutput output_of(int rows, int columns, bool transposed, const float *rest, const float *person) {
    ThrongNetOutput output = {"",
                              3,
                              {1, transposed ? columns : rows, transposed ? rows : columns},
                              rows * columns,
                              g_new(float, rows *columns)};
    for (int row = 0; row < rows; row++)
        for (int k = 0; k < columns; k++)
            output.values[transposed ? rows * k + row : columns * row + k] =
                (person && row == PERSON ? person : rest)[k];
    return output;
}

typedef struct {
    ThrongOutputLayout layout;
    int rows, columns, second_columns;
    float rest[96], person[96]; /* those of a second output follow those of the first */
} Detector;

static ThrongNetResult *result_of(const Detector *detector, bool blank) {
    ThrongNetResult *result = g_malloc0(sizeof *result + 2 * sizeof(ThrongNetOutput));
    int first = detector->columns;
    result->outputs[result->count++] = output_of(detector->rows, first, detector->layout == THRONG_LAYOUT_YOLOV8,
                                                 detector->rest, blank ? NULL : detector->person);
    if (detector->second_columns)
        result->outputs[result->count++] = output_of(detector->rows, detector->second_columns, false,
                                                     detector->rest + first, blank ? NULL : detector->person + first);
    return result;
}

static void assert_finds_the_person(const Detector *detector) {
    g_autoptr(ThrongNetResult) blank = result_of(detector, true), result = result_of(detector, false);
    assert_int_equal(throng_layout_of(blank, INPUT), detector->layout);
    assert_int_equal(throng_layout_fits(detector->layout, result, (ThrongInputSize){128, 32}),
                     !throng_layout_has_grid(detector->layout));
    g_autoptr(GArray) found = new_detections();
    throng_decode_candidates(detector->layout, result, INPUT, 0, found);
    assert_int_equal(found->len, 1);
    ThrongDetection person = g_array_index(found, ThrongDetection, 0);
    assert_near(throng_box_overlap(person.box, (ThrongBox){32, 12, 8, 24}), 1, 1e-5);
    assert_near(person.confidence, 0.45, 1e-5);
}

#define SHARES 36 / 64.0F, 24 / 32.0F, 8 / 64.0F, 24 / 32.0F

static void every_layout_is_recognised_and_decodes_to_the_same_box(void **state) {
    (void)state;
    const Detector detectors[] = {
        {THRONG_LAYOUT_YOLOX, CELLS, 6, 0, {0}, {0.25F, 0.5F, logf(0.5F), logf(1.5F), 0.9F, 0.5F}},
        {THRONG_LAYOUT_YOLOX_PIXELS, CELLS, 6, 0, {9, 9, 20, 20}, {36, 24, 8, 24, 0.9F, 0.5F}},
        {THRONG_LAYOUT_YOLOV8, CELLS, 6, 0, {9, 9, 20, 20}, {36, 24, 8, 24, 0.45F, 0.9F}},
        {THRONG_LAYOUT_YOLO26, LISTED, 6, 0, {5, 5, 20, 20, 0.9F, 2}, {32, 12, 40, 36, 0.45F, 0}},
        {THRONG_LAYOUT_YOLO26, LISTED, 6, 0, {0}, {32, 12, 40, 36, 0.45F, 0}},
        {THRONG_LAYOUT_RTDETR, LISTED, 6, 0, {SHARES, 0.01F, 0.01F}, {SHARES, 0.45F, 0.2F}},
        {THRONG_LAYOUT_RTDETR_RANKED, LISTED, 6, 0, {SHARES, 0.9F, 7}, {SHARES, 0.45F, 0}},
        {THRONG_LAYOUT_DETR_SOFTMAX, LISTED, 3, 4, {-3, -3, 8, SHARES}, {logf(45), logf(5), logf(50), SHARES}},
        {THRONG_LAYOUT_DETR_SIGMOID, LISTED, 4, 2, {SHARES, -5, -5}, {SHARES, logf(45 / 55.0F), 3}},
        {THRONG_LAYOUT_DETR_PEOPLE, LISTED, 1, 4, {0.01F, SHARES}, {0.45F, SHARES}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(detectors); i++)
        assert_finds_the_person(&detectors[i]);
}

static void a_detr_with_the_coco_numbers_has_people_as_class_1(void **state) {
    (void)state;
    assert_finds_the_person(&(Detector){THRONG_LAYOUT_DETR_SOFTMAX,
                                        LISTED,
                                        92,
                                        4,
                                        {[91] = 30, SHARES},
                                        {[1] = 20 + logf(45), [91] = 20 + logf(55), SHARES}});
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
    ThrongMetSizes met = {0};
    for (int trial = 0; trial < 200; trial++) {
        ThrongTiling tiling = {1921, 1081, {trial % 2 * 640, trial % 2 * 640}, 60, 2e5, &met};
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
    ThrongMetSizes met = {0};
    ThrongTiling tiling = {1920, 1080, {0, 0}, 60, 2e5, &met};
    assert_near(throng_plan_tiles(&tiling, people, tiles), 0, 0);
    g_array_append_vals(people, &(ThrongBox){900, 500, 40, 100}, 1);
    assert_in_range(throng_plan_tiles(&tiling, people, tiles), 1e4, 5e4);
}

/* Of the one tile that holds two people who stand so far apart. */
static int input_width_for(float apart_px, ThrongMetSizes *met) {
    g_autoptr(GArray) people = g_array_new(FALSE, FALSE, sizeof(ThrongBox));
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(ThrongTile));
    g_array_append_vals(people, (ThrongBox[]){{100, 500, 50, 130}, {100 + apart_px, 500, 50, 130}}, 2);
    throng_plan_tiles(&(ThrongTiling){1920, 1080, {0, 0}, 60, 1e6, met}, people, tiles);
    assert_int_equal(tiles->len, 1);
    return g_array_index(tiles, ThrongTile, 0).input.width;
}

static void a_size_of_input_is_used_again_if_it_is_nearly_right(void **state) {
    (void)state;
    ThrongMetSizes met = {0};
    int wide = input_width_for(110, &met);
    assert_true(input_width_for(70, &(ThrongMetSizes){0}) < wide);
    assert_int_equal(input_width_for(70, &met), wide);
    assert_true(input_width_for(0, &met) < wide);
    assert_true(input_width_for(140, &met) > wide);
    int widest = input_width_for(530, &met);
    assert_true(input_width_for(560, &(ThrongMetSizes){0}) > widest);
    assert_int_equal(input_width_for(560, &met), widest);
}

static void a_network_earns_trust_on_a_crowd_and_loses_it_in_one_look(void **state) {
    (void)state;
    g_auto(ThrongReferenceLook) look = throng_look_new();
    ThrongTrust trust = {0};
    for (int people = 1; people <= 20; people++) {
        add(look.boxes, (ThrongBox){50.0F * (float)people, 20, 20, 60}, 0.9F);
        g_array_set_size(look.masses, 0);
        throng_look_weigh_boxes(&look);
        throng_trust_add(&trust, &look, look.boxes);
        assert_int_equal(throng_trust_is_earned(trust), people >= 15);
    }
    /* Behind them is a crowd that has no boxes. */
    g_array_append_vals(look.masses, &(ThrongMass){.at = {400, 10}, .people = 20, .height = 20}, 1);
    throng_trust_add(&trust, &look, look.boxes);
    assert_false(throng_trust_is_earned(trust));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_is_recognised_and_decodes_to_the_same_box),
        cmocka_unit_test(a_detr_with_the_coco_numbers_has_people_as_class_1),
        cmocka_unit_test(candidates_of_one_person_merge_and_a_neighbour_stays),
        cmocka_unit_test(everyone_lies_whole_in_a_tile_and_small_people_are_enlarged),
        cmocka_unit_test(an_empty_floor_costs_nothing_and_one_person_little),
        cmocka_unit_test(a_size_of_input_is_used_again_if_it_is_nearly_right),
        cmocka_unit_test(a_network_earns_trust_on_a_crowd_and_loses_it_in_one_look),
        cmocka_unit_test(a_box_over_bare_floor_is_believed_only_if_the_network_is_sure),
        cmocka_unit_test(the_own_detector_backs_the_network_and_adds_only_what_lies_clear_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
