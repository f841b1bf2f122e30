/* The reference's boxes between audits. They bring in the people whom the follower misses, and correct its boxes.
 *
 * Each box keeps a small picture of its person, in which the foreground counts most. In each frame it stays, or moves
 * with the flow, whichever looks more like that picture. Someone who stands is kept for as long as they look the same.
 * Someone who walks is kept for a second or two, since their looks change and the flow drifts. */
#pragma once

#include "detect/look.h"
#include "scene/perspective.h"

/* An empty array, of a type that only these calls know. */
GArray *throng_carried_boxes_new(void);
/* Replaces them with the boxes of a look at this picture. Those of `own`, the follower's array of ThrongDetection, that
 * touch none of them are carried too, as places where there is no one. `mask` is the foreground. */
void throng_carried_boxes_take(GArray *carried, const ThrongReferenceLook *look, const GArray *own,
                               const ThrongPicture *picture, const ThrongImagePlane *mask);
/* Moves them on into the next picture. `motion` is NULL if it is unknown. */
void throng_carried_boxes_move(GArray *carried, const ThrongPicture *picture, const ThrongMotion *motion,
                               const ThrongPerspective *perspective, double elapsed_s);
/* Merges them into `detections`, the follower's array of ThrongDetection. Those that stand alone are believed less
 * while the audit, `audited_s` ago, is fresh. */
void throng_carried_boxes_merge(GArray *carried, GArray *detections, double audited_s);
