/* The camera: between pixels and metres on the ground. */
#pragma once

#include "core/error.h"
#include "core/geometry.h"
#include "scene/lens.h"
#include "scene/perspective.h"
#include "scene/verticals.h"

typedef enum {
    THRONG_SCALE_NONE,    /* nothing is known: the camera cannot be used */
    THRONG_SCALE_TRACKS,  /* the input was in metres already, and there is no picture */
    THRONG_SCALE_POINTS,  /* ground points of a scene */
    THRONG_SCALE_CAMERA,  /* a camera file */
    THRONG_SCALE_HEIGHTS, /* estimated from the heights of people */
    THRONG_SCALE_GUESSED, /* no one was seen whose height could be measured */
} ThrongScaleSource;

typedef struct {
    ThrongScaleSource source;
    int width, height;  /* of the picture that the pixels belong to */
    double uncertainty; /* of lengths, as a share: one standard deviation; NaN where the user's files do not tell */
    double residual_m;  /* root mean square over the ground points; NaN without redundant ones */
    /* Rows of the matrix that takes (x, y, z, 1), in metres with z up, to undistorted pixels. */
    double projection[3][4];
    bool knows_height; /* false while the z column is unknown, as when a homography does not fix it */
    ThrongLens lens;
} ThrongCamera;

static inline bool throng_camera_is_estimated(const ThrongCamera *camera) {
    return camera->source >= THRONG_SCALE_HEIGHTS;
}

/* The word for it in files. */
const char *throng_scale_name(ThrongScaleSource source);

/* A pinhole `height_m` above the origin that looks along y, `tilt` radians below the level, with x to its right.
 * A positive `roll` turns the picture clockwise. Its source is THRONG_SCALE_CAMERA. */
ThrongCamera throng_camera_looking(int width, int height, double focal_px, double height_m, double tilt, double roll);

/* The pixel of a point `height_m` above the ground. False behind the camera. */
bool throng_camera_project(const ThrongCamera *camera, ThrongPoint ground, double height_m, ThrongPoint *px);
/* The ground below what is seen at `px`, `height_m` up. False at the horizon and where the lens model fails. */
bool throng_camera_locate(const ThrongCamera *camera, ThrongPoint px, double height_m, ThrongPoint *ground);
/* The same camera with its pixels multiplied by `factor`, in a picture of the given size. */
ThrongCamera throng_camera_scaled(const ThrongCamera *camera, double factor, int width, int height);
/* How far above the ground it is, in metres; NaN if that is not known. */
double throng_camera_height(const ThrongCamera *camera);
/* Whether the ground's axes are left-handed, seen from above. */
bool throng_camera_is_mirrored(const ThrongCamera *camera);
/* Reverses the ground's y, and z with it, which makes a mirrored camera right-handed. */
void throng_camera_flip(ThrongCamera *camera);
/* Whether one size of picture is the other scaled, but for rounding. */
bool throng_same_shape(int width, int height, int other_width, int other_height);

/* The width (x) and height (y) in pixels of a person of mean stature who stands at `foot`. */
bool throng_camera_body(const ThrongCamera *camera, ThrongPoint foot, ThrongPoint *size);
/* How people of mean stature look through a camera that knows height. */
ThrongPerspective throng_camera_perspective(const ThrongCamera *camera);
/* Supplies the z column from how tall people appear. */
void throng_camera_learn_height(ThrongCamera *camera, const ThrongPerspective *perspective);

/* A person seen walking: where the feet are, and their velocity in pixels a second. */
typedef struct {
    ThrongPoint foot, velocity;
} ThrongStride;

/* A camera from people and upright edges. Heights give the horizon and the camera's height; the focal length, which
 * stretches depth, is the one under which people walk equally fast in all directions, and the edges meet where they do.
 * `height_uncertainty` is that of the perspective, as a share. */
ThrongCamera throng_camera_estimate(int width, int height, const ThrongPerspective *perspective,
                                    double height_uncertainty, ThrongVerticals verticals, const ThrongStride *strides,
                                    int stride_count);
