/* The part of a polygon on which people can stand, from which to draw their places. */
#pragma once

#include "core/random.h"
#include "sim/routing/mesh.h"

typedef struct {
    GArray *triangles; /* of ThrongTriangle */
    double *areas_m2;  /* of the triangles up to and with each */
    double area_m2;
} ThrongStandingArea;

/* Its area is 0 if the polygon is off the mesh. */
ThrongStandingArea throng_patch_new(const ThrongMesh *mesh, ThrongPoints polygon, double clearance_m);
ThrongPoint throng_patch_draw(const ThrongStandingArea *patch, ThrongRandom *random);
void throng_patch_clear(ThrongStandingArea *patch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongStandingArea, throng_patch_clear)
