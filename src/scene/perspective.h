/* How large a person appears at each place in the picture. The video stages measure in these body heights, so that
 * their settings hold at any resolution and distance. */
#pragma once

#include "core/geometry.h"

/* The mean stature, which ties body heights to metres. */
#define THRONG_STATURE_M 1.70

/* On a level floor, height in pixels is close to linear in the position of the feet. */
typedef struct {
    double at_origin, per_x, per_y;
    double least;  /* the height near and above the horizon */
    double aspect; /* the width of a person's box over its height */
} ThrongPerspective;

/* The height of a person who stands at `foot`. */
static inline double throng_height_at_foot(const ThrongPerspective *perspective, ThrongPoint foot) {
    double height = perspective->at_origin + perspective->per_x * foot.x + perspective->per_y * foot.y;
    return height > perspective->least ? height : perspective->least;
}

/* The height of a person whose middle is at `middle`: the best guess for a pixel known only to be on someone. */
static inline double throng_height_at_middle(const ThrongPerspective *perspective, ThrongPoint middle) {
    double height = (perspective->at_origin + perspective->per_x * middle.x + perspective->per_y * middle.y) /
                    (1 - perspective->per_y / 2);
    return height > perspective->least ? height : perspective->least;
}

/* The same scene in a picture `factor` times the size. */
static inline ThrongPerspective throng_perspective_scaled(ThrongPerspective perspective, double factor) {
    perspective.at_origin *= factor;
    perspective.least *= factor;
    return perspective;
}
