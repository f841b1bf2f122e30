/* Areas, as GEOS geometries. Every function that returns a shape or a text gives the caller a new one. */
#pragma once

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <glib.h>

#include "core/geometry.h"

typedef GEOSGeometry ThrongShape;

/* This thread's handle, for calls to GEOS. */
GEOSContextHandle_t throng_geos(void);
void throng_shape_free(ThrongShape *shape);
/* Frees the shape and puts `next`, which may have been made from it, in its place. */
void throng_shape_replace(ThrongShape **shape, ThrongShape *next);

/* NULL if the text is no WKT; throng_shape_fault then tells why. */
ThrongShape *throng_shape_read(const char *wkt);
/* To a tenth of a millimetre, and still valid if the shape is. */
char *throng_shape_wkt(const ThrongShape *shape);
/* Why the shape is not a valid polygon or multipolygon with some area; NULL if it is one. */
char *throng_shape_fault(const ThrongShape *shape);

/* Three points or more. */
ThrongShape *throng_shape_polygon(ThrongPoints polygon);
/* Two points or more. */
ThrongShape *throng_shape_path(ThrongPoints path);
/* An affine map: a point goes to origin + x * along_x + y * along_y. */
typedef struct {
    ThrongPoint origin, along_x, along_y;
} ThrongAffine;

ThrongAffine throng_affine_shift(ThrongPoint by);
ThrongPoint throng_affine_apply(const ThrongAffine *map, ThrongPoint at);
ThrongShape *throng_shape_mapped(const ThrongShape *shape, ThrongAffine map);
double throng_shape_area(const ThrongShape *shape);
void throng_shape_extent(const ThrongShape *shape, ThrongPoint *low, ThrongPoint *high);
/* The outline of its first polygon, anticlockwise; no points if it has none. The caller clears it. */
ThrongPoints throng_shape_outline(const ThrongShape *shape);
/* An empty array of ThrongPoints that clears them itself. */
GArray *throng_rings_new(void);
/* Such an array: each polygon's outline, anticlockwise, then its holes, clockwise.
 */
GArray *throng_shape_rings(const ThrongShape *shape);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongPoints, throng_points_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongShape, throng_shape_free)
