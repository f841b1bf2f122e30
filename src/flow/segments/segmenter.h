/* Flow segmentation: the foreground's vectors are clustered by K-means, and small blobs are absorbed. */
#pragma once

#include "core/settings.h"
#include "flow/segments/segments.h"
#include "scene/camera.h"

typedef struct {
    double apart_degrees;
    double least_bodies;
} ThrongSegmentSettings;

extern const ThrongSetting throng_segment_settings[];
ThrongSegmentSettings throng_segment_defaults(void);

typedef struct ThrongSegmenter ThrongSegmenter;

/* Labels have the cells of `motion`. */
ThrongSegmenter *throng_segmenter_new(const ThrongCamera *camera, const ThrongPerspective *perspective,
                                      const ThrongMotion *motion, ThrongSegmentSettings settings);
/* Fills the segments of `segmentation`, and returns their labels, which hold until the next call. */
const ThrongImagePlane *throng_segmenter_push(ThrongSegmenter *segmenter, const ThrongMotion *motion,
                                              const ThrongImagePlane *foreground, const ThrongMap *people,
                                              ThrongSegmentation *segmentation);
void throng_segmenter_free(ThrongSegmenter *segmenter);
