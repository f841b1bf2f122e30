#include "sim/routing/guidance.h"

static const double SHORTEST_SEGMENT_M = 0.05;
/* An offset from one's lane is made good over this distance, at no steeper a slope than this. */
static const double RETURN_M = 3, STEEPEST = 1.5;
/* The tangent is taken this far ahead, since it is kept for a stride or two. */
static const double ANTICIPATION_M = 0.4;
/* An open flow gives way to the exit this far before its end. */
static const double LAST_M = 2;

ThrongGuidance throng_guidance_new(const ThrongGuide *guide) {
    int most = guide->path.count + 1;
    ThrongGuidance course = {guide,
                             {g_new(ThrongPoint, most), 0},
                             g_new(ThrongPoint, most),
                             g_new0(double, most),
                             0,
                             throng_polygon_area(guide->path) > 0 ? 1 : -1};
    ThrongPoint *points = course.path.points;
    int count = 0;
    for (int i = 0; guide->path.count && i < guide->path.count + guide->closed; i++) {
        ThrongPoint next = guide->path.points[i % guide->path.count];
        double step_m = count ? throng_distance(points[count - 1], next) : 0;
        if (count && step_m < SHORTEST_SEGMENT_M)
            continue;
        points[count] = next;
        course.along_m[count++] = course.length_m += step_m;
    }
    course.path.count = count;
    for (int i = 0; i < count && count > 1; i++) {
        ThrongPoint before = points[i > 0 ? i - 1 : guide->closed ? count - 2 : 0];
        ThrongPoint after = points[i < count - 1 ? i + 1 : guide->closed ? 1 : i];
        course.tangents[i] = throng_direction(throng_add(throng_direction(throng_subtract(points[i], before)),
                                                         throng_direction(throng_subtract(after, points[i]))));
    }
    return course;
}

void throng_guidance_clear(ThrongGuidance *course) {
    throng_points_clear(&course->path);
    g_free(course->tangents);
    g_free(course->along_m);
}

static double off_segment(const ThrongGuidance *course, int segment, ThrongPoint at) {
    return throng_segment_distance(course->path.points[segment], course->path.points[segment + 1], at);
}

static int neighbour(const ThrongGuidance *course, int segment, int way) {
    int segments = course->path.count - 1;
    return course->guide->closed ? (segment + way + segments) % segments : CLAMP(segment + way, 0, segments - 1);
}

/* Moves the bearing to the nearest point of the course that is next to where it was. */
static void relocate(const ThrongGuidance *course, ThrongBearing *bearing, ThrongPoint at) {
    double least_m = off_segment(course, bearing->segment, at);
    for (int way = 1; way >= -1; way -= 2) {
        for (;;) {
            int next = neighbour(course, bearing->segment, way);
            double off_m = off_segment(course, next, at);
            if (off_m >= least_m)
                break;
            least_m = off_m;
            bearing->segment = next;
        }
    }
    ThrongPoint from = course->path.points[bearing->segment], to = course->path.points[bearing->segment + 1];
    bearing->along_m =
        (float)(course->along_m[bearing->segment] + throng_segment_share(from, to, at) * throng_distance(from, to));
    bearing->offset_m = (float)throng_cross(throng_direction(throng_subtract(to, from)), throng_subtract(at, from));
}

/* One of the course's `values`, interpolated. */
static ThrongPoint value_ahead(const ThrongGuidance *course, const ThrongBearing *bearing, const ThrongPoint *values,
                               double ahead_m) {
    int segment = bearing->segment;
    double left_m = bearing->along_m - course->along_m[segment] + ahead_m;
    for (;;) {
        double length_m = course->along_m[segment + 1] - course->along_m[segment];
        if (left_m <= length_m || neighbour(course, segment, 1) == segment)
            return throng_between(values[segment], values[segment + 1], fmin(left_m / length_m, 1));
        left_m -= length_m;
        segment = neighbour(course, segment, 1);
    }
}

ThrongBearing throng_guidance_join(const ThrongGuidance *course, ThrongPoint at, double laps, ThrongRandom *random) {
    ThrongBearing bearing = {0};
    for (int i = 1; i < course->path.count - 1; i++)
        if (off_segment(course, i, at) < off_segment(course, bearing.segment, at))
            bearing.segment = i;
    relocate(course, &bearing, at);
    const ThrongGuide *guide = course->guide;
    double half_m = guide->width_m / 2, lane_m = bearing.offset_m;
    if (fabs(lane_m) > guide->width_m)
        lane_m = throng_random_between(random, -half_m, half_m);
    bearing.lane_m = (float)lane_m;
    double inwards_m = fmax(half_m - course->inner_side * lane_m, 0);
    bearing.deepest_m = (float)(course->inner_side * inwards_m * guide->spiral * throng_random_unit(random));
    bearing.goal_m = (float)(!guide->closed ? course->length_m - LAST_M - bearing.along_m
                             : laps > 0     ? laps * course->length_m
                                            : INFINITY);
    return bearing;
}

ThrongPoint throng_guidance_follow(const ThrongGuidance *course, ThrongBearing *bearing, ThrongPoint at) {
    double before_m = bearing->along_m;
    relocate(course, bearing, at);
    double moved_m = bearing->along_m - before_m;
    bearing->gone_m += (float)(course->guide->closed ? remainder(moved_m, course->length_m) : moved_m);
    double lane_m = bearing->lane_m;
    if (bearing->deepest_m != 0 && bearing->goal_m > 0)
        lane_m += bearing->deepest_m * sin(M_PI * bearing->gone_m / bearing->goal_m);
    double slope = bearing->gone_m < bearing->free_until_m
                       ? 0
                       : CLAMP((lane_m - bearing->offset_m) / RETURN_M, -STEEPEST, STEEPEST);
    ThrongPoint along = throng_direction(value_ahead(course, bearing, course->tangents, ANTICIPATION_M));
    return throng_direction((ThrongPoint){along.x - slope * along.y, along.y + slope * along.x});
}

ThrongPoint throng_guidance_ahead(const ThrongGuidance *course, const ThrongBearing *bearing, double ahead_m,
                                  double offset_m) {
    ThrongPoint along = throng_direction(value_ahead(course, bearing, course->tangents, ahead_m));
    return throng_add(value_ahead(course, bearing, course->path.points, ahead_m),
                      throng_scale((ThrongPoint){-along.y, along.x}, offset_m));
}
