/* The picture in which people are followed, and where in it they can come and go. */
#pragma once

#include "core/image.h"
#include "scene/camera.h"

typedef struct {
    int width, height;
    ThrongPerspective perspective;
    double foreshortening;          /* how long a step away from the camera looks beside a step across: 0 to 1 */
    double step_s;                  /* the usual time between frames that are pushed */
    const ThrongImagePlane *region; /* the mask of what is analysed, which outlives the tracker; or NULL */
} ThrongTrackerView;

/* `camera` gives the size of the picture. */
ThrongTrackerView throng_view_new(const ThrongCamera *camera, ThrongPerspective perspective,
                                  const ThrongImagePlane *region, double step_s);
/* Whether someone whose middle is there is in the region; one past the picture's edge is judged at the edge. */
bool throng_view_holds(const ThrongTrackerView *view, ThrongPoint middle);
/* How far a person of that height is from passing out of view: 0 at the edge, rising to 1 in mid-floor. */
double throng_view_depth(const ThrongTrackerView *view, ThrongPoint middle, double height);
