#include "vr/participant.h"

#include "core/error.h"
#include "vr/start.h"

static const double FURTHEST_OFF_FLOOR_M = 0.5, SMOOTHING_S = 0.1, FASTEST_M_S = 10, SLIVER_M = 0.01;
/* A gap that holds the wall which a gate is to the crowd; and how far the page may pass a barrier, by rounding. */
static const double GATE_GAP_M = 0.07, ROUNDING_M = 0.01;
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

static void open_gates(ThrongShape **floor, const ThrongScenario *scenario) {
    g_autoptr(ThrongShape) ground = scenario->gates->len ? throng_shape_read(scenario->site.walkable_wkt) : NULL;
    for (guint i = 0; *floor && i < scenario->gates->len; i++) {
        const ThrongServiceGate *gate = &g_array_index(scenario->gates, ThrongServiceGate, i);
        g_autoptr(ThrongShape) gap = throng_shape_path((ThrongPoints){(ThrongPoint[]){gate->from, gate->to}, 2});
        throng_shape_replace(
            &gap, GEOSBufferWithStyle_r(throng_geos(), gap, GATE_GAP_M, 1, GEOSBUF_CAP_SQUARE, GEOSBUF_JOIN_MITRE, 1));
        throng_shape_replace(&gap, GEOSIntersection_r(throng_geos(), gap, ground));
        throng_shape_replace(floor, gap ? GEOSUnion_r(throng_geos(), *floor, gap) : NULL);
    }
}

static ThrongMesh *lay_floor(const ThrongWorld *world, ThrongError *error) {
    g_autoptr(ThrongShape) floor = open_floor(world);
    open_gates(&floor, world->scenario);
    ThrongMesh *mesh = floor ? throng_mesh_new(floor, world->settings.ways.clearance_m, false) : NULL;
    if (mesh && mesh->triangle_count)
        return mesh;
    throng_mesh_free(mesh);
    throng_fail(error, "at %.1f s there is no floor left for the participant; make the obstacles smaller",
                world->time_s);
    return NULL;
}

ThrongPoint3 throng_place_in_building(const ThrongWorld *world, ThrongPoint at) {
    ThrongLocation location = throng_levels_locate(world->scenario->site.levels, at);
    return (ThrongPoint3){location.at.x, location.at.y, location.z_m};
}

bool throng_visitor_start(ThrongVisitor *visitor, const ThrongWorld *world, double *heading_deg, ThrongError *error) {
    *visitor = (ThrongVisitor){
        .world = world, .mesh = lay_floor(world, error), .gate = throng_gate_wait_new(world->settings.simulation.seed)};
    if (!visitor->mesh)
        return false;
    ThrongStance start = world->scenario->staging.start;
    ThrongPoint towards;
    visitor->spot = throng_start_choose(visitor->mesh, world, &towards);
    if (start.given) {
        const ThrongLevels *levels = world->scenario->site.levels;
        ThrongPoint on_sheet = levels ? throng_add(start.at, throng_piece_of(levels, start.level)->offset) : start.at;
        visitor->spot = throng_mesh_nearest(visitor->mesh, on_sheet, NULL);
        if (throng_distance(visitor->spot.at, on_sheet) > FURTHEST_OFF_FLOOR_M)
            return throng_fail(error, "the participant's start, (%g, %g), is off the floor; move it", start.at.x,
                               start.at.y);
    }
    ThrongPoint at = visitor->spot.at, ahead = throng_subtract(towards, at);
    *heading_deg = start.given && !isnan(start.heading_deg) ? start.heading_deg : atan2(ahead.y, ahead.x) * 180 / M_PI;
    g_autofree char *place = throng_levels_describe(world->scenario->site.levels, at);
    return !throng_start_is_in_exit(world, at) ||
           throng_fail(error, "the participant would start in an exit, at %s; give another staging.start", place);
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

/* Along walls, and up to the first barrier. */
static ThrongSpot walk(const ThrongVisitor *visitor, ThrongSpot from, ThrongPoint to) {
    ThrongSpot spot = throng_mesh_slide(visitor->mesh, from, to);
    for (int i = 0; i < (int)visitor->world->targets->len; i++) {
        ThrongWall barrier;
        if (!throng_passage_barrier(visitor->world, &visitor->gate, i, &barrier))
            continue;
        ThrongPoint along = throng_direction(throng_subtract(barrier.to, barrier.from));
        double before_m = throng_cross(along, throng_subtract(from.at, barrier.from));
        double after_m = throng_cross(along, throng_subtract(spot.at, barrier.from));
        if (before_m < -ROUNDING_M || after_m >= -ROUNDING_M)
            continue;
        ThrongPoint met = throng_between(from.at, spot.at, fmax(before_m, 0) / (before_m - after_m));
        double share = throng_segment_share(barrier.from, barrier.to, met);
        spot = share > 0 && share < 1 ? throng_mesh_slide(visitor->mesh, from, met) : spot;
    }
    return spot;
}

ThrongPoint throng_visitor_move(ThrongVisitor *visitor, ThrongPoint to, double time_s) {
    ThrongPoint3 from = throng_place_in_building(visitor->world, visitor->spot.at);
    to = throng_add(to, throng_subtract(visitor->spot.at, (ThrongPoint){from.x, from.y}));
    ThrongSpot spot = walk(visitor, visitor->spot, to);
    const ThrongTarget *crossed = throng_passage_crossed(visitor->world, spot.at);
    ThrongPoint shift = crossed ? crossed->shift : (ThrongPoint){0, 0};
    if (crossed)
        spot =
            walk(visitor, throng_mesh_nearest(visitor->mesh, throng_add(spot.at, shift), NULL), throng_add(to, shift));
    double step_s = time_s - visitor->time_s;
    if (step_s > 0) {
        ThrongPoint step = throng_subtract(spot.at, throng_add(visitor->spot.at, shift));
        ThrongPoint velocity = throng_scale(throng_direction(step), fmin(throng_length(step) / step_s, FASTEST_M_S));
        visitor->velocity = throng_between(visitor->velocity, velocity, 1 - exp(-step_s / SMOOTHING_S));
    }
    visitor->spot = spot;
    visitor->time_s = time_s;
    return shift;
}

ThrongPoint throng_visitor_expect(const ThrongVisitor *visitor, double time_s, ThrongPoint *velocity) {
    double ahead_s = fmax(time_s - visitor->time_s, 0);
    *velocity = ahead_s > LONGEST_GUESS_S ? (ThrongPoint){0, 0} : visitor->velocity;
    ThrongPoint to = throng_add(visitor->spot.at, throng_scale(*velocity, ahead_s));
    return walk(visitor, visitor->spot, to).at;
}

void throng_visitor_clear(ThrongVisitor *visitor) {
    g_clear_pointer(&visitor->mesh, throng_mesh_free);
}
