#include "formats/scene/calibration.h"

/* Ground points that miss by more than this are worth a second look. */
static const double DOUBTFUL_RESIDUAL_M = 0.15;
/* Outside these, the metres are some other unit, or the matrix leads the other way. */
static const double FEWEST_PX_A_METRE = 1.5, MOST_PX_A_METRE = 3000, LOWEST_M = 0.3;
/* A lens's centre is within this share of the picture's size of its middle. */
static const double MOST_OFF_CENTRE = 0.12;

static bool check_shape(const char *path, int own_width, int own_height, int width, int height, ThrongError *error) {
    return !own_width || throng_same_shape(own_width, own_height, width, height) ||
           throng_fail(error,
                       "%s: is for a picture of %d×%d, and the video, %d×%d, is not that picture scaled; was it "
                       "cropped, turned or stretched? Calibrate on a frame of this video",
                       path, own_width, own_height, width, height);
}

bool throng_calibration_fits(const ThrongCalibration *given, int width, int height, ThrongError *error) {
    return check_shape(given->scene_path, given->width, given->height, width, height, error);
}

/* Scales the camera, which has the size that its file states or none, to the video. */
static bool fit_to_video(const char *path, int width, int height, ThrongCamera *camera, ThrongError *error) {
    ThrongPoint centre = camera->lens.centre;
    if (!camera->width && MAX(fabs(centre.x / width - 0.5), fabs(centre.y / height - 0.5)) > MOST_OFF_CENTRE)
        return throng_fail(error,
                           "%s: its centre, (%.0f, %.0f), is far from that of the video, %d×%d; add image_width and "
                           "image_height, the size that it was made for",
                           path, centre.x, centre.y, width, height);
    if (!check_shape(path, camera->width, camera->height, width, height, error))
        return false;
    *camera = throng_camera_scaled(camera, camera->width ? (double)width / camera->width : 1, width, height);
    return true;
}

static void doubt_marks(const ThrongCamera *camera, const ThrongMark *marks, int count, GPtrArray *warnings) {
    if (isnan(camera->residual_m))
        g_ptr_array_add(warnings, g_strdup("Four ground points always fit, so a mistake in one cannot show; add two "
                                           "more, and look at the metre grid."));
    if (!(camera->residual_m > DOUBTFUL_RESIDUAL_M))
        return;
    int odd = throng_camera_odd_mark(camera, marks, count);
    g_autofree char *suspect = odd < 0 ? g_strdup("") : g_strdup_printf(" (point %d first)", odd + 1);
    g_ptr_array_add(warnings, g_strdup_printf("The ground points miss their places by %.0f cm on average; check "
                                              "them%s, or give the lens's distortion with --camera.",
                                              100 * camera->residual_m, suspect));
}

static bool from_marks(const ThrongCalibration *given, ThrongCamera *camera, GPtrArray *warnings, ThrongError *error) {
    if (!throng_calibration_fits(given, camera->width, camera->height, error))
        return false;
    g_autofree ThrongMark *marks = g_memdup2(given->marks, given->mark_count * sizeof *marks);
    for (int i = 0; i < given->mark_count; i++) {
        ThrongPoint px = marks[i].px;
        marks[i].px = throng_scale(px, given->width ? (double)camera->width / given->width : 1);
        if (!given->width && (px.x > camera->width || px.y > camera->height))
            return throng_fail(error,
                               "%s: ground point %d, at (%.0f, %.0f), is outside the video, %d×%d; add the image_size "
                               "of the picture on which it was marked",
                               given->scene_path, i + 1, px.x, px.y, camera->width, camera->height);
    }
    camera->source = THRONG_SCALE_POINTS;
    ThrongError cause;
    if (!throng_camera_fit(camera, marks, given->mark_count, &cause))
        return throng_fail(error, "%s: %s", given->scene_path, cause.message);
    doubt_marks(camera, marks, given->mark_count, warnings);
    return true;
}

static bool read_matrix_as(const ThrongCalibration *given, ThrongPixelAxes axes, ThrongCamera *camera) {
    double matrix[9];
    for (int i = 0; i < 9; i++)
        matrix[i] = given->file.homography[axes == THRONG_AXES_ROW_COLUMN && i % 3 < 2 ? i / 3 * 3 + 1 - i % 3 : i];
    return throng_camera_set_homography(camera, matrix);
}

/* The wrong reading is the right one mirrored and on its side. One that is neither can only be right. */
static ThrongPixelAxes infer_axes(const ThrongCalibration *given, ThrongCamera camera) {
    for (ThrongPixelAxes axes = THRONG_AXES_X_Y; axes <= THRONG_AXES_ROW_COLUMN; axes++)
        if (read_matrix_as(given, axes, &camera) && !throng_camera_is_mirrored(&camera) &&
            throng_camera_is_level(&camera))
            return axes;
    return THRONG_AXES_UNSTATED;
}

static bool from_matrix(const ThrongCalibration *given, int width, int height, ThrongCamera *camera,
                        GPtrArray *warnings, ThrongError *error) {
    if (!camera->width) {
        camera->width = given->width ? given->width : width;
        camera->height = given->height ? given->height : height;
    }
    ThrongPixelAxes stated = given->settings.homography_axes, evident = infer_axes(given, *camera);
    if (!read_matrix_as(given, stated ? stated : evident, camera))
        return throng_fail(error, "%s: the matrix has no inverse; check its nine numbers", given->camera_path);
    if (!stated && !evident)
        return throng_fail(error,
                           "%s: nothing shows in which order this homography takes a pixel; add --set "
                           "camera.homography_axes=x-y (as OpenCV) or =row-column (as ETH), and look at the metre grid",
                           given->camera_path);
    if (evident && evident != stated)
        g_ptr_array_add(
            warnings, g_strdup_printf("The homography shows an upright camera over right-handed ground only if it "
                                      "takes a pixel as %s, %s (camera.homography_axes); look at the metre grid.",
                                      evident == THRONG_AXES_X_Y ? "x, y" : "row, column",
                                      stated ? "yet it was read the other way, as asked" : "so it was read that way"));
    return fit_to_video(given->camera_path, width, height, camera, error);
}

/* Where the ground is nearest; 0 if none is in view. */
static double most_px_a_metre(const ThrongCamera *camera) {
    double most = 0;
    for (int i = 0; i < 9; i++) {
        int column = i % 3, row = i / 3;
        ThrongPoint px = {camera->width * (0.1 + 0.4 * column), camera->height * (0.1 + 0.4 * row)}, at, beside;
        if (throng_camera_locate(camera, px, 0, &at) &&
            throng_camera_locate(camera, (ThrongPoint){px.x + 1, px.y}, 0, &beside))
            most = MAX(most, 1 / throng_distance(at, beside));
    }
    return most;
}

static bool check_plausible(const char *path, const ThrongCamera *camera, ThrongError *error) {
    double px_a_metre = most_px_a_metre(camera);
    if (!px_a_metre)
        return throng_fail(error, "%s: this camera does not see the ground, which is z = 0; check its rotation", path);
    if (px_a_metre < FEWEST_PX_A_METRE)
        return throng_fail(error,
                           "%s: by this, a pixel covers %.0f cm of ground or more, and no one could be seen; give the "
                           "ground in metres, not cm or mm, and a homography from pixels to the ground",
                           path, 100 / px_a_metre);
    if (px_a_metre > MOST_PX_A_METRE || throng_camera_height(camera) < LOWEST_M)
        return throng_fail(error,
                           "%s: by this, the camera is within a few centimetres of the ground; check the unit "
                           "(metres, but millimetres in Tsai XML)",
                           path);
    return true;
}

static bool build(const ThrongCalibration *given, int width, int height, ThrongCamera *camera, GPtrArray *warnings,
                  ThrongError *error) {
    if (!given->camera_path)
        return from_marks(given, camera, warnings, error);
    *camera = given->file.camera;
    if (given->file.kind == THRONG_CAMERA_LENS_ONLY) {
        if (!given->mark_count)
            return throng_fail(error,
                               "%s: describes the lens but not where the camera is; add ground points with "
                               "--scene, or rvec and tvec to this file",
                               given->camera_path);
        return fit_to_video(given->camera_path, width, height, camera, error) &&
               from_marks(given, camera, warnings, error);
    }
    if (given->mark_count)
        g_ptr_array_add(warnings, g_strdup("The camera file places the camera, so the scene's ground points were not "
                                           "used."));
    return given->file.kind == THRONG_CAMERA_HOMOGRAPHY
               ? from_matrix(given, width, height, camera, warnings, error)
               : fit_to_video(given->camera_path, width, height, camera, error);
}

bool throng_calibration_camera(const ThrongCalibration *given, int width, int height, ThrongCamera *camera,
                               bool *flipped, GPtrArray *warnings, ThrongError *error) {
    *camera = (ThrongCamera){.width = width, .height = height, .uncertainty = NAN, .residual_m = NAN};
    *flipped = false;
    if (!given->camera_path && !given->mark_count)
        return true;
    if (!build(given, width, height, camera, warnings, error))
        return false;
    *flipped = throng_camera_is_mirrored(camera);
    if (*flipped) {
        throng_camera_flip(camera);
        g_ptr_array_add(warnings, g_strdup("The given ground axes are left-handed, seen from above, so y has the "
                                           "opposite sign in all results, the scene's shapes included."));
    }
    if (!camera->knows_height)
        throng_camera_find_height(camera);
    return check_plausible(camera->source == THRONG_SCALE_POINTS ? given->scene_path : given->camera_path, camera,
                           error);
}
