/* What the other boxes of a frame say about one detection.
 *
 * A detector is unsure of a partly hidden person because it sees little of them, and of a box in the open because it
 * is probably no one. So a weak box behind surer ones gains confidence, if it has a head of its own. A weak box whose
 * head is a surer box's, or that lies mostly within one and in front of it, is often that person over again, and loses
 * confidence. */
#pragma once

#include <glib.h>

#include "detect/detection.h"

enum {
    THRONG_MOST_NEARER = 8
};

typedef struct {
    float confidence;                     /* 0 for the weaker of two boxes that are nearly the same */
    float crowding;                       /* how much of the box other people's cover: 0 to 1 */
    ThrongBox nearer[THRONG_MOST_NEARER]; /* of the people who stand in front */
    int nearer_count;
} ThrongOverlap;

/* `near`, an array of int, holds the indices of all the detections that may touch the one at `index`. */
ThrongOverlap throng_overlap_find(const ThrongDetection *detections, int index, const GArray *near);
