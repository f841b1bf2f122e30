/* Finding and counting people in a frame's foreground, with the scene's own perceptron.
 *
 * The perceptron judges a lattice of places. Its crowd output, summed, is the count. Where that is high, a finer
 * lattice votes for where exactly people stand; the strongest vote claims those around it, best first. */
#pragma once

#include "detect/learnt/perceptron.h"

typedef struct ThrongDetector ThrongDetector;

/* The perceptron and the mask of what is analysed outlive the detector. */
ThrongDetector *throng_detector_new(const ThrongPerceptron *perceptron, const ThrongBodySizes *bodies,
                                    const ThrongImagePlane *region);
/* Refills `people` with how many people have their chest in each cell, and adds their bodies to the mask `occupied`.
 * Unless it is NULL, appends a ThrongDetection for each person to `detections`, which takes several times as long.
 * Returns the count. */
double throng_detector_run(ThrongDetector *detector, const ThrongPicture *picture, const ThrongEvidence *evidence,
                           ThrongMap *people, ThrongImagePlane *occupied, GArray *detections);
void throng_detector_free(ThrongDetector *detector);
