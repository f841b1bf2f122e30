/* The vanishing point of the scene's upright edges: walls, posts and door frames.
 *
 * They meet below a camera that looks down, and the sooner the wider its lens is. That tells the focal length, which
 * people's heights alone do not. Every place for the point is weighed by how many edges aim at it, and a scene with too
 * few such edges gives THRONG_NO_VERTICALS. */
#pragma once

#include "core/image.h"

typedef struct {
    /* The picture's longer side, over the distance from its centre down to the vanishing point. */
    double convergence, convergence_sd;
    double roll, roll_sd; /* the slope of the horizon, in radians */
} ThrongVerticals;

/* With deviations so large that it changes nothing. */
#define THRONG_NO_VERTICALS ((ThrongVerticals){0, 100, 0, 100})

/* `luma` is the empty scene. */
ThrongVerticals throng_verticals_find(const ThrongImagePlane *luma);
