/* Fixations: the direction stays within a radius of its first sample for a least time.
 *
 * A radius of some degrees also takes in small saccades whole, and the ends of large ones, so a saccade, known by its
 * speed, ends a fixation too. So does a blink. */
#pragma once

#include "formats/scenario/study_folder.h"

typedef struct {
    double start_s, end_s;
    double azimuth_deg, elevation_deg; /* of the mean direction */
} ThrongFixation;

typedef struct {
    double radius_deg, least_s;
    double saccade_deg_s; /* raised for a noisy tracker; with 0, speed ends nothing */
} ThrongFixationRule;

/* Of ThrongFixation, from ThrongGaze in order of time. */
GArray *throng_fixations_find(const GArray *looks, ThrongFixationRule rule);
/* Samples further apart than this have a gap between them. */
double throng_looks_gap_s(const GArray *looks);
