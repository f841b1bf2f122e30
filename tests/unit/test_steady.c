#include "support/check.h"

#include <glib.h>

#include "flow/optical/steady.h"
#include "support/grain.h"

enum {
    WIDTH = 320,
    HEIGHT = 200
};

/* The scene as the camera shows it. */
typedef struct {
    int scene;
    ThrongPoint shake;
    double zoom, darker; /* both 0 for none */
    double crowd_share;  /* of the picture, from the bottom up, that a crowd covers */
    double crowd_px;     /* how far it has walked */
    bool caption;
    ThrongPoint shading; /* by how much the light falls off to the right and downwards */
} Shot;

typedef struct {
    ThrongSteady *steady;
    ThrongPicture picture;
} Rig;

static double grey_at(Shot shot, ThrongPoint px) {
    if (shot.caption && px.y < 24)
        return grain_at(7, px) > 128 ? 235 : 16;
    ThrongPoint middle = {WIDTH / 2.0, HEIGHT / 2.0};
    ThrongPoint at = throng_between(middle, throng_subtract(px, shot.shake), 1 / (1 + shot.zoom));
    /* Nearer people cross the picture faster, and each row of them at its own pace. */
    double pace = (0.5 + at.y / HEIGHT) * (1 + 0.2 * sin(floor(at.y / 20) * 2));
    if (px.y > HEIGHT * (1 - shot.crowd_share))
        return grain_at(8, (ThrongPoint){at.x - shot.crowd_px * pace, at.y});
    return grain_at(shot.scene, at) * (1 - shot.darker);
}

static void draw(Rig *rig, Shot shot) {
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            throng_row(&rig->picture.y, y)[x] =
                (uint8_t)(grey_at(shot, (ThrongPoint){x + 0.5, y + 0.5}) *
                          (1 - shot.shading.x * x / WIDTH - shot.shading.y * y / HEIGHT));
}

static ThrongView show(Rig *rig, Shot shot) {
    draw(rig, shot);
    return throng_steady_measure(rig->steady, &rig->picture.y);
}

static void refer_to(Rig *rig, Shot shot) {
    draw(rig, shot);
    throng_steady_free(rig->steady);
    rig->steady = throng_steady_new(&rig->picture.y);
}

static int open_rig(void **state) {
    Rig *rig = *state = g_new0(Rig, 1);
    rig->picture = throng_picture_new(WIDTH, HEIGHT);
    refer_to(rig, (Shot){0});
    return 0;
}

static int close_rig(void **state) {
    Rig *rig = *state;
    throng_steady_free(rig->steady);
    throng_picture_clear(&rig->picture);
    g_free(rig);
    return 0;
}

static void shake_is_measured_behind_a_crowd_and_a_caption(void **state) {
    static const ThrongPoint shakes[] = {{0.6, -0.4}, {-3.3, 2.2}, {5.5, 4.1}, {-1, -6.7}};
    refer_to(*state, (Shot){.caption = true});
    for (int i = 0; i < (int)G_N_ELEMENTS(shakes); i++) {
        ThrongView view =
            show(*state, (Shot){.shake = shakes[i], .crowd_share = 0.3, .crowd_px = 3 * i, .caption = true});
        assert_int_equal(view.state, THRONG_VIEW_SHAKEN);
        assert_near(throng_distance(view.shake, shakes[i]), 0, 0.15);
    }
}

static void undoing_the_shake_restores_the_reference(void **state) {
    Rig *rig = *state;
    ThrongView view = show(rig, (Shot){.shake = {-4.4, 2.7}});
    throng_steady_apply(rig->steady, &rig->picture, view.shake);
    for (int y = 8; y < HEIGHT - 8; y += 3)
        for (int x = 8; x < WIDTH - 8; x += 3)
            assert_near(throng_row(&rig->picture.y, y)[x], grain_at(0, (ThrongPoint){x + 0.5, y + 0.5}), 15);
}

static void a_crowd_that_fills_the_picture_is_not_a_moving_camera(void **state) {
    for (int i = 0; i < 30; i++)
        assert_int_equal(show(*state, (Shot){.crowd_share = i / 10.0, .crowd_px = 2 * i}).state, THRONG_VIEW_STEADY);
}

static void dimmer_light_is_not_a_moving_camera(void **state) {
    assert_int_equal(show(*state, (Shot){0}).state, THRONG_VIEW_STEADY);
    assert_int_equal(show(*state, (Shot){.darker = 0.4}).state, THRONG_VIEW_STEADY);
}

static void a_pan_loses_the_view_until_the_camera_returns(void **state) {
    assert_int_equal(show(*state, (Shot){0}).state, THRONG_VIEW_STEADY);
    for (int i = 0; i < 3; i++)
        assert_int_equal(show(*state, (Shot){.shake = {90, 10}}).state, THRONG_VIEW_LOST);
    assert_int_equal(show(*state, (Shot){.shake = {2, 0}}).state, THRONG_VIEW_SHAKEN);
}

static void a_slow_zoom_loses_the_view(void **state) {
    for (int i = 0; i < 15; i++) {
        ThrongViewState found = show(*state, (Shot){.zoom = 0.006 * i}).state;
        assert_int_equal(found, i <= 3 ? THRONG_VIEW_STEADY : THRONG_VIEW_LOST);
    }
}

static void a_pan_is_noticed_although_no_picture_is_like_the_reference(void **state) {
    ThrongView view = {0};
    for (int i = 0; i < 20; i++)
        view = show(*state, (Shot){.scene = 1, .shake = {4 * i, 0}});
    assert_int_equal(view.state, THRONG_VIEW_LOST);
}

static void a_cut_between_two_crowds_is_noticed_without_any_landmark(void **state) {
    refer_to(*state, (Shot){.crowd_share = 1, .crowd_px = -40, .shading = {0.8, 0}});
    for (int i = 0; i < 15; i++) {
        bool is_other = i / 5 == 1;
        Shot shot = {.crowd_share = 1, .crowd_px = 9 * i, .shading = {0.8 * !is_other, 0.8 * is_other}};
        assert_int_equal(show(*state, shot).state, is_other ? THRONG_VIEW_LOST : THRONG_VIEW_STEADY);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(shake_is_measured_behind_a_crowd_and_a_caption, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(undoing_the_shake_restores_the_reference, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(a_crowd_that_fills_the_picture_is_not_a_moving_camera, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(dimmer_light_is_not_a_moving_camera, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(a_pan_loses_the_view_until_the_camera_returns, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(a_cut_between_two_crowds_is_noticed_without_any_landmark, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(a_slow_zoom_loses_the_view, open_rig, close_rig),
        cmocka_unit_test_setup_teardown(a_pan_is_noticed_although_no_picture_is_like_the_reference, open_rig,
                                        close_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
