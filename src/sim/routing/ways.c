#include "sim/routing/ways.h"

#include "core/heap.h"
#include "core/site.h"
#include "sim/routing/crevices.h"

static const double OFF_CORNER_M = 2e-3, LEAST_BEND = 1e-3, GRAZING = 1e-3, AT_CORNER_M = 0.02, WIDEST_ROOM_M = 24,
                    ONE_BEND_M = 0.5;
/* People aim this far into a target, and this far from the ends of its edges. */
static const double INTO_TARGET_M = 0.004, FROM_ENDS_M = 0.15, BESIDE_WALL_M = 0.1, MITRE_LIMIT = 2;

enum {
    BEVEL_EDGES = 2,
    MANY_CORNERS = 200
};

typedef struct {
    int corner;
    float length_m;
} Link;

typedef struct {
    GArray *rings; /* of ThrongPoints */
    GArray *aims;  /* of ThrongWall: where its edges are aimed at */
    ThrongPoint low, high;
    double *lengths_m; /* of the way from each corner */
} Target;

struct ThrongWays {
    const ThrongMesh *mesh;
    ThrongCorner *corners;
    ThrongWaypoints *waypoints; /* the corners */
    GArray **links;             /* of Link, for each corner */
    int corner_count, target_count;
    Target *targets;
    GArray *crevices;
    double clearance_m;
};

static double room_at(const ThrongMesh *mesh, const ThrongCorner *corner) {
    double share = 1;
    ThrongPoint out = corner->outwards;
    for (int side = -1; side <= 1; side++) {
        ThrongPoint ray = throng_direction((ThrongPoint){out.x - side * out.y, out.y + side * out.x});
        share = fmin(share, throng_mesh_free_share(mesh, corner->spot,
                                                   throng_add(corner->spot.at, throng_scale(ray, WIDEST_ROOM_M))));
    }
    return share * WIDEST_ROOM_M / 2;
}

static ThrongPoint long_wall(ThrongPoints ring, int from, int way) {
    ThrongPoint along = {0, 0};
    for (int i = 0; i < MIN(ring.count, BEVEL_EDGES + 1) && throng_length(along) < ONE_BEND_M; i++) {
        int next = (from + way + ring.count) % ring.count;
        along = throng_subtract(ring.points[next], ring.points[from]);
        from = next;
    }
    return throng_direction(along);
}

static void find_corners(ThrongWays *ways) {
    g_autoptr(GArray) rings = throng_shape_rings(ways->mesh->shape);
    g_autoptr(GArray) corners = g_array_new(FALSE, FALSE, sizeof(ThrongCorner));
    for (guint r = 0; r < rings->len; r++) {
        ThrongPoints ring = g_array_index(rings, ThrongPoints, r);
        for (int i = 0; i < ring.count; i++) {
            ThrongPoint at = ring.points[i];
            ThrongPoint back = throng_direction(throng_subtract(ring.points[(i + ring.count - 1) % ring.count], at));
            ThrongPoint on = throng_direction(throng_subtract(ring.points[(i + 1) % ring.count], at));
            if (throng_cross(back, on) < LEAST_BEND * LEAST_BEND)
                continue;
            ThrongPoint out = throng_direction((ThrongPoint){back.y - on.y, on.x - back.x});
            ThrongCorner corner = {{throng_add(at, throng_scale(out, OFF_CORNER_M)), -1}, out, {back, on},
                                   {long_wall(ring, i, -1), long_wall(ring, i, 1)},       0,   (int)corners->len};
            corner.spot.triangle = throng_mesh_locate(ways->mesh, corner.spot.at);
            corner.room_m = room_at(ways->mesh, &corner);
            if (corner.spot.triangle < 0)
                continue;
            g_array_append_val(corners, corner);
            throng_waypoints_add(ways->waypoints, corner.spot);
        }
    }
    ways->corner_count = (int)corners->len;
    ways->corners = g_array_steal(corners, NULL);
    for (int i = 0; i < ways->corner_count; i++)
        for (int k = 0; k < i && ways->corners[i].bend == i; k++)
            if (throng_distance(ways->corners[i].spot.at, ways->corners[k].spot.at) < ONE_BEND_M)
                ways->corners[i].bend = ways->corners[k].bend;
}

/* Whether a line from there passes the corner, and does not point into it. */
static inline bool grazes(const ThrongCorner *corner, ThrongPoint from) {
    ThrongPoint line = throng_subtract(corner->spot.at, from);
    return throng_cross(line, corner->sides[0]) * throng_cross(line, corner->sides[1]) >=
           -GRAZING * throng_dot(line, line) - AT_CORNER_M * AT_CORNER_M;
}

static double cost_m(const ThrongWays *ways, ThrongPoint from, ThrongPoint to) {
    return throng_distance(from, to) + throng_crevices_toll_m(ways->crevices, from, to);
}

static void link_corners(ThrongWays *ways) {
    ways->links = g_new(GArray *, ways->corner_count);
    for (int i = 0; i < ways->corner_count; i++) {
        const ThrongCorner *own = &ways->corners[i];
        ways->links[i] = g_array_new(FALSE, FALSE, sizeof(Link));
        g_auto(ThrongInSight) seen = throng_waypoints_in_sight(ways->waypoints, own->spot);
        for (int k = -1; (k = throng_in_sight_next(&seen, k)) >= 0 && k < i;) {
            const ThrongCorner *other = &ways->corners[k];
            if (!grazes(own, other->spot.at) || !grazes(other, own->spot.at) ||
                throng_mesh_sight(ways->mesh, own->spot, other->spot.at) < 0)
                continue;
            float length_m = (float)cost_m(ways, own->spot.at, other->spot.at);
            g_array_append_vals(ways->links[i], &(Link){k, length_m}, 1);
            g_array_append_vals(ways->links[k], &(Link){i, length_m}, 1);
        }
    }
}

static inline bool can_round(const ThrongCorner *corner, ThrongPoint from) {
    return grazes(corner, from) && throng_distance(from, corner->spot.at) > OFF_CORNER_M;
}

static bool leads_on(const ThrongWays *ways, ThrongSpot from, const ThrongCorner *corner) {
    return can_round(corner, from.at) && throng_mesh_sight(ways->mesh, from, corner->spot.at) >= 0;
}

/* Searches back from the end of the way: `lengths_m` starts with the corners that see it. With a `start`, stops once
 * the best way from there is known, and returns its first corner. */
static int search(const ThrongWays *ways, double *lengths_m, const ThrongSpot *start) {
    g_auto(ThrongHeap) open = {0};
    g_autofree bool *done = g_new0(bool, ways->corner_count);
    for (int i = 0; i < ways->corner_count; i++)
        if (isfinite(lengths_m[i]))
            throng_heap_push(&open, lengths_m[i] + (start ? throng_distance(start->at, ways->corners[i].spot.at) : 0),
                             i);
    int first = -1;
    double least_m = INFINITY;
    for (ThrongHeapItem item; throng_heap_pop(&open, &item) && item.key < least_m;) {
        int own = item.value;
        if (done[own])
            continue;
        done[own] = true;
        bool is_seen = start && leads_on(ways, *start, &ways->corners[own]);
        double whole_m = is_seen ? lengths_m[own] + cost_m(ways, start->at, ways->corners[own].spot.at) : INFINITY;
        first = whole_m < least_m ? own : first;
        least_m = fmin(whole_m, least_m);
        for (guint k = 0; k < ways->links[own]->len; k++) {
            Link link = g_array_index(ways->links[own], Link, k);
            double length_m = lengths_m[own] + link.length_m;
            if (length_m >= lengths_m[link.corner])
                continue;
            lengths_m[link.corner] = length_m;
            double rest_m = start ? throng_distance(start->at, ways->corners[link.corner].spot.at) : 0;
            throng_heap_push(&open, length_m + rest_m, link.corner);
        }
    }
    return first;
}

static ThrongLeg shorter(ThrongLeg one, ThrongLeg other) {
    return other.length_m < one.length_m ? other : one;
}

static ThrongPoint aim_at(const Target *target, guint aim, ThrongPoint from) {
    ThrongWall edge = g_array_index(target->aims, ThrongWall, aim);
    return throng_between(edge.from, edge.to, throng_segment_share(edge.from, edge.to, from));
}

static ThrongLeg straight_to_target(const ThrongWays *ways, ThrongSpot from, const Target *target) {
    ThrongLeg best = {.to = from.at, .length_m = INFINITY};
    for (guint i = 0; i < target->aims->len; i++) {
        ThrongPoint to = aim_at(target, i, from.at);
        double length_m = throng_distance(from.at, to);
        if (length_m < best.length_m && throng_mesh_sight(ways->mesh, from, to) >= 0)
            best = shorter(best, (ThrongLeg){NULL, to, cost_m(ways, from.at, to)});
    }
    return best;
}

static ThrongShape *grown(const ThrongShape *shape, double by_m) {
    return GEOSBufferWithStyle_r(throng_geos(), shape, by_m, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
}

ThrongShape *throng_ways_reachable(const ThrongMesh *mesh, ThrongPoints polygon, double clearance_m) {
    g_autoptr(ThrongShape) whole = throng_shape_polygon(polygon);
    ThrongShape *part = NULL;
    for (int wider = 0; wider < 2 && !(part && throng_shape_area(part) > 0); wider++) {
        if (wider)
            throng_shape_replace(&whole, grown(whole, clearance_m + BESIDE_WALL_M));
        g_autoptr(ThrongShape) shared = GEOSIntersection_r(throng_geos(), whole, mesh->shape);
        throng_shape_replace(&part, shared ? grown(shared, -INTO_TARGET_M) : NULL);
    }
    return part ? part : GEOSGeom_createEmptyPolygon_r(throng_geos());
}

static void add_aims(Target *target, ThrongPoints ring) {
    for (int i = 0; i < ring.count; i++) {
        ThrongPoint from = ring.points[i], to = ring.points[(i + 1) % ring.count];
        double end = fmin(FROM_ENDS_M / throng_distance(from, to), 0.4);
        g_array_append_vals(target->aims, &(ThrongWall){throng_between(from, to, end), throng_between(to, from, end)},
                            1);
    }
}

static Target open_target(const ThrongWays *ways, ThrongPoints polygon, double clearance_m) {
    g_autoptr(ThrongShape) inner = throng_ways_reachable(ways->mesh, polygon, clearance_m);
    g_autoptr(ThrongShape) whole = grown(inner, 1.5 * INTO_TARGET_M);
    g_autoptr(GArray) rings = throng_shape_rings(inner);
    Target target = {throng_shape_rings(whole),
                     g_array_new(FALSE, FALSE, sizeof(ThrongWall)),
                     {INFINITY, INFINITY},
                     {-INFINITY, -INFINITY},
                     g_new(double, ways->corner_count)};
    for (guint r = 0; r < rings->len; r++)
        add_aims(&target, g_array_index(rings, ThrongPoints, r));
    for (guint r = 0; r < target.rings->len; r++)
        for (int i = 0; i < g_array_index(target.rings, ThrongPoints, r).count; i++)
            throng_extent_add(&target.low, &target.high, g_array_index(target.rings, ThrongPoints, r).points[i]);
    for (int i = 0; i < ways->corner_count; i++)
        target.lengths_m[i] = straight_to_target(ways, ways->corners[i].spot, &target).length_m;
    search(ways, target.lengths_m, NULL);
    return target;
}

ThrongWays *throng_ways_new(const ThrongShape *floor, const ThrongMesh *mesh, double clearance_m) {
    ThrongWays *ways = g_new(ThrongWays, 1);
    *ways = (ThrongWays){.mesh = mesh, .waypoints = throng_waypoints_new(mesh), .clearance_m = clearance_m};
    find_corners(ways);
    ways->crevices = throng_crevices_find(floor, mesh, ways->corners, ways->corner_count);
    link_corners(ways);
    return ways;
}

void throng_ways_add_target(ThrongWays *ways, ThrongPoints polygon) {
    ways->targets = g_renew(Target, ways->targets, ways->target_count + 1);
    ways->targets[ways->target_count++] = open_target(ways, polygon, ways->clearance_m);
}

void throng_ways_free(ThrongWays *ways) {
    if (!ways)
        return;
    for (int i = 0; i < ways->target_count; i++) {
        g_array_unref(ways->targets[i].rings);
        g_array_unref(ways->targets[i].aims);
        g_free(ways->targets[i].lengths_m);
    }
    for (int i = 0; i < ways->corner_count; i++)
        g_array_unref(ways->links[i]);
    g_array_unref(ways->crevices);
    throng_waypoints_free(ways->waypoints);
    g_free(ways->targets);
    g_free((void *)ways->links);
    g_free(ways->corners);
    g_free(ways);
}

int throng_ways_bends(const ThrongWays *ways) {
    return ways->corner_count;
}

int throng_ways_corner_index(const ThrongWays *ways, const ThrongCorner *corner) {
    return (int)(corner - ways->corners);
}

double throng_ways_nearest_m(const ThrongWays *ways, ThrongPoint from, int target) {
    const Target *own = &ways->targets[target];
    return fmax(fmax(own->low.x - from.x, from.x - own->high.x), fmax(own->low.y - from.y, from.y - own->high.y));
}

bool throng_ways_has_target(const ThrongWays *ways, int target) {
    return ways->targets[target].aims->len > 0;
}

static bool crosses(ThrongPoints ring, ThrongPoint from, ThrongPoint to) {
    for (int i = 0; i < ring.count; i++)
        if (throng_wall_crossed((ThrongWall){ring.points[i], ring.points[(i + 1) % ring.count]}, from, to))
            return true;
    return false;
}

bool throng_ways_reaches(const ThrongWays *ways, int target, ThrongPoint from, ThrongPoint to) {
    const Target *own = &ways->targets[target];
    if (MAX(from.x, to.x) < own->low.x || MIN(from.x, to.x) > own->high.x || MAX(from.y, to.y) < own->low.y ||
        MIN(from.y, to.y) > own->high.y)
        return false;
    bool inside = false;
    for (guint r = 0; r < own->rings->len; r++) {
        ThrongPoints ring = g_array_index(own->rings, ThrongPoints, r);
        if (crosses(ring, from, to))
            return true;
        inside ^= throng_polygon_contains(ring, to);
    }
    return inside;
}

static inline bool may_shorten(const ThrongWays *ways, ThrongSpot from, const Target *target, int corner,
                               ThrongLeg best) {
    return target->lengths_m[corner] + throng_distance(from.at, ways->corners[corner].spot.at) < best.length_m;
}

static ThrongLeg by_corner(const ThrongWays *ways, ThrongSpot from, const Target *target, int index) {
    const ThrongCorner *corner = &ways->corners[index];
    return (ThrongLeg){corner, corner->spot.at, target->lengths_m[index] + cost_m(ways, from.at, corner->spot.at)};
}

static ThrongLeg try_corner(const ThrongWays *ways, ThrongSpot from, const Target *target, int corner, ThrongLeg best) {
    bool is_open = may_shorten(ways, from, target, corner, best) && leads_on(ways, from, &ways->corners[corner]);
    return is_open ? shorter(best, by_corner(ways, from, target, corner)) : best;
}

ThrongLeg throng_ways_to_another(const ThrongWays *ways, ThrongSpot from, int target, ThrongInSight *seen) {
    const Target *own = &ways->targets[target];
    ThrongLeg straight = straight_to_target(ways, from, own);
    if (!seen->bits)
        *seen = throng_waypoints_in_sight(ways->waypoints, from);
    for (;;) {
        ThrongLeg best = straight;
        for (int i = -1; (i = throng_in_sight_next(seen, i)) >= 0;)
            if (may_shorten(ways, from, own, i, best) && can_round(&ways->corners[i], from.at))
                best = shorter(best, by_corner(ways, from, own, i));
        if (!best.corner || throng_mesh_sight(ways->mesh, from, best.to) >= 0)
            return best;
        throng_in_sight_remove(seen, throng_ways_corner_index(ways, best.corner));
    }
}

ThrongLeg throng_ways_to_target(const ThrongWays *ways, ThrongSpot from, int target) {
    g_auto(ThrongInSight) seen = {0};
    return throng_ways_to_another(ways, from, target, &seen);
}

/* Whether the way is as short as it would be without walls. */
static bool is_beeline(const Target *target, ThrongPoint from, ThrongLeg leg) {
    for (guint i = 0; i < target->aims->len; i++)
        if (throng_distance(from, aim_at(target, i, from)) < leg.length_m)
            return false;
    return true;
}

ThrongLeg throng_ways_onwards(const ThrongWays *ways, ThrongSpot from, int target, const ThrongCorner *last) {
    if (ways->corner_count < MANY_CORNERS)
        return throng_ways_to_target(ways, from, target);
    const Target *own = &ways->targets[target];
    ThrongLeg best = straight_to_target(ways, from, own);
    if (!last)
        return is_beeline(own, from.at, best) ? best : throng_ways_to_target(ways, from, target);
    int index = (int)(last - ways->corners);
    best = try_corner(ways, from, own, index, best);
    for (guint k = 0; k < ways->links[index]->len; k++) {
        Link link = g_array_index(ways->links[index], Link, k);
        if (own->lengths_m[link.corner] + link.length_m < own->lengths_m[index] + ONE_BEND_M)
            best = try_corner(ways, from, own, link.corner, best);
    }
    return isfinite(best.length_m) ? best : throng_ways_to_target(ways, from, target);
}

ThrongLeg throng_ways_to_spot(const ThrongWays *ways, ThrongSpot from, ThrongSpot to) {
    const ThrongMesh *mesh = ways->mesh;
    ThrongLeg none = {.to = from.at, .length_m = INFINITY};
    if (from.triangle < 0 || to.triangle < 0 ||
        mesh->triangles[from.triangle].room != mesh->triangles[to.triangle].room)
        return none;
    ThrongLeg straight =
        throng_mesh_sight(mesh, from, to.at) < 0 ? none : (ThrongLeg){NULL, to.at, cost_m(ways, from.at, to.at)};
    if (straight.length_m == throng_distance(from.at, to.at))
        return straight;
    g_autofree double *lengths_m = g_new(double, ways->corner_count);
    for (int i = 0; i < ways->corner_count; i++)
        lengths_m[i] = INFINITY;
    g_auto(ThrongInSight) seen = throng_waypoints_in_sight(ways->waypoints, to);
    for (int i = -1; (i = throng_in_sight_next(&seen, i)) >= 0;)
        if (leads_on(ways, to, &ways->corners[i]))
            lengths_m[i] = cost_m(ways, to.at, ways->corners[i].spot.at);
    int first = search(ways, lengths_m, &from);
    if (first < 0)
        return straight;
    const ThrongCorner *corner = &ways->corners[first];
    return shorter(straight,
                   (ThrongLeg){corner, corner->spot.at, lengths_m[first] + cost_m(ways, from.at, corner->spot.at)});
}
