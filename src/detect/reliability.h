/* Reliability: how well people can be followed singly around a place, from 0 to 1.
 *
 * It is measured at each audit, as the share of the reference's people there who had a box of the follower's, or the
 * share of those boxes that held someone, whichever is less. Earlier audits fade. Where it is low, as in the far part
 * of a crowd, no one is tracked, and the field alone holds the people. */
#pragma once

#include "detect/look.h"

enum {
    THRONG_RELIABILITY_CELLS = 8 /* to a side */
};

typedef struct {
    float matched, people, followed;
} ThrongMatches;

/* Start from the size of the picture, with the rest zero. */
typedef struct {
    int width, height;
    ThrongMatches cells[THRONG_RELIABILITY_CELLS][THRONG_RELIABILITY_CELLS];
} ThrongReliability;

/* Takes in an audit. `followed`, an array of ThrongDetection, holds the follower's boxes in that frame. Returns the
 * sums over this frame alone. */
ThrongMatches throng_reliability_audit(ThrongReliability *reliability, const ThrongReferenceLook *look,
                                       const GArray *followed);
double throng_reliability_at(const ThrongReliability *reliability, ThrongPoint at);
/* Drops from an array of ThrongDetection those who cannot be followed where they are. */
void throng_reliability_keep(const ThrongReliability *reliability, GArray *detections, double least_height);

/* Whether so many of the boxes paired off that the follower needs no correcting. */
static inline bool throng_matches_agree(ThrongMatches boxes) {
    const float enough = 0.7F;
    return boxes.matched + 1 >= enough * MAX(boxes.people, boxes.followed);
}

/* The likely boxes of each of two arrays of ThrongDetection, and those of them that pair off. */
ThrongMatches throng_boxes_match(const GArray *people, const GArray *followed);
