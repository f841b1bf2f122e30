/* Tsai's camera model as PETS writes it: millimetres, and the rotation Rz Ry Rx. */
#pragma once

#include "formats/scene/camera_contents.h"

/* `content` is the file's text. */
bool throng_tsai_parse(const char *path, const char *content, ThrongCameraFile *file, ThrongError *error);
