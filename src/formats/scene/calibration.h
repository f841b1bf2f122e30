/* From what the user's files say of the camera to the camera of one video. */
#pragma once

#include "formats/scene/camera_file.h"
#include "formats/scene/scene_file.h"
#include "scene/homography.h"

typedef struct {
    char *scene_path, *camera_path; /* or NULL */
    int width, height;              /* the scene's image_size; 0 if it has none */
    ThrongMark *marks;
    int mark_count;
    ThrongCameraFile file;
    ThrongCameraSettings settings;
} ThrongCalibration;

/* As throng_scene_camera. `flipped` tells whether the files' y had to be reversed. */
bool throng_calibration_camera(const ThrongCalibration *given, int width, int height, ThrongCamera *camera,
                               bool *flipped, GPtrArray *warnings, ThrongError *error);
/* Fails unless the scene's pixels can be scaled to a video of that size. */
bool throng_calibration_fits(const ThrongCalibration *given, int width, int height, ThrongError *error);
