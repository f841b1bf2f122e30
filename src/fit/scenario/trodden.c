#include "fit/scenario/trodden.h"

#include "core/shape.h"

/* From the middle of a body to a wall that it brushes. */
static const double MARGIN_M = 0.25, LEAST_MARGIN_M = 0.1;
/* A path is busy with this many people for each metre of its width, and then speaks for the ground this far round. */
static const double BUSY_PER_M = 100, BUSY_REACH_M = 2;
/* A smaller hole is a place where no one happened to step; beside a busy path, a smaller one still. */
static const double SMALLEST_HOLE_M2 = 3, SMALLEST_PILLAR_M2 = 1;
/* Parts that no one was seen to walk between are joined by a passage this wide. */
static const double PASSAGE_M = 1.5;

enum {
    QUARTER_STEPS = 3,
    MOST_PARTS = 100
};

static ThrongShape *unite(GPtrArray *parts) {
    g_autoptr(ThrongShape) all =
        GEOSGeom_createCollection_r(throng_geos(), GEOS_GEOMETRYCOLLECTION, (ThrongShape **)parts->pdata, parts->len);
    g_ptr_array_unref(parts);
    return GEOSUnaryUnion_r(throng_geos(), all);
}

static ThrongShape *unite_cells(const ThrongGrid *grid, const int *passes, int least) {
    GPtrArray *strips = g_ptr_array_new();
    for (int row = 0; row < grid->rows; row++) {
        const int *cells = passes + row * grid->columns;
        for (int from = 0, to = 0; from < grid->columns; from = ++to) {
            while (to < grid->columns && cells[to] >= least)
                to++;
            ThrongPoint low = throng_add(grid->origin, throng_scale((ThrongPoint){from, row}, grid->cell_m));
            ThrongPoint high = throng_add(grid->origin, throng_scale((ThrongPoint){to, row + 1}, grid->cell_m));
            if (to > from)
                g_ptr_array_add(strips, GEOSGeom_createRectangle_r(throng_geos(), low.x, low.y, high.x, high.y));
        }
    }
    return unite(strips);
}

static ThrongShape *fill_small_holes(const ThrongShape *area, double smallest_m2) {
    g_autoptr(GArray) rings = throng_shape_rings(area);
    GPtrArray *parts = g_ptr_array_new();
    g_ptr_array_add(parts, GEOSGeom_clone_r(throng_geos(), area));
    for (guint i = 0; i < rings->len; i++) {
        ThrongPoints ring = g_array_index(rings, ThrongPoints, i);
        if (throng_polygon_area(ring) < 0 && throng_polygon_area(ring) > -smallest_m2)
            g_ptr_array_add(parts, throng_shape_polygon(ring));
    }
    return unite(parts);
}

/* Adds the shortest passage from the first part to another. */
static ThrongShape *join_first_part(const ThrongShape *area) {
    GEOSContextHandle_t geos = throng_geos();
    const ThrongShape *first = GEOSGetGeometryN_r(geos, area, 0);
    g_autoptr(ThrongShape) rest = GEOSDifference_r(geos, area, first);
    const GEOSPreparedGeometry *prepared = GEOSPrepare_r(geos, rest);
    g_autoptr(ThrongShape) link = GEOSGeom_createLineString_r(geos, GEOSPreparedNearestPoints_r(geos, prepared, first));
    GEOSPreparedGeom_destroy_r(geos, prepared);
    g_autoptr(ThrongShape) passage = GEOSBuffer_r(geos, link, PASSAGE_M / 2, QUARTER_STEPS);
    return GEOSUnion_r(geos, area, passage);
}

/* The time that GEOS takes to buffer rises steeply with the corners within reach, so the stairs of the cells go first.
 */
static ThrongShape *grow(const ThrongShape *shape, double by_m, double tolerance_m) {
    g_autoptr(ThrongShape) plain = GEOSTopologyPreserveSimplify_r(throng_geos(), shape, tolerance_m);
    return GEOSBuffer_r(throng_geos(), plain, by_m, 2 * QUARTER_STEPS);
}

static ThrongShape *close_gaps(const ThrongShape *area, double gap_m, double tolerance_m) {
    g_autoptr(ThrongShape) grown = grow(area, gap_m / 2, tolerance_m);
    return GEOSBuffer_r(throng_geos(), grown, -gap_m / 2, QUARTER_STEPS);
}

static ThrongShape *parts_touching(const ThrongShape *area, const ThrongShape *cells) {
    GPtrArray *parts = g_ptr_array_new();
    for (int i = 0; i < GEOSGetNumGeometries_r(throng_geos(), area); i++) {
        const ThrongShape *part = GEOSGetGeometryN_r(throng_geos(), area, i);
        if (GEOSIntersects_r(throng_geos(), part, cells) == 1)
            g_ptr_array_add(parts, GEOSGeom_clone_r(throng_geos(), part));
    }
    return unite(parts);
}

char *throng_trodden_area(const ThrongGrid *grid, const int *passes, double gap_m) {
    GEOSContextHandle_t geos = throng_geos();
    double margin_m = MAX(MARGIN_M - grid->cell_m / 2, LEAST_MARGIN_M);
    g_autoptr(ThrongShape) cells = unite_cells(grid, passes, 1);
    g_autoptr(ThrongShape) near_busy = unite_cells(grid, passes, (int)ceil(BUSY_PER_M * grid->cell_m));
    throng_shape_replace(&near_busy, grow(near_busy, BUSY_REACH_M, grid->cell_m));
    g_autoptr(ThrongShape) trodden = GEOSBuffer_r(geos, cells, margin_m + MARGIN_M, QUARTER_STEPS);
    throng_shape_replace(&trodden, GEOSBuffer_r(geos, trodden, -MARGIN_M, QUARTER_STEPS));
    g_autoptr(ThrongShape) area = fill_small_holes(trodden, SMALLEST_HOLE_M2);
    throng_shape_replace(&area, close_gaps(area, gap_m, MAX(grid->cell_m / 2, gap_m / 30)));
    throng_shape_replace(&area, fill_small_holes(area, SMALLEST_HOLE_M2));
    throng_shape_replace(&area, GEOSDifference_r(geos, area, near_busy));
    throng_shape_replace(&area, GEOSUnion_r(geos, area, trodden));
    throng_shape_replace(&area, parts_touching(area, cells));
    for (int joined = 0; GEOSGetNumGeometries_r(geos, area) > 1 && joined < MOST_PARTS; joined++)
        throng_shape_replace(&area, join_first_part(area));
    throng_shape_replace(&area, fill_small_holes(area, SMALLEST_PILLAR_M2));
    throng_shape_replace(&area, GEOSTopologyPreserveSimplify_r(geos, area, MIN(grid->cell_m, MARGIN_M) / 3));
    throng_shape_replace(&area, GEOSGeom_setPrecision_r(geos, area, 0.01, 0));
    return throng_shape_wkt(area);
}

void throng_trodden_add(const ThrongGrid *grid, ThrongPoints path, int *passes) {
    g_autoptr(GHashTable) entered = g_hash_table_new(NULL, NULL);
    for (int k = 1; k < path.count; k++) {
        ThrongPoint from = path.points[k - 1], to = path.points[k];
        int steps = 1 + (int)MIN(2 * throng_distance(from, to) / grid->cell_m, 4.0 * (grid->rows + grid->columns));
        for (int i = 0; i <= steps; i++) {
            int cell = throng_grid_cell(grid, throng_between(from, to, (double)i / steps));
            if (cell >= 0 && g_hash_table_add(entered, GINT_TO_POINTER(cell + 1)))
                passes[cell]++;
        }
    }
}
