/* OpenCV's calibration files, and ROS's, which have the same entries without the first line. */
#pragma once

#include "formats/scene/camera_contents.h"

/* `content` is the file's text. */
bool throng_opencv_parse(const char *path, const char *content, ThrongCameraFile *file, ThrongError *error);
