/* How audits correct the follower's boxes. */
#include "detect/box_bias.h"
#include "detect/carried_boxes.h"
#include "detect/confidence_curve.h"
#include "foreground/masks.h"
#include "support/check.h"

enum {
    WIDTH = 320,
    HEIGHT = 120,
    AUDITS = 40,
};

static const ThrongPoint STILL = {0, 0}, WALKING = {40, 0};
static const ThrongPerspective SIZES = {60, 0, 0, 60, 0.4};

static ThrongDetection seen_at(float left, float confidence, ThrongPoint velocity) {
    return (ThrongDetection){{left, 30, 24, 60}, confidence, velocity};
}

static GArray *array_of(const ThrongDetection *detections, int count) {
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(ThrongDetection)), detections, count);
}

static ThrongDetection *at(const GArray *detections, int index) {
    return &g_array_index(detections, ThrongDetection, index);
}

static void weak_walkers_who_prove_real_gain_confidence_and_a_flicker_loses_it(void **state) {
    (void)state;
    const ThrongDetection both[] = {seen_at(20, 0.35F, WALKING), seen_at(200, 0.7F, STILL)};
    g_autoptr(GArray) own = array_of(both, 2);
    g_autoptr(GArray) supplied = array_of(both, 2);
    g_autoptr(GArray) people = array_of(both, 1);
    ThrongConfidenceCurve curve = {0};
    throng_confidence_curve_apply(&curve, own, true);
    assert_near(at(own, 0)->confidence, 0.35, 1e-6);
    for (int audit = 0; audit < AUDITS; audit++)
        throng_confidence_curve_learn(&curve, own, people);
    throng_confidence_curve_apply(&curve, own, true);
    assert_true(at(own, 0)->confidence > THRONG_LIKELY && at(own, 1)->confidence < THRONG_LIKELY);
    throng_confidence_curve_apply(&curve, supplied, false);
    assert_near(at(supplied, 1)->confidence, 0.7, 1e-6);
}

static void boxes_that_are_too_short_grow_towards_the_references_sure_ones(void **state) {
    (void)state;
    const ThrongDetection followed[] = {seen_at(20, 0.9F, STILL), seen_at(200, 0.9F, STILL)};
    const ThrongDetection seen[] = {{{20, 24, 24, 66}, 0.95F, STILL}, {{200, 30, 24, 40}, 0.7F, STILL}};
    g_autoptr(GArray) own = array_of(followed, 2);
    g_autoptr(GArray) people = array_of(seen, 2);
    ThrongBoxBias bias = {0};
    for (int audit = 0; audit < AUDITS; audit++)
        throng_box_bias_learn(&bias, own, people);
    throng_box_bias_remove(&bias, own);
    assert_near(at(own, 1)->box.height, 64.5, 1.5);
    assert_near(throng_distance(throng_box_foot(at(own, 1)->box), (ThrongPoint){212, 90}), 0, 0.2);
}

/* The follower's boxes, a frame after an audit that found `people` and saw foreground only in `foreground`. */
static GArray *after_audit(GArray *people, GArray *own, ThrongBox foreground) {
    ThrongPicture picture = throng_picture_new(WIDTH, HEIGHT);
    ThrongImagePlane mask = throng_plane_new(WIDTH, HEIGHT);
    throng_mask_paint(&mask, foreground, 255);
    g_auto(ThrongReferenceLook) look = throng_look_new();
    g_array_append_vals(look.boxes, people->data, people->len);
    throng_look_weigh_boxes(&look);
    g_autoptr(GArray) carried = throng_carried_boxes_new();
    throng_carried_boxes_take(carried, &look, own, &picture, &mask);
    throng_carried_boxes_move(carried, &picture, NULL, &SIZES, 0.01);
    throng_carried_boxes_merge(carried, own, 0.01);
    throng_picture_clear(&picture);
    throng_plane_clear(&mask);
    g_array_unref(people);
    return own;
}

static void a_doubtful_figure_in_the_background_is_not_carried_even_as_someone_passes_its_feet(void **state) {
    (void)state;
    const ThrongDetection seen[] = {seen_at(20, 0.7F, STILL), seen_at(200, 0.95F, STILL)};
    g_autoptr(GArray) merged = after_audit(array_of(seen, 2), array_of(NULL, 0), (ThrongBox){0, 60, 100, 60});
    assert_int_equal(merged->len, 1);
    assert_near(at(merged, 0)->box.left, 200, 0.01);
}

static void an_audit_that_sees_no_one_removes_what_stands_and_only_doubts_what_walks(void **state) {
    (void)state;
    const ThrongDetection followed[] = {seen_at(20, 0.9F, STILL), seen_at(200, 0.9F, WALKING)};
    g_autoptr(GArray) merged = after_audit(array_of(NULL, 0), array_of(followed, 2), (ThrongBox){0, 0, WIDTH, HEIGHT});
    assert_int_equal(merged->len, 1);
    assert_near(at(merged, 0)->box.left, 200, 0.01);
    assert_true(at(merged, 0)->confidence > 0.4 && at(merged, 0)->confidence < 0.6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weak_walkers_who_prove_real_gain_confidence_and_a_flicker_loses_it),
        cmocka_unit_test(boxes_that_are_too_short_grow_towards_the_references_sure_ones),
        cmocka_unit_test(a_doubtful_figure_in_the_background_is_not_carried_even_as_someone_passes_its_feet),
        cmocka_unit_test(an_audit_that_sees_no_one_removes_what_stands_and_only_doubts_what_walks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
