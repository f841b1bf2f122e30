#include "vr/start.h"

#include "core/statistics.h"
#include "sim/routing/ways.h"

/* A viewpoint has this much room all round, and is sought on rings this far apart round the busiest place. */
static const double ROOM_M = 2, RING_STEP_M = 2.5;
/* People count as in sight within this angle of the line of view, and this distance. */
static const double HALF_VIEW = 40 * G_PI / 180, SIGHT_M = 25;

enum {
    RINGS = 4,
    BEARINGS = 16,
    MOST_SIGHTS = 500
};

static ThrongPoint middle_of(ThrongPoints polygon) {
    ThrongPoint sum = {0, 0};
    for (int i = 0; i < polygon.count; i++)
        sum = throng_add(sum, polygon.points[i]);
    return throng_scale(sum, 1.0 / polygon.count);
}

bool throng_start_is_in_exit(const ThrongWorld *world, ThrongPoint at) {
    for (int exit = 0; exit < (int)world->scenario->exits->len; exit++)
        if (throng_ways_reaches(world->floors[0].ways, exit, at, at))
            return true;
    return false;
}

static ThrongSpot among_crowd(const ThrongMesh *mesh, const ThrongWorld *world, ThrongPoint *towards) {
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
        if (throng_start_is_in_exit(world, spot.at))
            continue;
        if (i < 0 && largest->faces)
            *towards = largest->facing;
        else if (i < 0 && scenario->exits->len)
            *towards = middle_of(g_array_index(scenario->exits, ThrongZone, 0).polygon);
        const ThrongLevels *levels = scenario->site.levels;
        int piece = throng_levels_piece_at(levels, spot.at);
        if (throng_levels_piece_at(levels, *towards) != piece)
            *towards = throng_between(throng_piece_of(levels, piece)->low, throng_piece_of(levels, piece)->high, 0.5);
        return spot;
    }
    ThrongSpot middle = throng_mesh_nearest(mesh, *towards, NULL);
    *towards =
        high.x - low.x > high.y - low.y ? (ThrongPoint){high.x, middle.at.y} : (ThrongPoint){middle.at.x, high.y};
    return middle;
}

/* Places that the filmed people passed. */
static GArray *busy_places(const ThrongScenario *scenario) {
    GArray *places = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    for (guint i = 0; i < scenario->guides->len; i++) {
        const ThrongGuide *flow = &g_array_index(scenario->guides, ThrongGuide, i);
        int count = (int)ceil(fmin(flow->share, 1) * MOST_SIGHTS);
        for (int k = 0; k < count; k++)
            g_array_append_val(places, flow->path.points[(size_t)k * flow->path.count / count]);
    }
    for (guint i = 0; !scenario->guides->len && i < MIN(scenario->people->len, MOST_SIGHTS); i++)
        g_array_append_val(places, g_array_index(scenario->people, ThrongPerson, i).at);
    return places;
}

static ThrongPoint median_of(const GArray *places) {
    g_autoptr(GArray) xs = throng_values_new(), ys = throng_values_new();
    for (guint i = 0; i < places->len; i++) {
        throng_values_add(xs, g_array_index(places, ThrongPoint, i).x);
        throng_values_add(ys, g_array_index(places, ThrongPoint, i).y);
    }
    return (ThrongPoint){throng_values_median(xs), throng_values_median(ys)};
}

static ThrongPoint step_from(ThrongPoint at, int bearing, double distance_m) {
    double angle = 2 * G_PI * bearing / BEARINGS;
    return throng_add(at, throng_scale((ThrongPoint){cos(angle), sin(angle)}, distance_m));
}

/* The share of the places that are in sight, plus the share of directions in which there is room. */
static double worth_of(ThrongSpot spot, ThrongPoint towards, const GArray *places, const ThrongMesh *mesh,
                       const ThrongWorld *world) {
    ThrongPoint ahead = throng_direction(throng_subtract(towards, spot.at));
    double worth = 0;
    for (guint i = 0; i < places->len; i++) {
        ThrongPoint place = g_array_index(places, ThrongPoint, i), line = throng_subtract(place, spot.at);
        bool is_seen = throng_length(line) < SIGHT_M && throng_dot(throng_direction(line), ahead) > cos(HALF_VIEW) &&
                       throng_mesh_sight(mesh, spot, place) >= 0;
        worth += (double)is_seen / places->len;
    }
    for (int bearing = 0; bearing < BEARINGS; bearing++) {
        ThrongPoint beside = step_from(spot.at, bearing, ROOM_M);
        worth +=
            (double)(throng_mesh_sight(mesh, spot, beside) >= 0 && !throng_start_is_in_exit(world, beside)) / BEARINGS;
    }
    return worth;
}

ThrongSpot throng_start_choose(const ThrongMesh *mesh, const ThrongWorld *world, ThrongPoint *towards) {
    ThrongSpot best = among_crowd(mesh, world, towards);
    g_autoptr(GArray) places = busy_places(world->scenario);
    if (!world->scenario->origin.demand || !places->len)
        return best;
    ThrongPoint busiest = median_of(places);
    double most = 0;
    for (int i = 0; i < RINGS * BEARINGS; i++) {
        int ring = 1 + i / BEARINGS;
        ThrongSpot spot = throng_mesh_nearest(mesh, step_from(busiest, i % BEARINGS, ring * RING_STEP_M), NULL);
        double worth = throng_start_is_in_exit(world, spot.at) ? 0 : worth_of(spot, busiest, places, mesh, world);
        if (worth > most) {
            most = worth;
            best = spot;
            *towards = busiest;
        }
    }
    return best;
}
