#include "vr/participant.h"

#include "core/error.h"
#include "sim/routing/ways.h"

static const double FURTHEST_OFF_FLOOR_M = 0.5, SMOOTHING_S = 0.1, FASTEST_M_S = 10;
/* Someone who has not been heard of for longer is taken to have stopped. */
static const double LONGEST_GUESS_S = 0.6;

static ThrongPoint middle_of(ThrongPoints polygon) {
    ThrongPoint sum = {0, 0};
    for (int i = 0; i < polygon.count; i++)
        sum = throng_add(sum, polygon.points[i]);
    return throng_scale(sum, 1.0 / polygon.count);
}

static bool is_in_exit(const ThrongWorld *world, ThrongPoint at) {
    for (int exit = 0; exit < (int)world->scenario->exits->len; exit++)
        if (throng_ways_reaches(world->floors[0].ways, exit, at, at))
            return true;
    return false;
}

/* The largest crowd's middle, a source's, or the floor's: the first of these that is no exit. */
static ThrongSpot choose_start(const ThrongMesh *mesh, const ThrongWorld *world, ThrongPoint *towards) {
    const ThrongScenario *scenario = world->scenario;
    ThrongPoint low, high;
    throng_shape_extent(mesh->shape, &low, &high);
    *towards = throng_between(low, high, 0.5);
    const ThrongCrowd *largest = NULL;
    for (guint i = 0; i < scenario->crowds->len; i++)
        if (!largest || g_array_index(scenario->crowds, ThrongCrowd, i).count > largest->count)
            largest = &g_array_index(scenario->crowds, ThrongCrowd, i);
    for (int i = largest ? -1 : 0; i < (int)scenario->sources->len; i++) {
        ThrongPoints polygon = i < 0 ? largest->polygon : g_array_index(scenario->sources, ThrongSource, i).polygon;
        ThrongSpot spot = throng_mesh_nearest(mesh, middle_of(polygon), NULL);
        if (is_in_exit(world, spot.at))
            continue;
        if (i < 0 && largest->faces)
            *towards = largest->facing;
        else if (i < 0 && scenario->exits->len)
            *towards = middle_of(g_array_index(scenario->exits, ThrongZone, 0).polygon);
        return spot;
    }
    ThrongSpot middle = throng_mesh_nearest(mesh, *towards, NULL);
    *towards =
        high.x - low.x > high.y - low.y ? (ThrongPoint){high.x, middle.at.y} : (ThrongPoint){middle.at.x, high.y};
    return middle;
}

static ThrongMesh *lay_floor(const ThrongWorld *world, ThrongError *error) {
    ThrongMesh *mesh = throng_mesh_new(world->floors[0].shape, world->settings.ways.clearance_m, false);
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
    visitor->spot = choose_start(visitor->mesh, world, &towards);
    if (start.given) {
        visitor->spot = throng_mesh_nearest(visitor->mesh, start.at, NULL);
        if (throng_distance(visitor->spot.at, start.at) > FURTHEST_OFF_FLOOR_M)
            return throng_fail(error, "the participant's start, (%g, %g), is off the floor; move it", start.at.x,
                               start.at.y);
    }
    ThrongPoint at = visitor->spot.at, ahead = throng_subtract(towards, at);
    *heading_deg = start.given && !isnan(start.heading_deg) ? start.heading_deg : atan2(ahead.y, ahead.x) * 180 / M_PI;
    return !is_in_exit(world, at) ||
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
