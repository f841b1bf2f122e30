/* A check that another detector's boxes lie on this footage's people. Boxes that were left in a network's pixels, or
 * are of another video, would otherwise give tracks that look sound and are not. */
#pragma once

#include "core/error.h"
#include "detect/reliability.h"

/* Start from zero. */
typedef struct {
    ThrongMatches matches;
    ThrongPoint people_sum, supplied_sum; /* of the middles of the likely boxes */
} ThrongBoxCheck;

/* Adds a frame: the reference's look, and the array of ThrongDetection that the file at `path` has for it. Fails, with
 * the likely cause, once both have seen enough people and too few of them are the same. */
bool throng_box_check_add(ThrongBoxCheck *check, const ThrongReferenceLook *look, const GArray *supplied,
                          const char *path, ThrongError *error);
