/* How large a person appears at each place, in height and in width. From a steep camera the two part ways: near
 * people are wider than far ones, but hardly taller, as they are seen more from above. */
#pragma once

#include "scene/camera.h"

typedef struct {
    ThrongPerspective heights;
    double breadth_at_top, breadth_per_y; /* span over height */
} ThrongBodySizes;

/* Where someone may stand, and how they would look there. */
typedef struct {
    float x, y;   /* the feet */
    float height; /* in pixels, at mean stature */
    float span;   /* as many pixels as that stature would cover lying across the picture */
} ThrongPlace;

/* The camera, in the perspective's pixels, tells only how the shape changes down the picture. */
ThrongBodySizes throng_bodies_of(const ThrongPerspective *perspective, const ThrongCamera *camera);

static inline ThrongPlace throng_place_at(const ThrongBodySizes *bodies, ThrongPoint foot) {
    double height = throng_height_at_foot(&bodies->heights, foot);
    double breadth = bodies->breadth_at_top + bodies->breadth_per_y * foot.y;
    return (ThrongPlace){(float)foot.x, (float)foot.y, (float)height, (float)(height * (breadth > 1 ? breadth : 1))};
}

/* The area that a lone person covers at that place. */
static inline double throng_body_area(ThrongPlace place) {
    return 0.22 * place.height * place.span;
}
