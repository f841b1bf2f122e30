#include "fit/scenario/floor.h"

static const double SMALLEST_GATE_M2 = 0.15, SMALL_GATE_M = 0.6;

enum {
    QUARTER_STEPS = 6
};

struct ThrongFloor {
    ThrongShape *area, *clear;
    const GEOSPreparedGeometry *prepared_area, *prepared_clear;
};

ThrongFloor *throng_floor_new(const char *wkt, double clearance_m) {
    GEOSContextHandle_t geos = throng_geos();
    ThrongFloor *floor = g_new(ThrongFloor, 1);
    floor->area = throng_shape_read(wkt);
    floor->clear = GEOSBuffer_r(geos, floor->area, -clearance_m, QUARTER_STEPS);
    floor->prepared_area = GEOSPrepare_r(geos, floor->area);
    floor->prepared_clear = GEOSPrepare_r(geos, floor->clear);
    return floor;
}

void throng_floor_free(ThrongFloor *floor) {
    GEOSPreparedGeom_destroy_r(throng_geos(), floor->prepared_area);
    GEOSPreparedGeom_destroy_r(throng_geos(), floor->prepared_clear);
    throng_shape_free(floor->area);
    throng_shape_free(floor->clear);
    g_free(floor);
}

bool throng_floor_is_clear(const ThrongFloor *floor, ThrongPoint at) {
    g_autoptr(ThrongShape) point = GEOSGeom_createPointFromXY_r(throng_geos(), at.x, at.y);
    return GEOSPreparedIntersects_r(throng_geos(), floor->prepared_clear, point) == 1;
}

ThrongPoint throng_floor_nearest(const ThrongFloor *floor, ThrongPoint at) {
    if (throng_floor_is_clear(floor, at))
        return at;
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) point = GEOSGeom_createPointFromXY_r(geos, at.x, at.y);
    GEOSCoordSequence *pair = GEOSPreparedNearestPoints_r(
        geos, GEOSisEmpty_r(geos, floor->clear) ? floor->prepared_area : floor->prepared_clear, point);
    GEOSCoordSeq_getXY_r(geos, pair, 0, &at.x, &at.y);
    GEOSCoordSeq_destroy_r(geos, pair);
    return at;
}

bool throng_floor_is_open(const ThrongFloor *floor, ThrongPoint from, ThrongPoint to) {
    g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint[]){from, to}, 2});
    return GEOSPreparedCovers_r(throng_geos(), floor->prepared_area, line) == 1;
}

double throng_floor_within(const ThrongFloor *floor, ThrongPoints polygon) {
    g_autoptr(ThrongShape) whole = throng_shape_polygon(polygon);
    g_autoptr(ThrongShape) part = GEOSIntersection_r(throng_geos(), floor->area, whole);
    return throng_shape_area(part);
}

static ThrongPoint centroid_of(const ThrongShape *shape) {
    g_autoptr(ThrongShape) centroid = GEOSGetCentroid_r(throng_geos(), shape);
    ThrongPoint at = {0, 0};
    GEOSGeomGetX_r(throng_geos(), centroid, &at.x);
    GEOSGeomGetY_r(throng_geos(), centroid, &at.y);
    return at;
}

/* Where a wall cuts the gate, its largest piece stands for it. */
static const ThrongShape *largest_part(const ThrongShape *shape) {
    const ThrongShape *largest = GEOSGetGeometryN_r(throng_geos(), shape, 0);
    for (int i = 1; i < GEOSGetNumGeometries_r(throng_geos(), shape); i++) {
        const ThrongShape *part = GEOSGetGeometryN_r(throng_geos(), shape, i);
        largest = throng_shape_area(part) > throng_shape_area(largest) ? part : largest;
    }
    return largest;
}

ThrongPoints throng_floor_gate(const ThrongFloor *floor, ThrongPoints corners) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) gate = throng_shape_path(corners);
    throng_shape_replace(&gate, GEOSConvexHull_r(geos, gate));
    ThrongPoint middle = centroid_of(gate);
    throng_shape_replace(&gate, GEOSIntersection_r(geos, floor->area, gate));
    if (throng_shape_area(gate) >= SMALLEST_GATE_M2) {
        /* Rounded first, and with no nearly straight corner, so that it is still convex when it has been written. */
        throng_shape_replace(&gate, GEOSGeom_setPrecision_r(geos, largest_part(gate), 0.01, 0));
        throng_shape_replace(&gate, GEOSConvexHull_r(geos, gate));
        throng_shape_replace(&gate, GEOSTopologyPreserveSimplify_r(geos, gate, 0.02));
    }
    if (throng_shape_area(gate) >= SMALLEST_GATE_M2) {
        middle = centroid_of(gate);
        g_autoptr(GArray) rings = throng_shape_rings(gate);
        const ThrongPoints *outline = (const ThrongPoints *)rings->data;
        if (throng_distance(throng_floor_nearest(floor, middle), middle) < THRONG_CLEARANCE_M / 2)
            return throng_points_copy(outline->points, outline->count);
    }
    ThrongPoint square[4];
    throng_rectangle(throng_floor_nearest(floor, middle), (ThrongPoint){1, 0}, SMALL_GATE_M, SMALL_GATE_M, square);
    return throng_points_copy(square, 4);
}

void throng_rectangle(ThrongPoint middle, ThrongPoint along, double length, double width, ThrongPoint corners[4]) {
    static const ThrongPoint signs[4] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    ThrongPoint left = {-along.y, along.x};
    for (int i = 0; i < 4; i++)
        corners[i] = throng_add(
            middle, throng_add(throng_scale(along, signs[i].x * length), throng_scale(left, signs[i].y * width)));
}
