/* The flow segmentations of a run, about two a second: which parts of the picture move together. */
#pragma once

#include "core/error.h"
#include "core/image.h"

enum {
    THRONG_MOST_SEGMENTS = 8
};

typedef struct {
    int id;               /* from 1; it stays the same for as long as the segment lasts, and is never used again */
    float people;         /* in it */
    ThrongPoint at_px;    /* its centre */
    ThrongPoint velocity; /* on the ground, m/s */
} ThrongSegment;

typedef struct {
    int frame;
    double time_s;
    float people; /* all who showed, in a segment or not */
    int count;
    ThrongSegment segments[THRONG_MOST_SEGMENTS];
} ThrongSegmentation;

typedef struct ThrongSegments ThrongSegments;

/* Label maps have a pixel for each square of `cell_px` of the video's pixels. */
ThrongSegments *throng_segments_new(int columns, int rows, int cell_px);
/* In order of time. Label 0 is the background, and label k is `segments[k - 1]`. */
void throng_segments_append(ThrongSegments *segments, const ThrongSegmentation *segmentation,
                            const ThrongImagePlane *labels);
bool throng_segments_check(const ThrongSegments *segments, ThrongError *error);
void throng_segments_free(ThrongSegments *segments);

/* 0 for NULL. */
int throng_segments_count(const ThrongSegments *segments);
int throng_segments_cell_px(const ThrongSegments *segments);
/* The index of the segmentation nearest in time, or -1 if none is within a second. */
int throng_segments_find(const ThrongSegments *segments, double time_s);
/* People are as they showed in the picture, before the count was calibrated. */
ThrongSegmentation throng_segments_get(const ThrongSegments *segments, int index);
/* The caller clears the result. */
ThrongImagePlane throng_segments_labels(const ThrongSegments *segments, int index);
