#include "detect/view.h"

#include <glib.h>

/* In body heights from the middle of a person to the edge. */
static const double AT_EDGE = 0.4;
static const double IN_MID_FLOOR = 1.0;

/* However level the view, a box bobs and its edges wander. */
static const double LEAST_FORESHORTENING = 0.25;

ThrongTrackerView throng_view_new(const ThrongCamera *camera, ThrongPerspective perspective,
                                  const ThrongImagePlane *region, double step_s) {
    ThrongPoint px = {0.5 * camera->width, 0.6 * camera->height}, at, right, below;
    double foreshortening = 0;
    if (throng_camera_locate(camera, px, 0, &at) &&
        throng_camera_locate(camera, (ThrongPoint){px.x + 1, px.y}, 0, &right) &&
        throng_camera_locate(camera, (ThrongPoint){px.x, px.y + 1}, 0, &below))
        foreshortening = throng_distance(at, right) / throng_distance(at, below);
    return (ThrongTrackerView){camera->width, camera->height,
                               perspective,   fmin(fmax(foreshortening, LEAST_FORESHORTENING), 1),
                               step_s,        region};
}

static bool is_left_out(const ThrongImagePlane *region, ThrongPoint at) {
    return !throng_row(region, (int)CLAMP(at.y, 0, region->height - 1))[(int)CLAMP(at.x, 0, region->width - 1)];
}

static bool is_by_region_edge(const ThrongImagePlane *region, ThrongPoint middle, double height) {
    static const ThrongPoint around[] = {{-0.5, 0}, {0.5, 0}, {0, -0.5}, {-0.5, 0.5}, {0.5, 0.5}, {0, 0.8}};
    for (size_t i = 0; i < G_N_ELEMENTS(around); i++)
        if (is_left_out(region, throng_add(middle, throng_scale(around[i], height))))
            return true;
    return false;
}

bool throng_view_holds(const ThrongTrackerView *view, ThrongPoint middle) {
    return !view->region || !is_left_out(view->region, middle);
}

double throng_view_depth(const ThrongTrackerView *view, ThrongPoint middle, double height) {
    if (view->region && is_by_region_edge(view->region, middle, height))
        return 0;
    /* A person is taller than wide, and so meets the top and the bottom sooner. */
    double across = MIN(middle.x, view->width - middle.x) / height;
    double down = MIN(middle.y, view->height - middle.y) / height - (1 - view->perspective.aspect) / 2;
    return CLAMP((MIN(across, down) - AT_EDGE) / (IN_MID_FLOOR - AT_EDGE), 0, 1);
}
