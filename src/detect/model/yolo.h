/* The outputs of YOLO networks. Both families give a candidate for each cell of grids with strides of 8, 16, 32 and
 * sometimes 64 pixels. YOLOX gives a row for each, of box, objectness and classes; YOLOv8 gives a column, without the
 * objectness. The grid's cells, counted from the size of the input, tell the two apart. */
#pragma once

#include <glib.h>

#include "cv/dnn.h"
#include "detect/detection.h"

typedef enum {
    THRONG_YOLO_UNKNOWN,
    THRONG_YOLOX,        /* the middle from the cell's corner and the logarithm of the size, in strides */
    THRONG_YOLOX_PIXELS, /* the middle and the size */
    THRONG_YOLOV8,       /* from the cell's centre to the left, top, right and bottom, in strides */
    THRONG_YOLOV8_PIXELS,
} ThrongYoloLayout;

/* `gives_distances` is that of ThrongNetworkFile. */
ThrongYoloLayout throng_yolo_layout(const ThrongTensor *output, int width, int height, bool gives_distances);
int throng_yolo_classes(const ThrongTensor *output, ThrongYoloLayout layout);
/* Appends the candidates of one class, in the input's pixels, to an array of ThrongDetection. */
void throng_yolo_decode(const ThrongTensor *output, ThrongYoloLayout layout, int width, int height, int class_index,
                        GArray *candidates);
/* Leaves one detection a person: the surest candidate, at the mean of the boxes that it outvotes. */
void throng_merge_candidates(GArray *candidates);
