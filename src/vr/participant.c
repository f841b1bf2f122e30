#include "vr/participant.h"

#include "core/error.h"
#include "vr/start.h"

static const double FURTHEST_OFF_FLOOR_M = 0.5, SMOOTHING_S = 0.1, FASTEST_M_S = 10, SLIVER_M = 0.01;
/* Someone who has not been heard of for longer is taken to have stopped. */
static const double LONGEST_GUESS_S = 0.6;

bool throng_place_is_unwalled(const ThrongScenario *scenario) {
    return !g_strcmp0(scenario->origin.walkable, "derived") && !scenario->doors->len &&
           !(scenario->staging.height_m > 0);
}

ThrongShape *throng_place_ground(const ThrongScenario *scenario) {
    ThrongShape *ground = throng_shape_read(scenario->site.walkable_wkt);
    if (throng_place_is_unwalled(scenario))
        throng_shape_replace(&ground, GEOSConvexHull_r(throng_geos(), ground));
    return ground;
}

/* The crowd's floor as it is now, and in an unwalled place the ground between its paths too. */
static ThrongShape *open_floor(const ThrongWorld *world) {
    if (!throng_place_is_unwalled(world->scenario))
        return GEOSGeom_clone_r(throng_geos(), world->floors[0].shape);
    g_autoptr(ThrongShape) trodden = throng_shape_read(world->scenario->site.walkable_wkt);
    g_autoptr(ThrongShape) ground = throng_place_ground(world->scenario);
    g_autoptr(ThrongShape) blocked = GEOSDifference_r(throng_geos(), trodden, world->floors[0].shape);
    /* Rounding leaves slivers between the two floors, which are no obstacles. */
    throng_shape_replace(&blocked, GEOSBuffer_r(throng_geos(), blocked, -SLIVER_M, 1));
    return GEOSDifference_r(throng_geos(), ground, blocked);
}

static ThrongMesh *lay_floor(const ThrongWorld *world, ThrongError *error) {
    g_autoptr(ThrongShape) floor = open_floor(world);
    ThrongMesh *mesh = throng_mesh_new(floor, world->settings.ways.clearance_m, false);
    if (mesh && mesh->triangle_count)
        return mesh;
    throng_mesh_free(mesh);
    throng_fail(error, "at %.1f s there is no floor left for the participant; make the obstacles smaller",
                world->time_s);
    return NULL;
}

bool throng_visitor_start(ThrongVisitor *visitor, const ThrongWorld *world, double *heading_deg, ThrongError *error) {
    *visitor = (ThrongVisitor){.mesh = lay_floor(world, error)};
    if (!visitor->mesh)
        return false;
    ThrongStance start = world->scenario->staging.start;
    ThrongPoint towards;
    visitor->spot = throng_start_choose(visitor->mesh, world, &towards);
    if (start.given) {
        visitor->spot = throng_mesh_nearest(visitor->mesh, start.at, NULL);
        if (throng_distance(visitor->spot.at, start.at) > FURTHEST_OFF_FLOOR_M)
            return throng_fail(error, "the participant's start, (%g, %g), is off the floor; move it", start.at.x,
                               start.at.y);
    }
    ThrongPoint at = visitor->spot.at, ahead = throng_subtract(towards, at);
    *heading_deg = start.given && !isnan(start.heading_deg) ? start.heading_deg : atan2(ahead.y, ahead.x) * 180 / M_PI;
    return !throng_start_is_in_exit(world, at) ||
           throng_fail(error, "the participant would start in an exit, at (%.2f, %.2f); give another staging.start",
                       at.x, at.y);
}

bool throng_visitor_refloor(ThrongVisitor *visitor, const ThrongWorld *world, ThrongError *error) {
    ThrongMesh *mesh = lay_floor(world, error);
    if (!mesh)
        return false;
    ThrongSpot spot = throng_mesh_nearest(mesh, visitor->spot.at, visitor->mesh);
    visitor->spot = spot.triangle >= 0 ? spot : throng_mesh_nearest(mesh, visitor->spot.at, NULL);
    throng_mesh_free(visitor->mesh);
    visitor->mesh = mesh;
    return true;
}

void throng_visitor_move(ThrongVisitor *visitor, ThrongPoint to, double time_s) {
    ThrongSpot spot = throng_mesh_slide(visitor->mesh, visitor->spot, to);
    double step_s = time_s - visitor->time_s;
    if (step_s > 0) {
        ThrongPoint step = throng_subtract(spot.at, visitor->spot.at);
        ThrongPoint velocity = throng_scale(throng_direction(step), fmin(throng_length(step) / step_s, FASTEST_M_S));
        visitor->velocity = throng_between(visitor->velocity, velocity, 1 - exp(-step_s / SMOOTHING_S));
    }
    visitor->spot = spot;
    visitor->time_s = time_s;
}

ThrongPoint throng_visitor_expect(const ThrongVisitor *visitor, double time_s, ThrongPoint *velocity) {
    double ahead_s = fmax(time_s - visitor->time_s, 0);
    *velocity = ahead_s > LONGEST_GUESS_S ? (ThrongPoint){0, 0} : visitor->velocity;
    ThrongPoint to = throng_add(visitor->spot.at, throng_scale(*velocity, ahead_s));
    return throng_mesh_slide(visitor->mesh, visitor->spot, to).at;
}

void throng_visitor_clear(ThrongVisitor *visitor) {
    g_clear_pointer(&visitor->mesh, throng_mesh_free);
}
