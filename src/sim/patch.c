#include "sim/patch.h"

#include <gsl/gsl_interp.h>

#include "sim/routing/triangles.h"
#include "sim/routing/ways.h"

ThrongStandingArea throng_patch_new(const ThrongMesh *mesh, ThrongPoints polygon, double clearance_m) {
    g_autoptr(ThrongShape) part = throng_ways_reachable(mesh, polygon, clearance_m);
    ThrongStandingArea patch = {.triangles = throng_triangulate(part)};
    guint count = patch.triangles ? patch.triangles->len : 0;
    patch.areas_m2 = g_new0(double, count + 1);
    for (guint i = 0; i < count; i++)
        patch.areas_m2[i + 1] = patch.area_m2 +=
            throng_triangle_area(&g_array_index(patch.triangles, ThrongTriangle, i));
    return patch;
}

ThrongPoint throng_patch_draw(const ThrongStandingArea *patch, ThrongRandom *random) {
    size_t chosen =
        gsl_interp_bsearch(patch->areas_m2, patch->area_m2 * throng_random_unit(random), 0, patch->triangles->len);
    const ThrongPoint *corners = g_array_index(patch->triangles, ThrongTriangle, chosen).corners;
    ThrongPoint on_edge = throng_between(corners[1], corners[2], throng_random_unit(random));
    return throng_between(corners[0], on_edge, sqrt(throng_random_unit(random)));
}

void throng_patch_clear(ThrongStandingArea *patch) {
    g_clear_pointer(&patch->triangles, g_array_unref);
    g_clear_pointer(&patch->areas_m2, g_free);
}
