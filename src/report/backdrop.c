#include "report/backdrop.h"

#include "report/blur.h"
#include "report/draw/plan.h"

static const double FLOOR_ZOOM = 0.6, FLOOR_STRENGTH = 0.42;

void throng_backdrop_footage(cairo_surface_t *surface, const ThrongPicture *picture, const ThrongMoment *moment) {
    if (moment->run->blur_people)
        throng_blur_people(surface, picture, moment);
    else
        throng_surface_fill(surface, picture);
}

cairo_surface_t *throng_backdrop_empty(const ThrongRun *run) {
    cairo_surface_t *scene = cairo_image_surface_create(CAIRO_FORMAT_RGB24, run->empty.y.width, run->empty.y.height);
    if (run->blur_people)
        throng_blur_whole(scene, &run->empty, run);
    else
        throng_surface_fill(scene, &run->empty);
    return scene;
}

static uint32_t pale_floor_at(const ThrongRun *run, ThrongRaster scene, ThrongPoint ground) {
    ThrongPoint px;
    if (!throng_camera_project(&run->camera, ground, 0, &px))
        return THRONG_WHITE;
    double x = px.x * scene.width / run->input.width, y = px.y * scene.height / run->input.height;
    if (!(x >= 0 && x < scene.width && y >= 0 && y < scene.height))
        return THRONG_WHITE;
    return throng_colour_mix(THRONG_WHITE, throng_raster_row(scene, (int)y)[(int)x], FLOOR_STRENGTH);
}

cairo_surface_t *throng_backdrop_floor(const ThrongRun *run, const ThrongLayout *plan) {
    if (!run->empty.y.pixels)
        return NULL;
    g_autoptr(cairo_surface_t) scene = throng_backdrop_empty(run);
    cairo_surface_t *floor = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(FLOOR_ZOOM * plan->width),
                                                        (int)(FLOOR_ZOOM * plan->height));
    ThrongRaster from = throng_surface_raster(scene), to = throng_surface_raster(floor);
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            ThrongPoint at = {(x + 0.5) * plan->width / to.width, (y + 0.5) * plan->height / to.height};
            bool inside = throng_box_shared_area(plan->plot, (ThrongBox){at.x, at.y, 0.1F, 0.1F}) > 0;
            throng_raster_row(to, y)[x] =
                inside ? pale_floor_at(run, from, throng_plan_ground(plan, at)) : THRONG_WHITE;
        }
    }
    cairo_surface_mark_dirty(floor);
    return floor;
}
