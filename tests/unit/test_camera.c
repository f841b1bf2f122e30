#include "support/check.h"

#include "core/statistics.h"
#include "scene/homography.h"

enum {
    WIDTH = 960,
    HEIGHT = 540,
    MARKS = 8
};

static ThrongPoint ground_at(const ThrongCamera *camera, ThrongPoint px, double height_m) {
    ThrongPoint ground = {0};
    assert_true(throng_camera_locate(camera, px, height_m, &ground));
    return ground;
}

static ThrongPoint pixel_of(const ThrongCamera *camera, ThrongPoint ground, double height_m) {
    ThrongPoint px = {0};
    assert_true(throng_camera_project(camera, ground, height_m, &px));
    return px;
}

/* Two rows of marks, each clicked up to `slip_px` off. */
static void mark_floor(const ThrongCamera *truth, double slip_px, GRand *random, ThrongMark marks[MARKS]) {
    for (int i = 0; i < MARKS; i++) {
        ThrongPoint px = {WIDTH * (0.1 + 0.26 * (i % 4)), HEIGHT * (i < 4 ? 0.45 : 0.9)};
        ThrongPoint slip = {g_rand_double_range(random, -1, 1), g_rand_double_range(random, -1, 1)};
        marks[i] = (ThrongMark){throng_add(px, throng_scale(slip, slip_px)), ground_at(truth, px, 0)};
    }
}

static void roughly_clicked_points_give_the_floor_and_the_height_of_heads(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 40; trial++) {
        ThrongCamera truth = throng_camera_looking(WIDTH, HEIGHT, g_rand_double_range(random, 700, 1400), 8,
                                                   g_rand_double_range(random, 0.35, 0.9), 0.03);
        ThrongCamera camera = {.width = WIDTH, .height = HEIGHT};
        ThrongMark marks[MARKS];
        mark_floor(&truth, 1, random, marks);
        assert_true(throng_camera_fit(&camera, marks, MARKS, &(ThrongError){0}));
        assert_false(throng_camera_is_mirrored(&camera));
        assert_true(camera.residual_m > 0 && camera.residual_m < 0.1);
        throng_camera_find_height(&camera);
        assert_near(throng_camera_height(&camera), 8, 0.5);
        ThrongPoint at = ground_at(&truth, (ThrongPoint){300, 380}, 0);
        assert_near(throng_distance(ground_at(&camera, pixel_of(&truth, at, 0), 0), at), 0, 0.05);
        assert_near(throng_distance(ground_at(&camera, pixel_of(&truth, at, 1.7), 1.7), at), 0, 0.3);
    }
}

static void a_view_from_straight_above_does_not_claim_to_know_height(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongCamera truth = throng_camera_looking(WIDTH, HEIGHT, 900, 15, G_PI_2, 0),
                 camera = {.width = WIDTH, .height = HEIGHT};
    ThrongMark marks[MARKS];
    mark_floor(&truth, 1, random, marks);
    assert_true(throng_camera_fit(&camera, marks, MARKS, &(ThrongError){0}));
    throng_camera_find_height(&camera);
    assert_false(camera.knows_height);
}

static void points_in_a_line_are_refused_but_a_long_corridor_is_not(void **state) {
    (void)state;
    static const struct {
        ThrongPoint places[4];
        bool fits;
    } cases[] = {
        {{{0, 8}, {1, 10}, {2, 12}, {3.01, 14}}, false},
        {{{-3, 10}, {0, 10.02}, {3, 10}, {0, 20}}, false},
        {{{-1, 8}, {1, 8}, {1, 8}, {0, 20}}, false},
        {{{-1, 8}, {1, 8}, {1, 45}, {-1, 45}}, true},
    };
    ThrongCamera truth = throng_camera_looking(WIDTH, HEIGHT, 900, 4, 0.3, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ThrongMark marks[4];
        for (int k = 0; k < 4; k++)
            marks[k] = (ThrongMark){pixel_of(&truth, cases[i].places[k], 0), cases[i].places[k]};
        ThrongError error = {0};
        assert_int_equal(throng_camera_fit(&(ThrongCamera){.width = WIDTH, .height = HEIGHT}, marks, 4, &error),
                         cases[i].fits);
        assert_contains(error.message, cases[i].fits ? "" : "collinear");
    }
}

static void a_mistyped_point_is_named_and_swapped_ones_are_refused(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    ThrongCamera truth = throng_camera_looking(WIDTH, HEIGHT, 900, 8, 0.5, 0),
                 camera = {.width = WIDTH, .height = HEIGHT};
    ThrongMark marks[MARKS];
    ThrongError error;
    mark_floor(&truth, 0.5, random, marks);
    ThrongMark crossed[] = {marks[0], marks[3], {marks[4].px, marks[7].m}, {marks[7].px, marks[4].m}};
    assert_false(throng_camera_fit(&camera, crossed, 4, &error));
    assert_contains(error.message, "above the horizon");
    marks[2].m.x *= -1;
    assert_false(throng_camera_fit(&camera, marks, MARKS, &error));
    assert_contains(error.message, "point 3 first");
}

static void undistortion_leads_back_to_its_pixel_or_is_refused(void **state) {
    (void)state;
    static const double barrel[] = {-0.45, 0.02, 0.002, -0.001, 0}, fisheye[] = {0.05, -0.01, 0, 0}, tsai[] = {0.16};
    const ThrongPoint centre = {WIDTH / 2.0, HEIGHT / 2.0}, focal = {700, 700};
    const ThrongLens lenses[] = {throng_lens_new(THRONG_LENS_OPENCV, centre, focal, barrel, 5),
                                 throng_lens_new(THRONG_LENS_FISHEYE, centre, focal, fisheye, 4),
                                 throng_lens_new(THRONG_LENS_TSAI, centre, focal, tsai, 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(lenses); i++) {
        int refused = 0;
        for (int x = 0; x <= WIDTH; x += 40) {
            for (int y = 0; y <= HEIGHT; y += 30) {
                ThrongPoint seen = {x, y}, px = seen;
                if (!throng_lens_undistort(&lenses[i], &px)) {
                    assert_true(throng_distance(seen, centre) > 390);
                    refused++;
                    continue;
                }
                assert_true(throng_lens_distort(&lenses[i], &px));
                assert_near(throng_distance(px, seen), 0, 1e-4);
            }
        }
        assert_int_equal(refused > 0, lenses[i].model == THRONG_LENS_OPENCV);
    }
}

/* The median of estimated over true speed, of people who walk in all directions at about `speed_m_s`. */
static double speed_ratio(const ThrongCamera *truth, double speed_m_s, double *uncertainty) {
    enum {
        WALKERS = 120
    };
    const double moment_s = 0.01;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    ThrongStride strides[WALKERS];
    double speeds[WALKERS];
    for (int i = 0; i < WALKERS; i++) {
        ThrongPoint foot = {g_rand_double_range(random, 0, WIDTH), g_rand_double_range(random, 0.4, 1) * HEIGHT};
        double angle = g_rand_double_range(random, 0, 2 * G_PI);
        speeds[i] = speed_m_s * g_rand_double_range(random, 0.75, 1.25);
        ThrongPoint next = throng_add(ground_at(truth, foot, 0),
                                      throng_scale((ThrongPoint){cos(angle), sin(angle)}, speeds[i] * moment_s));
        strides[i] = (ThrongStride){foot, throng_scale(throng_subtract(pixel_of(truth, next, 0), foot), 1 / moment_s)};
    }
    ThrongPerspective perspective = throng_camera_perspective(truth);
    ThrongCamera camera =
        throng_camera_estimate(WIDTH, HEIGHT, &perspective, 0.02, THRONG_NO_VERTICALS, strides, WALKERS);
    assert_true(throng_camera_is_estimated(&camera));
    g_autoptr(GArray) ratios = throng_values_new();
    for (int i = 0; i < WALKERS; i++) {
        ThrongPoint next = throng_add(strides[i].foot, throng_scale(strides[i].velocity, moment_s));
        double step_m = throng_distance(ground_at(&camera, strides[i].foot, 0), ground_at(&camera, next, 0));
        throng_values_add(ratios, step_m / moment_s / speeds[i]);
    }
    *uncertainty = camera.uncertainty;
    return throng_values_median(ratios);
}

static void posts_tell_the_lens_and_the_roll_where_heights_cannot(void **state) {
    (void)state;
    const double focals_px[] = {0.6 * WIDTH, 1.9 * WIDTH};
    for (size_t i = 0; i < G_N_ELEMENTS(focals_px); i++) {
        ThrongCamera truth = throng_camera_looking(WIDTH, HEIGHT, focals_px[i], 8, 0.4, 0.04);
        ThrongImagePlane luma = throng_plane_new(WIDTH, HEIGHT);
        assert_true(throng_verticals_find(&luma).convergence_sd > 1);
        for (int post = 0; post < 24; post++) {
            ThrongPoint foot = {WIDTH * (post + 1.5) / 26, HEIGHT * (0.6 + 0.15 * (post % 3))};
            ThrongPoint top = pixel_of(&truth, ground_at(&truth, foot, 0), 2.5);
            for (int y = (int)fmax(top.y, 0); y < foot.y; y++)
                for (int x = 0; x < WIDTH; x++)
                    throng_row(&luma, y)[x] |=
                        (uint8_t)(200 * CLAMP(4 - fabs(x - foot.x - (top.x - foot.x) * (y - foot.y) / (top.y - foot.y)),
                                              0, 1));
        }
        ThrongPerspective perspective = throng_camera_perspective(&truth);
        ThrongVerticals verticals = throng_verticals_find(&luma);
        assert_near(verticals.convergence, WIDTH * tan(0.4) / focals_px[i], 0.03);
        assert_near(verticals.roll, atan(-perspective.per_x / perspective.per_y), 0.015);
        ThrongCamera camera = throng_camera_estimate(WIDTH, HEIGHT, &perspective, 0.02, verticals, NULL, 0);
        ThrongPoint near = {WIDTH / 2.0, 0.9 * HEIGHT}, far = {WIDTH / 2.0, 0.5 * HEIGHT};
        double depth_m = throng_distance(ground_at(&truth, near, 0), ground_at(&truth, far, 0));
        assert_near(throng_distance(ground_at(&camera, near, 0), ground_at(&camera, far, 0)), depth_m, 0.2 * depth_m);
        throng_plane_clear(&luma);
    }
}

static void a_camera_from_people_alone_measures_speed_and_does_not_assume_it(void **state) {
    (void)state;
    static const struct {
        double focal_px, height_m, tilt, speed_m_s, tolerance;
    } cases[] = {
        {700, 3.5, 0.35, 1.3, 0.05},
        {1600, 8, 0.25, 0.7, 0.05},
        {1000, 14, 0.7, 2.6, 0.05},
        {600, 9, 0.9, 1.3, 0.15}, /* steep and wide, so that heights are far from a plane */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ThrongCamera truth =
            throng_camera_looking(WIDTH, HEIGHT, cases[i].focal_px, cases[i].height_m, cases[i].tilt, 0);
        double uncertainty = 0;
        assert_near(speed_ratio(&truth, cases[i].speed_m_s, &uncertainty), 1, cases[i].tolerance);
        assert_true(uncertainty > 0.04 && uncertainty < 0.2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roughly_clicked_points_give_the_floor_and_the_height_of_heads),
        cmocka_unit_test(a_view_from_straight_above_does_not_claim_to_know_height),
        cmocka_unit_test(points_in_a_line_are_refused_but_a_long_corridor_is_not),
        cmocka_unit_test(a_mistyped_point_is_named_and_swapped_ones_are_refused),
        cmocka_unit_test(undistortion_leads_back_to_its_pixel_or_is_refused),
        cmocka_unit_test(posts_tell_the_lens_and_the_roll_where_heights_cannot),
        cmocka_unit_test(a_camera_from_people_alone_measures_speed_and_does_not_assume_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
