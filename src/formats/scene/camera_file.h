/* Camera files, told apart by their content: Tsai XML, OpenCV YAML or XML, and a homography as three rows of three. */
#pragma once

#include "formats/scene/camera_contents.h"

bool throng_camera_read(const char *path, ThrongCameraFile *file, ThrongError *error);
