/* The pixels in these files were computed with OpenCV's and SciPy's own projections. */
#include "support/check.h"
#include "support/files.h"

#include <png.h>

#include "formats/scene/roi_file.h"
#include "formats/scene/scene_file.h"

#define LENS(coefficients)                                                                                             \
    "%YAML:1.0\n---\nimage_width: 640\nimage_height: 480\ncamera_matrix: !!opencv-matrix\n  rows: 3\n  cols: 3\n"      \
    "  dt: d\n  data: [ 600., 0., 319.5, 0.,\n    600., 239.5, 0., 0., 1. ]\ndistortion_coefficients: " coefficients   \
    "\n"
#define BARREL "[ -0.26, 0.05, 0.001, 0.002, 0. ]"
#define FOUR "[ -0.26, 0.05, 0.001, 0.002 ]"
#define POSE "rvec: [ 2.1, 0.1, -0.2 ]\ntvec: [ 0.5, 5., 3. ]\n"
/* `up` is the sign of y. */
#define POINTS(up)                                                                                                     \
    "'image_size': [640, 480], 'camera': {'points': [{'px': [281.473, 376.617], 'm': [-2, " up "6]},"                  \
    "{'px': [657.227, 152.553], 'm': [6, " up "14]}, {'px': [314.111, 142.947], 'm': [-3, " up "15]},"                 \
    "{'px': [481.395, 261.805], 'm': [1, " up "9]}, {'px': [619.805, 332.264], 'm': [3, " up "7]}]}"

static const char TSAI[] =
    "<?xml version='1.0'?>\n<Camera><Geometry width='640' height='480' dpx='1.1e-2' dpy='1e-2'/>\n"
    "<Intrinsic focal='6' kappa1='4e-3' cx='319.5' cy='239.5' sx='1.1'/>\n"
    "<Extrinsic tx='500' ty='5000' tz='3000' rx='2.1' ry='0.1' rz='-0.2'/></Camera>";

typedef struct {
    ThrongCameraSettings settings;
    ThrongCamera camera;
    ThrongSite site;
    ThrongError error;
    char warnings[1024];
} View;

/* `scene` has ' for ". The video is 640×480 times `zoom`, or 640×360 for 0. */
static bool look(View *view, const char *scene, const char *camera, int zoom) {
    g_autofree char *json = scene ? g_strdelimit(g_strdup(scene), "'", '"') : NULL;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    throng_site_clear(&view->site);
    g_autoptr(ThrongScene) read =
        throng_scene_read(json ? scratch_text("scene.json", json) : NULL,
                          camera ? scratch_text("camera", camera) : NULL, view->settings, &view->error);
    bool seen =
        read &&
        throng_scene_camera(read, 640 * MAX(zoom, 1), zoom ? 480 * zoom : 360, &view->camera, warnings, &view->error) &&
        throng_scene_site(read, &view->camera, &view->site, warnings, &view->error);
    g_ptr_array_add(warnings, NULL);
    g_autofree char *all = g_strjoinv(" ", (char **)warnings->pdata);
    g_strlcpy(view->warnings, all, sizeof view->warnings);
    return seen;
}

static double miss_m(const View *view, double x_px, double y_px, double x_m, double y_m) {
    ThrongPoint at;
    return throng_camera_locate(&view->camera, (ThrongPoint){x_px, y_px}, 0, &at)
               ? throng_distance(at, (ThrongPoint){x_m, y_m})
               : NAN;
}

static void camera_files_agree_with_their_makers_at_any_video_size(void **state) {
    (void)state;
    View view = {0};
    for (int zoom = 1; zoom <= 3; zoom += 2) {
        assert_true(look(&view, NULL, LENS(BARREL) POSE, zoom));
        assert_near(miss_m(&view, zoom * 619.805, zoom * 332.264, 3, 7), 0, 1e-3);
        assert_near(throng_camera_height(&view.camera), 5.851, 1e-3);
        assert_true(look(&view, NULL, LENS(FOUR) POSE "distortion_model: fisheye\n", zoom));
        assert_near(miss_m(&view, zoom * 595.567, zoom * 324.737, 3, 7), 0, 1e-3);
        assert_true(look(&view, NULL, TSAI, zoom));
        assert_near(miss_m(&view, zoom * 639.243, zoom * 324.368, 4, 6), 0, 1e-3);
        assert_string_equal(view.warnings, "");
    }
}

static void a_lens_file_takes_the_distortion_out_of_ground_points(void **state) {
    (void)state;
    View view = {0};
    assert_true(look(&view, "{" POINTS("") "}", NULL, 1));
    assert_true(view.camera.residual_m > 0.01);
    assert_true(look(&view, "{" POINTS("") "}", LENS(BARREL), 1));
    assert_near(view.camera.residual_m, 0, 1e-3);
    assert_near(throng_camera_height(&view.camera), 5.851, 0.01);
}

static void a_homography_is_read_only_in_an_order_that_is_stated_or_shows(void **state) {
    (void)state;
    const char *x_y = "0.0609018 0 -19.48859\n0 -0.0313357 38.85628\n0 0.00901643 1\n";
    const char *row_column = "0 0.0609018 -19.48859\n-0.0313357 0 38.85628\n0.00901643 0 1\n";
    const char *overhead = "0.02 0 0\n0 0.02 0\n0 0 1\n";
    View view = {0};
    assert_true(look(&view, NULL, x_y, 1));
    assert_near(miss_m(&view, 400, 300, 1.315, 7.950), 0, 1e-3);
    assert_true(look(&view, NULL, row_column, 1));
    assert_near(miss_m(&view, 400, 300, 1.315, 7.950), 0, 1e-3);
    assert_contains(view.warnings, "as row, column, so it was read that way");
    assert_false(look(&view, NULL, overhead, 1));
    assert_contains(view.error.message, "--set camera.homography_axes=x-y");
    view.settings.homography_axes = THRONG_AXES_ROW_COLUMN;
    assert_true(look(&view, NULL, overhead, 1));
    assert_near(miss_m(&view, 400, 300, 6, 8), 0, 1e-9);
    assert_true(look(&view, NULL, x_y, 1));
    assert_contains(view.warnings, "yet it was read the other way");
}

static void a_line_in_pixels_keeps_its_place_when_the_video_is_scaled(void **state) {
    (void)state;
    View view = {0};
    assert_true(
        look(&view, "{" POINTS("") ", 'lines': [{'from_px': [481.395, 261.805], 'to': [0, 0]}]}", LENS(BARREL), 2));
    assert_near(throng_distance(view.site.lines[0].from, (ThrongPoint){1, 9}), 0, 1e-3);
    assert_string_equal(view.site.lines[0].name, "line 1");
    throng_site_clear(&view.site);
}

static void left_handed_axes_are_turned_over_with_all_their_shapes(void **state) {
    (void)state;
    View view = {0};
    assert_true(look(&view,
                     "{" POINTS("-") ", 'walkable': 'POLYGON ((0 -6, 4 -6, 4 -9, 0 -6))',"
                                     "'zones': [{'polygon': [[0, -6], [4, -6], [4, -9], [0, -6]]}]}",
                     LENS(BARREL), 1));
    assert_contains(view.warnings, "left-handed");
    assert_near(miss_m(&view, 481.395, 261.805, 1, 9), 0, 1e-3);
    assert_near(throng_camera_height(&view.camera), 5.851, 0.01);
    assert_string_equal(view.site.walkable_wkt, "POLYGON ((0 6, 4 6, 4 9, 0 6))");
    assert_int_equal(view.site.zones[0].polygon.count, 3);
    assert_near(view.site.zones[0].polygon.points[2].y, 9, 0);
    throng_site_clear(&view.site);
}

static void mistakes_are_named_with_their_place(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"{'zone': []}", NULL, "has the unknown key \"zone\""},
        {"{\n'lines': [,]}", NULL, "scene.json:2:"},
        {"{'lines': [{'from': [0, '1'], 'to': [1, 1]}]}", NULL, "lines[0].from is [0, \"1\"]"},
        {"{'lines': [{'from': [1, 1], 'to': [1, 1]}]}", NULL, "begins where it ends"},
        {"{'zones': [{'polygon': [[0, 0], [1, 1], [1, 0], [0, 1]]}]}", NULL, "Self-intersection"},
        {"{'zones': [{'name': 'a', 'polygon': [[0, 0], [1, 1], [1, 0]]}, {'name': 'a'}]}", NULL, "give each its own"},
        {"{'walkable': 'POLYGON ((0 0, 4 0, 4 4))'}", NULL, "must end where it began"},
        {"{" POINTS("") ", 'zones': [{'polygon_px': [[0, 400], [600, 400], [300, -900]]}]}", NULL,
         "reaches the horizon"},
        {"{'camera': {'points': [{'px': [1, 1], 'm': [1, 1]}]}}", NULL, "give at least 4"},
        {NULL, LENS(BARREL), "add ground points"},
        {NULL, LENS(FOUR) POSE, "an ordinary lens or a fisheye"},
        {NULL, LENS("[ 1, 2, 3 ]"), "give 4, 5, 8, 12 or 14 numbers"},
        {NULL, LENS(BARREL) "rvec: [ 2.1, 0.1, -0.2 ]\ntvec: [ 500., 5000., 3000. ]\n", "not cm or mm"},
        {NULL, LENS(BARREL) "rvec [ 2.1 ]\n", "camera:12: OpenCV cannot read this"},
        {NULL, "<Camera><Geometry width='640' height='480'/></Camera>", "has no attribute dpx"},
        {NULL, "1 2 3\n2 4 6\n0 0 1\n", "no inverse"},
        {NULL, "1 0 0\n0 1 0\n", "is no camera file"},
    };
    View view = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_false(look(&view, cases[i][0], cases[i][1], 1));
        assert_contains(view.error.message, cases[i][2]);
    }
    assert_false(look(&view, NULL, TSAI, 0));
    assert_contains(view.error.message, "cropped, turned or stretched");
}

static void a_region_is_what_is_light_and_not_transparent(void **state) {
    (void)state;
    static const uint8_t grey_and_alpha[] = {255, 255, 20, 255, 255, 0, 200, 255};
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 4, .height = 1, .format = PNG_FORMAT_GA};
    const char *path = scratch_path("roi.png");
    assert_true(png_image_write_to_file(&image, path, 0, grey_and_alpha, 0, NULL));
    ThrongImagePlane mask = throng_plane_new(8, 2);
    ThrongError error;
    assert_true(throng_roi_read(path, 400, 100, &mask, &error));
    assert_memory_equal(throng_row(&mask, 1), ((uint8_t[]){255, 255, 0, 0, 0, 0, 255, 255}), 8);
    assert_false(throng_roi_read(path, 400, 300, &mask, &error));
    assert_contains(error.message, "not the shape of the video");
    assert_false(throng_roi_read(scratch_text("roi.png", "no picture"), 400, 100, &mask, &error));
    assert_contains(error.message, "cannot be read as a PNG");
    throng_plane_clear(&mask);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(camera_files_agree_with_their_makers_at_any_video_size),
        cmocka_unit_test(a_lens_file_takes_the_distortion_out_of_ground_points),
        cmocka_unit_test(a_homography_is_read_only_in_an_order_that_is_stated_or_shows),
        cmocka_unit_test(a_line_in_pixels_keeps_its_place_when_the_video_is_scaled),
        cmocka_unit_test(left_handed_axes_are_turned_over_with_all_their_shapes),
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(a_region_is_what_is_light_and_not_transparent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
