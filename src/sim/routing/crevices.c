#include "sim/routing/crevices.h"

/* Just under the narrowest door that crowds are known to use. */
static const double NARROW_M = 0.48, TOLL_M = 30, OVERLAP_M = 0.01;
/* A gap is narrowest where the line across it leans towards neither side of the corner by more than this cosine. */
static const double SQUARE = 0.05;
/* A bevel keeps at least this share of the clearance. */
static const double BEVELLED = 0.65;

/* The nearest point of a wall that the corner looks out on; the corner itself if there is none close by. */
static ThrongPoint find_opposite(const ThrongMesh *mesh, const ThrongCorner *corner) {
    ThrongPoint at = corner->spot.at, best = at;
    double least_m = NARROW_M;
    const int *near = NULL;
    for (int i = throng_mesh_walls_near(mesh, throng_mesh_cell(mesh, at), &near); i-- > 0;) {
        ThrongWall wall = g_array_index(mesh->walls, ThrongWall, near[i]);
        ThrongPoint point = throng_between(wall.from, wall.to, throng_segment_share(wall.from, wall.to, at));
        ThrongPoint to = throng_subtract(point, at);
        double slant_m = fmax(throng_dot(to, corner->sides[0]), throng_dot(to, corner->sides[1]));
        if (throng_dot(to, corner->outwards) > 0 && slant_m < SQUARE * throng_length(to) &&
            throng_length(to) < least_m) {
            least_m = throng_length(to);
            best = point;
        }
    }
    return best;
}

static double distance_from(const ThrongShape *walls, ThrongPoint at) {
    g_autoptr(ThrongShape) point = GEOSGeom_createPointFromXY_r(throng_geos(), at.x, at.y);
    double distance_m = INFINITY;
    GEOSDistance_r(throng_geos(), walls, point, &distance_m);
    return distance_m;
}

/* A line that only runs along a wall, from one corner to the next, gets no further from it in its middle. */
static bool is_crevice(const ThrongShape *walls, ThrongPoint from, ThrongPoint to) {
    double half_m = distance_from(walls, throng_between(from, to, 0.5));
    return 2 * half_m < NARROW_M && half_m > throng_distance(from, to) / 2 + BEVELLED * distance_from(walls, from);
}

GArray *throng_crevices_find(const ThrongShape *floor, const ThrongMesh *mesh, const ThrongCorner *corners, int count) {
    GArray *crevices = g_array_new(FALSE, FALSE, sizeof(ThrongWall));
    g_autoptr(ThrongShape) walls = GEOSBoundary_r(throng_geos(), floor);
    for (int i = 0; walls && i < count; i++) {
        ThrongPoint from = corners[i].spot.at, to = find_opposite(mesh, &corners[i]);
        if (!(throng_distance(from, to) > 0) || !is_crevice(walls, from, to))
            continue;
        /* It starts inside the corner, so that a way that bends there crosses it on one side or the other. */
        ThrongWall crevice = {throng_subtract(from, throng_scale(corners[i].outwards, OVERLAP_M)),
                              throng_add(to, throng_scale(throng_direction(throng_subtract(to, from)), OVERLAP_M))};
        g_array_append_val(crevices, crevice);
    }
    return crevices;
}

double throng_crevices_toll_m(const GArray *crevices, ThrongPoint from, ThrongPoint to) {
    int crossed = 0;
    for (guint i = 0; i < crevices->len; i++)
        crossed += throng_wall_crossed(g_array_index(crevices, ThrongWall, i), from, to);
    return TOLL_M * crossed;
}
