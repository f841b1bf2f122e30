/* Cutting an area into triangles that know their neighbours. */
#pragma once

#include "sim/routing/mesh.h"

/* An array of ThrongTriangle, whose corners are within 0.02 mm of the shape's; NULL if it cannot be done. */
GArray *throng_triangulate(const ThrongShape *shape);
double throng_triangle_area(const ThrongTriangle *triangle);
