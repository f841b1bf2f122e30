#include "scene/camera.h"

#include <gsl/gsl_multifit.h>

/* A walker's box, arms and stride included. */
static const double BODY_WIDTH_M = 0.61, BODY_DEPTH_M = 0.5;
/* No one smaller can be made out, so the fit spends nothing on them. */
static const double SMALLEST_BODY_PX = 4;

/* Enough for 1920×1088 against 1920×1080. */
static const double SHAPE_TOLERANCE = 0.01;

enum {
    SIDE = 16,
    SAMPLES = SIDE * SIDE
};

const char *throng_scale_name(ThrongScaleSource source) {
    static const char *const names[] = {"none", "trajectories", "ground_points", "camera_file", "heights", "guessed"};
    return names[source];
}

ThrongCamera throng_camera_looking(int width, int height, double focal_px, double height_m, double tilt, double roll) {
    ThrongCamera camera = {.source = THRONG_SCALE_CAMERA,
                           .width = width,
                           .height = height,
                           .uncertainty = NAN,
                           .residual_m = NAN,
                           .knows_height = true};
    double sine = sin(tilt), cosine = cos(tilt), along = focal_px * cos(roll), across = focal_px * sin(roll);
    const double right[4] = {1, 0, 0, 0}, down[4] = {0, -sine, -cosine, height_m * cosine};
    const double ahead[4] = {0, cosine, -sine, height_m * sine};
    for (int i = 0; i < 4; i++) {
        camera.projection[0][i] = along * right[i] - across * down[i] + width / 2.0 * ahead[i];
        camera.projection[1][i] = across * right[i] + along * down[i] + height / 2.0 * ahead[i];
        camera.projection[2][i] = ahead[i];
    }
    return camera;
}

static double apply(const double row[4], ThrongPoint ground, double height_m) {
    return row[0] * ground.x + row[1] * ground.y + row[2] * height_m + row[3];
}

bool throng_camera_project(const ThrongCamera *camera, ThrongPoint ground, double height_m, ThrongPoint *px) {
    const double(*rows)[4] = camera->projection;
    double depth = apply(rows[2], ground, height_m);
    if (!(depth > 0))
        return false;
    *px = (ThrongPoint){apply(rows[0], ground, height_m) / depth, apply(rows[1], ground, height_m) / depth};
    return throng_lens_distort(&camera->lens, px);
}

bool throng_camera_locate(const ThrongCamera *camera, ThrongPoint px, double height_m, ThrongPoint *ground) {
    if (!throng_lens_undistort(&camera->lens, &px))
        return false;
    /* The pixel's column and its row each give a line on the level at that height. */
    const double(*rows)[4] = camera->projection;
    ThrongPoint by[4];
    for (int i = 0; i < 4; i++)
        by[i] = (ThrongPoint){rows[0][i] - px.x * rows[2][i], rows[1][i] - px.y * rows[2][i]};
    ThrongPoint rest = throng_add(throng_scale(by[2], height_m), by[3]);
    ThrongPoint at = throng_scale((ThrongPoint){throng_cross(by[1], rest), throng_cross(rest, by[0])},
                                  1 / throng_cross(by[0], by[1]));
    if (!isfinite(at.x + at.y) || !(apply(rows[2], at, height_m) > 0))
        return false;
    *ground = at;
    return true;
}

ThrongCamera throng_camera_scaled(const ThrongCamera *camera, double factor, int width, int height) {
    ThrongCamera scaled = *camera;
    scaled.width = width;
    scaled.height = height;
    for (int i = 0; i < 4; i++) {
        scaled.projection[0][i] *= factor;
        scaled.projection[1][i] *= factor;
    }
    scaled.lens.centre = throng_scale(camera->lens.centre, factor);
    scaled.lens.focal = throng_scale(camera->lens.focal, factor);
    return scaled;
}

/* The determinant of the x, the y and one more column. */
static double determinant_with(const ThrongCamera *camera, int column) {
    const double(*rows)[4] = camera->projection;
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const double *next = rows[(i + 1) % 3], *last = rows[(i + 2) % 3];
        sum += rows[i][column] * (next[0] * last[1] - next[1] * last[0]);
    }
    return sum;
}

double throng_camera_height(const ThrongCamera *camera) {
    /* A z column learnt from people leaves depth alone: it tells their size, but not where the camera is. */
    bool placed = camera->knows_height && (camera->projection[2][2] != 0 || camera->projection[0][2] != 0);
    return placed ? -determinant_with(camera, 3) / determinant_with(camera, 2) : NAN;
}

bool throng_camera_is_mirrored(const ThrongCamera *camera) {
    return determinant_with(camera, 3) > 0;
}

void throng_camera_flip(ThrongCamera *camera) {
    for (int row = 0; row < 3; row++) {
        camera->projection[row][1] *= -1;
        camera->projection[row][2] *= -1;
    }
}

bool throng_same_shape(int width, int height, int other_width, int other_height) {
    return fabs((double)width * other_height / ((double)height * other_width) - 1) <= SHAPE_TOLERANCE;
}

/* The body is an upright ellipsoid, which from straight above still has its depth. */
bool throng_camera_body(const ThrongCamera *camera, ThrongPoint foot, ThrongPoint *size) {
    const double step_m = 0.01, waist_m = THRONG_STATURE_M / 2;
    ThrongPoint at, head, waist, east, north;
    if (!throng_camera_locate(camera, foot, 0, &at) || !throng_camera_project(camera, at, THRONG_STATURE_M, &head) ||
        !throng_camera_project(camera, at, waist_m, &waist) ||
        !throng_camera_project(camera, (ThrongPoint){at.x + step_m, at.y}, waist_m, &east) ||
        !throng_camera_project(camera, (ThrongPoint){at.x, at.y + step_m}, waist_m, &north))
        return false;
    ThrongPoint lean = throng_subtract(head, foot);
    double across = throng_length((ThrongPoint){east.x - waist.x, north.x - waist.x}) / step_m;
    double along = throng_length((ThrongPoint){east.y - waist.y, north.y - waist.y}) / step_m;
    *size = (ThrongPoint){throng_length((ThrongPoint){lean.x, BODY_WIDTH_M * across}),
                          throng_length((ThrongPoint){lean.y, BODY_DEPTH_M * along})};
    return true;
}

static ThrongPoint sample_px(const ThrongCamera *camera, int index) {
    int column = index % SIDE, row = index / SIDE;
    return (ThrongPoint){(column + 0.5) * camera->width / SIDE, (row + 0.5) * camera->height / SIDE};
}

ThrongPerspective throng_camera_perspective(const ThrongCamera *camera) {
    double places[SAMPLES][3], heights[SAMPLES], weights[SAMPLES], aspects = 0, least = INFINITY;
    size_t count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ThrongPoint foot = sample_px(camera, i), size;
        if (!throng_camera_body(camera, foot, &size) || size.y < SMALLEST_BODY_PX)
            continue;
        memcpy(places[count], (double[]){1, foot.x, foot.y}, sizeof places[0]);
        heights[count] = size.y;
        weights[count++] = 1 / size.y; /* between absolute and relative error */
        aspects += size.x / size.y;
        least = MIN(least, size.y);
    }
    if (count < 3)
        return (ThrongPerspective){SMALLEST_BODY_PX, 0, 0, SMALLEST_BODY_PX, BODY_WIDTH_M / THRONG_STATURE_M};
    double plane[3], covariance[9], misfit = 0;
    gsl_matrix_view x = gsl_matrix_view_array(places[0], count, 3), spread = gsl_matrix_view_array(covariance, 3, 3);
    gsl_vector_view y = gsl_vector_view_array(heights, count), w = gsl_vector_view_array(weights, count);
    gsl_vector_view result = gsl_vector_view_array(plane, 3);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(count, 3);
    gsl_multifit_wlinear(&x.matrix, &w.vector, &y.vector, &result.vector, &spread.matrix, &misfit, work);
    gsl_multifit_linear_free(work);
    return (ThrongPerspective){plane[0], plane[1], plane[2], least, aspects / (double)count};
}

/* People are taken to stand upright in the picture, so one number is left: their height times their depth. */
void throng_camera_learn_height(ThrongCamera *camera, const ThrongPerspective *perspective) {
    double heights = 0, nearness = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ThrongPoint foot = sample_px(camera, i), at;
        if (throng_camera_locate(camera, foot, 0, &at)) {
            heights += throng_height_at_foot(perspective, foot);
            nearness += 1 / apply(camera->projection[2], at, 0);
        }
    }
    camera->projection[0][2] = camera->projection[2][2] = 0;
    camera->projection[1][2] = nearness > 0 ? -heights / nearness / THRONG_STATURE_M : 0;
    camera->knows_height = true;
}
