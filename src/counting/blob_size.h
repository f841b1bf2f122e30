/* Blob size optimisation: how much foreground is one person.
 *
 * The foreground's area is weighted by perspective, which gives it in bodies. One body of area is more than one person
 * in a crowd, where people hide each other, so the factor from bodies to people is fitted to the counted frames as a
 * curve over how much there is. The other sources of counts are calibrated by the same kind of curve. */
#pragma once

#include "core/image.h"
#include "detect/learnt/body_sizes.h"

/* Refills `bodies` with the area of the mask in each cell, in bodies, and returns their sum. */
double throng_blob_area(const ThrongImagePlane *mask, const ThrongBodySizes *sizes, ThrongMap *bodies);

enum {
    THRONG_BLOB_SIZE_KNOTS = 16 /* one for each doubling */
};

typedef struct {
    double found, counted, variance; /* sums over the counted frames; the variance is that of `counted` */
} ThrongBlobSums;

/* Start from zero, which stands for a factor of 1. */
typedef struct {
    ThrongBlobSums all, knots[THRONG_BLOB_SIZE_KNOTS];
} ThrongBlobSize;

/* Adds a frame in which the source found so much, and so many people were counted. */
void throng_blob_size_add(ThrongBlobSize *size, double found, double counted, double variance);
/* The people that so much stands for. A factor departs from 1, and from the mean factor, only as far as the counted
 * frames show beyond their noise. */
double throng_blob_size_people(const ThrongBlobSize *size, double found);
