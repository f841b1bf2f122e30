/* Finding and counting people in a frame's foreground, with the scene's own perceptron.
 *
 * The perceptron judges every second place of every second row of the lattice. Its crowd output, summed, is the count.
 * Where someone may be near, it judges the places between too. All of them vote for where exactly people stand; the
 * strongest vote claims those around it, best first. */
#pragma once

#include "detect/learnt/perceptron.h"

typedef struct ThrongDetector ThrongDetector;

/* The perceptron and the mask of what is analysed outlive the detector. */
ThrongDetector *throng_detector_new(const ThrongPerceptron *perceptron, const ThrongBodySizes *bodies,
                                    const ThrongImagePlane *region);
/* Refills `people` with how many people have their chest in each cell, and adds their bodies to the mask `occupied`.
 * Appends a ThrongDetection for each person to `detections`. Returns the count. */
double throng_detector_run(ThrongDetector *detector, const ThrongPicture *picture, const ThrongEvidence *evidence,
                           ThrongMap *people, ThrongImagePlane *occupied, GArray *detections);
void throng_detector_free(ThrongDetector *detector);
