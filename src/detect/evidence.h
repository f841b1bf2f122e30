/* What the footage itself says about boxes that a network or another detector drew. */
#pragma once

#include "core/image.h"
#include "core/neighbours.h"
#include "detect/detection.h"

/* A grid of the boxes' middles. */
ThrongNeighbours *throng_detection_neighbours(const ThrongDetection *detections, int count);

/* Orders ThrongDetection by falling confidence. */
int throng_surest_first(const void *a, const void *b);
/* The one of `people`, an array of ThrongDetection, that the box overlaps most, by more than `least_overlap`; or NULL.
 * Those that are `taken` are passed over, and the one that is found becomes so. */
const ThrongDetection *throng_claim_partner(ThrongBox box, const GArray *people, double least_overlap, bool *taken);

/* That share of the box's height, from its top. */
ThrongBox throng_box_upper_part(ThrongBox box, float share);

/* Whether its velocity is known, and too low for a walk. */
bool throng_detection_stands(const ThrongDetection *detection);
/* The flow at the trunk of the person in the box, in pixels a second. */
ThrongPoint throng_trunk_velocity(const ThrongMotion *motion, ThrongBox box);
/* The velocity of someone whose box is from `elapsed_s` before the flow. */
ThrongPoint throng_flow_under(const ThrongMotion *motion, const ThrongDetection *person, double elapsed_s);
/* Moves an array of ThrongDetection on by `elapsed_s` with the flow, which is placed where they arrive, and
 * gives them its velocity. */
void throng_carry_detections(GArray *detections, const ThrongMotion *motion, double elapsed_s);
/* The share of the body in the box that is foreground. */
double throng_body_cover(const ThrongImagePlane *mask, ThrongBox box);
