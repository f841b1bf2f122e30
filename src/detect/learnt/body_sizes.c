#include "detect/learnt/body_sizes.h"

/* The box of a walker who is seen from the level. */
static const double LEVEL_ASPECT = 0.36;
/* Shares of the picture's height: the rows that are compared. The perspective's own aspect holds between them. */
static const double FAR_ROW = 0.35, NEAR_ROW = 0.85;

ThrongBodySizes throng_bodies_of(const ThrongPerspective *perspective, const ThrongCamera *camera) {
    double breadth = perspective->aspect / LEVEL_ASPECT, per_y = 0;
    ThrongPoint far, near;
    if (throng_camera_body(camera, (ThrongPoint){camera->width / 2.0, FAR_ROW * camera->height}, &far) &&
        throng_camera_body(camera, (ThrongPoint){camera->width / 2.0, NEAR_ROW * camera->height}, &near))
        per_y = breadth * fmax(log(near.x / near.y * far.y / far.x), 0) / ((NEAR_ROW - FAR_ROW) * camera->height);
    return (ThrongBodySizes){*perspective, breadth - per_y * (FAR_ROW + NEAR_ROW) / 2 * camera->height, per_y};
}
