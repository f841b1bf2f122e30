/* An ONNX file, made ready for OpenCV 4.6, which neither tells the size of a network's input nor runs the last steps
 * of a YOLOv8. Those turn distances from a cell to the sides of a box into pixels, and are cut off here. */
#pragma once

#include "detect/model/network.h"

/* Fails unless the file is a network that takes one picture as three planes. The caller frees `file->bytes`. */
bool throng_onnx_read(const char *path, ThrongNetworkFile *file, ThrongError *error);
