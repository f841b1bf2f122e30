/* How tall people are at each place of the picture, from a detector's boxes.
 *
 * Some boxes hold a child, half a person or someone seated. The fit is the plane of heights that the most boxes lie
 * close to: found by random sampling (RANSAC), and refined by reweighted least squares. */
#pragma once

#include <glib.h>

#include "detect/detection.h"
#include "scene/perspective.h"

typedef struct {
    ThrongPerspective perspective;
    double agreeing;        /* the summed confidence of the boxes that fit; 0 if there is no fit */
    double uncertainty;     /* of heights, as a share */
    bool is_guessed;        /* most heights were guessed from heads */
    ThrongPoint usual_foot; /* the mean place of the boxes that fit */
    double far_px;          /* the height that nearly all of them exceed, or half the median if that is more */
} ThrongSizeFit;

/* `boxes` is an array of ThrongDetection, from any number of pictures of that size. */
ThrongSizeFit throng_size_fit(const GArray *boxes, int width, int height);
/* The height of someone whose middle is there, but no less than that of the far people who were seen. */
double throng_seen_height_at_middle(const ThrongPerspective *sizes, ThrongPoint middle);
/* Whether the box is as tall as one whole person would be there. */
bool throng_box_fits(ThrongBox box, const ThrongPerspective *perspective);
/* False if the box is so near the edge of the picture that it may be cut by it. */
bool throng_box_is_inside(ThrongBox box, int width, int height);
