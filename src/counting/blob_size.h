/* Blob size optimisation: how much foreground is one person.
 *
 * The foreground's area is weighted by perspective, which gives it in bodies. One body of area is more than one person
 * in a crowd, so the factor from bodies to people is then fitted to the counted frames (count_curve.h). */
#pragma once

#include "core/image.h"
#include "detect/learnt/body_sizes.h"

/* Refills `bodies` with the area of the mask in each cell, in bodies, and returns their sum. */
double throng_blob_area(const ThrongImagePlane *mask, const ThrongBodySizes *sizes, ThrongMap *bodies);
