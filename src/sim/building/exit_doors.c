#include "sim/building/exit_doors.h"

#include "sim/routing/ways.h"

/* An opening is an exit's door if its middle is this near to the exit, and the exit spans that middle and this share of
 * its width. */
static const double NEAR_M = 0.5, LEAST_SPAN = 0.4;
/* An exit that is this much wider than its door, or this deep, is an area outside it, and is not moved. */
static const double MOST_OVERHANG_M = 1.5, DEEPEST_M = 2.5;
/* A moved exit begins this far beyond its door, and is this deep. With less room than the last, people would leave
 * while they are still between the jambs. */
static const double BEYOND_M = 0.8, DEPTH_M = 0.6, SHALLOWEST_M = 0.35, LEAST_BEYOND_M = 0.5;
static const double PROBE_M = 0.25, ACROSS_M = 0.04;

enum {
    VOTERS_A_LIST = 24
};

typedef struct {
    const ThrongScenario *scenario;
    const ThrongSimSettings *settings;
    const ThrongShape *walkable;
    ThrongMesh *mesh; /* made, with the ways, for the first exit that has a door */
    ThrongWays *ways;
} DoorSearch;

/* The least and the most of the polygon's corners along an axis, as x and y. */
static ThrongPoint span_along(ThrongPoints polygon, ThrongPoint origin, ThrongPoint axis) {
    ThrongPoint span = {INFINITY, -INFINITY};
    for (int i = 0; i < polygon.count; i++) {
        double along_m = throng_dot(throng_subtract(polygon.points[i], origin), axis);
        span = (ThrongPoint){fmin(span.x, along_m), fmax(span.y, along_m)};
    }
    return span;
}

static bool is_near(ThrongPoints polygon, ThrongPoint at) {
    for (int i = 0; i < polygon.count; i++)
        if (throng_segment_distance(polygon.points[i], polygon.points[(i + 1) % polygon.count], at) <= NEAR_M)
            return true;
    return throng_polygon_contains(polygon, at);
}

/* An opening may also run along a wall, from a jamb to the end of its passage. */
static bool has_floor_on_both_sides(const ThrongShape *walkable, const ThrongWall *opening) {
    ThrongPoint middle = throng_between(opening->from, opening->to, 0.5);
    ThrongPoint along = throng_direction(throng_subtract(opening->to, opening->from));
    ThrongPoint half = throng_scale((ThrongPoint){-along.y, along.x}, ACROSS_M);
    ThrongPoint ends[] = {throng_subtract(middle, half), throng_add(middle, half)};
    g_autoptr(ThrongShape) step = throng_shape_path((ThrongPoints){ends, 2});
    return GEOSCovers_r(throng_geos(), walkable, step) == 1;
}

/* The openings are in order of width, so this is the narrowest. */
static const ThrongWall *find_door(const ThrongShape *walkable, const GArray *openings, ThrongPoints exit) {
    for (guint i = 0; i < openings->len; i++) {
        const ThrongWall *opening = &g_array_index(openings, ThrongWall, i);
        ThrongPoint across = throng_subtract(opening->to, opening->from);
        if (!is_near(exit, throng_between(opening->from, opening->to, 0.5)))
            continue;
        ThrongPoint span = span_along(exit, opening->from, throng_direction(across));
        double width_m = throng_length(across);
        if (span.x < width_m / 2 && span.y > width_m / 2 &&
            fmin(span.y, width_m) - fmax(span.x, 0) >= LEAST_SPAN * width_m &&
            has_floor_on_both_sides(walkable, opening))
            return opening;
    }
    return NULL;
}

static ThrongPoint middle_of(ThrongPoints polygon) {
    ThrongPoint middle = {0, 0};
    for (int i = 0; i < polygon.count; i++)
        middle = throng_between(middle, polygon.points[i], 1.0 / (i + 1));
    return middle;
}

/* 1 if someone who starts there comes to the door in its `forwards` direction, -1 if against it, 0 if not at all. */
static int vote(const DoorSearch *search, const ThrongTarget *door, ThrongPoint at) {
    ThrongSpot start = throng_mesh_nearest(search->mesh, at, NULL);
    double ways_m[2];
    for (int side = 0; side < 2; side++) {
        ThrongPoint probe = throng_target_point(door, side ? PROBE_M : -PROBE_M);
        ways_m[side] =
            throng_ways_to_spot(search->ways, start, throng_mesh_nearest(search->mesh, probe, NULL)).length_m;
    }
    return (ways_m[0] < ways_m[1]) - (ways_m[0] > ways_m[1]);
}

/* Positive if most people come to the door in its `forwards` direction. A long list is sampled. */
static double count_votes(const DoorSearch *search, const ThrongTarget *door) {
    const ThrongScenario *scenario = search->scenario;
    const ThrongLevels *levels = scenario->site.levels;
    double votes = 0;
    for (guint i = 0, stride = 1 + scenario->crowds->len / VOTERS_A_LIST; i < scenario->crowds->len; i += stride) {
        const ThrongCrowd *crowd = &g_array_index(scenario->crowds, ThrongCrowd, i);
        votes += (double)stride * crowd->count * vote(search, door, middle_of(crowd->polygon));
    }
    for (guint i = 0, stride = 1 + scenario->sources->len / VOTERS_A_LIST; i < scenario->sources->len; i += stride) {
        const ThrongSource *source = &g_array_index(scenario->sources, ThrongSource, i);
        votes += (double)stride * throng_source_people(source) * vote(search, door, middle_of(source->polygon));
    }
    for (guint i = 0, stride = 1 + scenario->people->len / VOTERS_A_LIST; i < scenario->people->len; i += stride) {
        const ThrongPerson *person = &g_array_index(scenario->people, ThrongPerson, i);
        if (person->exit == THRONG_NONE || person->exit == door->index)
            votes += (double)stride * vote(search, door, person->at);
    }
    for (int i = 0; levels && i < 2 * (int)levels->stairs->len; i++) {
        const ThrongStairEnd *end = &throng_stair_of(levels, i / 2)->ends[i % 2];
        ThrongPoint foot =
            throng_add(throng_between(end->from, end->to, 0.5), throng_piece_of(levels, end->level)->offset);
        if (throng_levels_piece_at(levels, door->from) == end->level)
            votes += vote(search, door, foot);
    }
    return votes;
}

static void set_line(ThrongTarget *target, ThrongPoint from, ThrongPoint to) {
    ThrongPoint along = throng_direction(throng_subtract(to, from));
    target->from = from;
    target->to = to;
    target->forwards = (ThrongPoint){along.y, -along.x};
}

static void meter(const DoorSearch *search, ThrongTarget *target, double width_m) {
    target->is_metered = true;
    target->per_s = search->settings->leaving.door_flow_per_m_s * width_m;
}

static void move_beyond(DoorSearch *search, ThrongTarget *target) {
    ThrongWaySettings settings = search->settings->ways;
    if (!search->mesh && (search->mesh = throng_mesh_new(search->walkable, settings.clearance_m, settings.bevels)))
        search->ways = throng_ways_new(search->walkable, search->mesh, settings.clearance_m);
    ThrongPoint middle = throng_target_point(target, 0);
    ThrongSpot spot = {middle, search->mesh ? throng_mesh_locate(search->mesh, middle) : -1};
    if (spot.triangle < 0)
        return;
    if (count_votes(search, target) < 0)
        set_line(target, target->to, target->from);
    double reach_m = BEYOND_M + DEPTH_M;
    double room_m = settings.clearance_m +
                    reach_m * throng_mesh_free_share(search->mesh, spot, throng_target_point(target, reach_m));
    double beyond_m = fmin(BEYOND_M, room_m - SHALLOWEST_M);
    if (beyond_m < LEAST_BEYOND_M)
        meter(search, target, throng_distance(target->from, target->to));
    if (span_along(target->polygon, middle, target->forwards).x >= beyond_m)
        return;
    throng_points_clear(&target->polygon);
    target->polygon = throng_target_strip(target, beyond_m, fmin(beyond_m + DEPTH_M, room_m));
}

/* The part of the outline of the exit, grown by that much, that lies on open floor. */
static ThrongShape *open_rim(const DoorSearch *search, ThrongPoints exit, double grown_m) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) rim = throng_shape_polygon(exit);
    throng_shape_replace(&rim, GEOSBufferWithStyle_r(geos, rim, grown_m, 1, GEOSBUF_CAP_FLAT, GEOSBUF_JOIN_MITRE, 2));
    throng_shape_replace(&rim, rim ? GEOSBoundary_r(geos, rim) : NULL);
    throng_shape_replace(&rim, rim ? GEOSIntersection_r(geos, rim, search->walkable) : NULL);
    return rim ? GEOSLineMerge_r(geos, rim) : NULL;
}

static double length_of(const ThrongShape *lines) {
    double length_m = 0;
    return lines && GEOSLength_r(throng_geos(), lines, &length_m) ? length_m : 0;
}

/* An exit that stands out from a wall can be entered from three sides, where its door has one. */
static void meter_at_wall(const DoorSearch *search, ThrongTarget *target) {
    GEOSContextHandle_t geos = throng_geos();
    g_autoptr(ThrongShape) rim = open_rim(search, target->polygon, PROBE_M);
    if (!rim || GEOSGeomTypeId_r(geos, rim) != GEOS_LINESTRING || GEOSisClosed_r(geos, rim) || GEOSisEmpty_r(geos, rim))
        return;
    int count = GEOSGeomGetNumPoints_r(geos, rim);
    ThrongPoint ends[2], bulge;
    const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(geos, rim);
    GEOSCoordSeq_getXY_r(geos, points, 0, &ends[0].x, &ends[0].y);
    GEOSCoordSeq_getXY_r(geos, points, count - 1, &ends[1].x, &ends[1].y);
    GEOSCoordSeq_getXY_r(geos, points, count / 2, &bulge.x, &bulge.y);
    double chord_m = throng_distance(ends[0], ends[1]), margin = PROBE_M / chord_m;
    if (length_of(rim) < chord_m + PROBE_M || chord_m < 3 * PROBE_M)
        return;
    set_line(target, throng_between(ends[0], ends[1], margin), throng_between(ends[1], ends[0], margin));
    if (throng_target_beyond_m(target, bulge) > 0)
        set_line(target, target->to, target->from);
    meter(search, target, throng_distance(target->from, target->to));
}

static void fit_to_door(DoorSearch *search, ThrongTarget *target, const ThrongWall *door) {
    set_line(target, door->from, door->to);
    double width_m = throng_distance(door->from, door->to);
    ThrongPoint across =
        span_along(target->polygon, door->from, throng_direction(throng_subtract(door->to, door->from)));
    ThrongPoint along = span_along(target->polygon, door->from, target->forwards);
    if (across.y - across.x <= width_m + MOST_OVERHANG_M && along.y - along.x <= DEEPEST_M) {
        move_beyond(search, target);
        return;
    }
    g_autoptr(ThrongShape) rim = open_rim(search, target->polygon, 0.01);
    target->forwards = (ThrongPoint){0, 0};
    meter(search, target, fmax(length_of(rim), width_m));
}

void throng_exit_doors_add(GArray *targets, const ThrongScenario *scenario, const ThrongSimSettings *settings,
                           const ThrongShape *walkable, const GArray *openings) {
    DoorSearch search = {scenario, settings, walkable, NULL, NULL};
    for (int i = 0; i < (int)scenario->exits->len; i++) {
        ThrongPoints drawn = g_array_index(scenario->exits, ThrongZone, i).polygon;
        ThrongTarget target = {.index = i, .polygon = throng_points_copy(drawn.points, drawn.count), .slowness = 1};
        for (int k = 0; k < drawn.count; k++)
            target.per_s =
                fmax(target.per_s, settings->leaving.door_flow_per_m_s *
                                       throng_distance(drawn.points[k], drawn.points[(k + 1) % drawn.count]));
        const ThrongWall *door = find_door(walkable, openings, drawn);
        if (door)
            fit_to_door(&search, &target, door);
        else
            meter_at_wall(&search, &target);
        g_array_append_val(targets, target);
    }
    throng_ways_free(search.ways);
    throng_mesh_free(search.mesh);
}
