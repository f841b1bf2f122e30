/* The outputs of detectors. A file does not name its family, so the layout is told from what it gives for a blank
 * picture.
 *
 * YOLOX, YOLOv8 and YOLO11 give a candidate for each cell of grids with strides of 8, 16, 32 and sometimes 64 pixels.
 * The number of cells, which follows from the size of the input, identifies them. The others give a list of a few
 * hundred candidates. */
#pragma once

#include "detect/detection.h"
#include "detect/model/tiles.h"
#include "net/net.h"

typedef enum {
    THRONG_LAYOUT_UNKNOWN,
    /* 1 x cells x (box, objectness, classes). The box is its middle from the cell's corner and the logarithm of its
     * size, in strides; or its middle and size in pixels. */
    THRONG_LAYOUT_YOLOX,
    THRONG_LAYOUT_YOLOX_PIXELS,
    THRONG_LAYOUT_YOLOV8, /* 1 x (middle and size in pixels, classes) x cells */
    THRONG_LAYOUT_YOLO26, /* 1 x candidates x (corners in pixels, score, class) */
    /* In the rest, a box is its middle and size as shares of the input. */
    THRONG_LAYOUT_RTDETR,        /* 1 x candidates x (box, classes) */
    THRONG_LAYOUT_RTDETR_RANKED, /* 1 x candidates x (box, score, class) */
    /* Boxes in one output. The other has logits, of which the last is "no object"; or an independent logit for each
     * class; or the probability of a person. */
    THRONG_LAYOUT_DETR_SOFTMAX,
    THRONG_LAYOUT_DETR_SIGMOID,
    THRONG_LAYOUT_DETR_PEOPLE,
} ThrongOutputLayout;

ThrongOutputLayout throng_layout_of(const ThrongNetResult *blank, ThrongInputSize input);
bool throng_layout_has_grid(ThrongOutputLayout layout);
/* Whether the outputs have the shapes that the layout gives for that input. */
bool throng_layout_fits(ThrongOutputLayout layout, const ThrongNetResult *result, ThrongInputSize input);
/* G_MAXINT if the outputs do not tell. */
int throng_layout_classes(ThrongOutputLayout layout, const ThrongNetResult *result);
/* Appends the candidates of one class, in the input's pixels, to an array of ThrongDetection. */
void throng_decode_candidates(ThrongOutputLayout layout, const ThrongNetResult *result, ThrongInputSize input,
                              int class_index, GArray *candidates);
/* Leaves one detection a person: the surest candidate, at the mean of the boxes that it outvotes. */
void throng_merge_candidates(GArray *candidates);
