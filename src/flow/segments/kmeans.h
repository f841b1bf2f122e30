/* K-means over place and velocity, with K chosen by splitting and merging.
 *
 * The centres of one moment start the next, and keep their ids. Two centres merge when they move alike; a centre is
 * added for as long as all of them then still move differently. Splitting takes more than merging, so K is steady. */
#pragma once

#include "flow/segments/segments.h"

/* Place as a share of the picture's diagonal; velocity scaled so that any walker's is a unit vector. */
typedef struct {
    float x, y, vx, vy;
} ThrongFeature;

/* Starts from all zero. */
typedef struct {
    ThrongFeature centres[THRONG_MOST_SEGMENTS];
    int ids[THRONG_MOST_SEGMENTS];
    int count, last_id;
} ThrongMeans;

/* Centres whose headings differ by well under `apart`, in radians, become one. */
void throng_means_update(ThrongMeans *means, const ThrongFeature *features, int count, double apart);
/* The index of the nearest of one or more centres. */
int throng_means_nearest(const ThrongMeans *means, ThrongFeature feature);
