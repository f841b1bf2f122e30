/* What a camera file holds, whatever its format. */
#pragma once

#include "scene/camera.h"

typedef enum {
    THRONG_CAMERA_WHOLE,
    THRONG_CAMERA_LENS_ONLY, /* ground points must place it */
    THRONG_CAMERA_HOMOGRAPHY,
} ThrongCameraKind;

typedef struct {
    ThrongCameraKind kind;
    ThrongCamera camera;  /* its size is 0 if the file does not state one */
    double homography[9]; /* from pixels to the ground, row by row, as written */
} ThrongCameraFile;

/* Sets the projection from the lens's centre and focal length, and the motion from the ground to the camera. */
void throng_camera_compose(ThrongCamera *camera, const double rotation[9], const double translation_m[3]);
