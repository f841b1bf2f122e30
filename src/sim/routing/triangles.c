#include "sim/routing/triangles.h"

#include "core/random.h"

/* GEOS 3.11 can fail, or leave overlaps, where corners and holes line up, as they do in most buildings. So the shape is
 * turned and its corners shaken, the result is checked, and another turn is tried if need be. */
enum {
    ATTEMPTS = 16
};
static const double TURN = 0.61, SHAKE_M = 1e-5, AREA_TOLERANCE = 1e-7;

typedef struct {
    ThrongPoint centre, turn;
    uint64_t seed;
} Disguise;

static int disguise_corner(double *x, double *y, void *user) {
    const Disguise *disguise = user;
    ThrongPoint at = throng_subtract((ThrongPoint){*x, *y}, disguise->centre);
    ThrongRandom random =
        throng_random_new(disguise->seed + (uint64_t)llround(at.x * 1e6), (uint64_t)llround(at.y * 1e6));
    *x = throng_dot(disguise->turn, at) + throng_random_between(&random, -SHAKE_M, SHAKE_M);
    *y = throng_cross(disguise->turn, at) + throng_random_between(&random, -SHAKE_M, SHAKE_M);
    return 1;
}

static ThrongPoint restore_corner(const Disguise *disguise, ThrongPoint at) {
    ThrongPoint back = {disguise->turn.x, -disguise->turn.y};
    return throng_add(disguise->centre, (ThrongPoint){throng_dot(back, at), throng_cross(back, at)});
}

double throng_triangle_area(const ThrongTriangle *triangle) {
    return throng_polygon_area((ThrongPoints){(ThrongPoint *)triangle->corners, 3});
}

static guint hash_edge(const void *edge) {
    const ThrongWall *wall = edge;
    double mixed = wall->from.x + M_PI * wall->from.y + M_E * wall->to.x + M_SQRT2 * wall->to.y;
    return g_double_hash(&mixed);
}

static gboolean same_edge(const void *first, const void *second) {
    const ThrongWall *a = first, *b = second;
    return a->from.x == b->from.x && a->from.y == b->from.y && a->to.x == b->to.x && a->to.y == b->to.y;
}

/* Returns the length of the edges that have no triangle beyond them. */
static double join(ThrongTriangle *triangles, int count) {
    g_autofree ThrongWall *edges = g_new(ThrongWall, 3 * (size_t)count);
    g_autoptr(GHashTable) known = g_hash_table_new(hash_edge, same_edge);
    for (int i = 0; i < 3 * count; i++) {
        edges[i] = (ThrongWall){triangles[i / 3].corners[i % 3], triangles[i / 3].corners[(i + 1) % 3]};
        g_hash_table_add(known, &edges[i]);
    }
    double length_m = 0;
    for (int i = 0; i < 3 * count; i++) {
        const ThrongWall *twin = g_hash_table_lookup(known, &(ThrongWall){edges[i].to, edges[i].from});
        triangles[i / 3].across[i % 3] = twin ? (int)(twin - edges) / 3 : -1;
        length_m += twin ? 0 : throng_distance(edges[i].from, edges[i].to);
    }
    return length_m;
}

static GArray *attempt(const ThrongShape *shape, Disguise disguise) {
    g_autoptr(ThrongShape) turned = GEOSGeom_transformXY_r(throng_geos(), shape, disguise_corner, &disguise);
    g_autoptr(ThrongShape) pieces = turned ? GEOSConstrainedDelaunayTriangulation_r(throng_geos(), turned) : NULL;
    if (!pieces)
        return NULL;
    g_autoptr(GArray) rings = throng_shape_rings(pieces);
    g_autoptr(GArray) triangles = g_array_sized_new(FALSE, FALSE, sizeof(ThrongTriangle), rings->len);
    double area = 0, outline_m = 0;
    for (guint i = 0; i < rings->len; i++) {
        ThrongPoints ring = g_array_index(rings, ThrongPoints, i);
        ThrongTriangle triangle = {.room = -1};
        for (int k = 0; k < 3; k++)
            triangle.corners[k] = restore_corner(&disguise, ring.points[k]);
        area += throng_polygon_area(ring);
        g_array_append_val(triangles, triangle);
    }
    GEOSLength_r(throng_geos(), turned, &outline_m);
    bool covers = fabs(area - throng_shape_area(turned)) <= AREA_TOLERANCE * area;
    bool holds = fabs(join((ThrongTriangle *)triangles->data, (int)triangles->len) - outline_m) < 100 * SHAKE_M;
    return covers && holds ? g_steal_pointer(&triangles) : NULL;
}

GArray *throng_triangulate(const ThrongShape *shape) {
    if (!(throng_shape_area(shape) > 0))
        return g_array_new(FALSE, FALSE, sizeof(ThrongTriangle));
    ThrongPoint centre = {0, 0};
    GEOSGeom_getXMin_r(throng_geos(), shape, &centre.x);
    GEOSGeom_getYMin_r(throng_geos(), shape, &centre.y);
    GArray *triangles = NULL;
    for (int i = 1; i <= ATTEMPTS && !triangles; i++)
        triangles = attempt(shape, (Disguise){centre, {cos(TURN * i), sin(TURN * i)}, i});
    return triangles;
}
