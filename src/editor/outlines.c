#include "editor/outlines.h"

/* A lens bends an edge, so it is traced in steps of this length. */
static const double STEP_M = 0.5;

static json_t *trace(const ThrongShape *line, const ThrongCamera *camera) {
    const GEOSCoordSequence *sequence = GEOSGeom_getCoordSeq_r(throng_geos(), line);
    json_t *path = json_array();
    for (int i = 0, count = GEOSGeomGetNumPoints_r(throng_geos(), line); i < count; i++) {
        ThrongPoint at = {0, 0};
        GEOSCoordSeq_getXY_r(throng_geos(), sequence, (unsigned)i, &at.x, &at.y);
        if (!camera || throng_camera_project(camera, at, 0, &at))
            json_array_append_new(path, throng_json_point(at));
    }
    return path;
}

static json_t *add_paths(json_t *paths, const ThrongShape *shape, const ThrongCamera *camera) {
    GEOSContextHandle_t geos = throng_geos();
    int type = shape && !GEOSisEmpty_r(geos, shape) ? GEOSGeomTypeId_r(geos, shape) : GEOS_POINT;
    if (type == GEOS_LINESTRING || type == GEOS_LINEARRING)
        json_array_append_new(paths, trace(shape, camera));
    if (type == GEOS_POLYGON) {
        add_paths(paths, GEOSGetExteriorRing_r(geos, shape), camera);
        for (int i = 0; i < GEOSGetNumInteriorRings_r(geos, shape); i++)
            add_paths(paths, GEOSGetInteriorRingN_r(geos, shape, i), camera);
    }
    for (int i = 0; type >= GEOS_MULTIPOINT && i < GEOSGetNumGeometries_r(geos, shape); i++)
        add_paths(paths, GEOSGetGeometryN_r(geos, shape, i), camera);
    return paths;
}

json_t *throng_outlines_on_plan(const ThrongShape *shape) {
    return add_paths(json_array(), shape, NULL);
}

json_t *throng_outlines_in_picture(const ThrongShape *shape, const ThrongCamera *camera, const ThrongShape *view) {
    g_autoptr(ThrongShape) seen = shape && view ? GEOSIntersection_r(throng_geos(), shape, view) : NULL;
    if (seen && camera->lens.model != THRONG_LENS_NONE)
        throng_shape_replace(&seen, GEOSDensify_r(throng_geos(), seen, STEP_M));
    return add_paths(json_array(), seen, camera);
}

json_t *throng_outlines_of_paths(const GArray *paths) {
    json_t *list = json_array();
    for (guint i = 0; i < paths->len; i++)
        json_array_append_new(list, throng_json_points(g_array_index(paths, ThrongPoints, i)));
    return list;
}
