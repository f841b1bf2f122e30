#include "sim/routing/forecast.h"

#include "core/neighbours.h"

enum {
    BINS = 64
};

/* A distance falls in the bin of this many times its root, so that near bins are fine and far ones reach 450 m. */
static const double BINS_PER_ROOT_M = 3;
static const double BEYOND_OPENING_M = 0.5, SQUEEZE_M = 0.48;

typedef struct {
    float booked[BINS];
    float cleared_s[BINS]; /* when everyone in that bin and the nearer ones will be through */
    bool is_stale;
} PointQueue;

/* A bottleneck on a way. In a list, the distance is that from it to the way's end; on a course, that from its start. */
typedef struct {
    int bottleneck, next;
    float distance_m;
} Encounter;

/* The way from a fixed place to a target, with the list of the openings on it. */
typedef struct {
    gint64 key;
    double length_m;
    int first, count;
} Stretch;

struct ThrongForecast {
    const ThrongWorld *world;
    const GArray *openings;
    ThrongNeighbours *middles; /* of the openings */
    double widest_m;
    ThrongPoint *detour_points;
    GArray *near;          /* of int */
    PointQueue *queues;    /* the openings', then the targets' */
    GHashTable *stretches; /* made when they are first needed */
    GArray *lists;         /* of Encounter */
    GArray *met;           /* of Encounter: on the course in hand */
};

ThrongForecast *throng_forecast_new(const ThrongWorld *world, const GArray *openings) {
    g_autofree ThrongPoint *middles = g_new(ThrongPoint, openings->len);
    ThrongPoint *detour_points = g_new(ThrongPoint, 2 * (size_t)openings->len);
    double widest_m = 0;
    for (guint i = 0; i < openings->len; i++) {
        ThrongWall opening = g_array_index(openings, ThrongWall, i);
        middles[i] = throng_between(opening.from, opening.to, 0.5);
        ThrongPoint along = throng_direction(throng_subtract(opening.to, opening.from)), left = {-along.y, along.x};
        detour_points[2 * i] = throng_add(middles[i], throng_scale(left, -BEYOND_OPENING_M));
        detour_points[2 * i + 1] = throng_add(middles[i], throng_scale(left, BEYOND_OPENING_M));
        widest_m = fmax(widest_m, throng_distance(opening.from, opening.to));
    }
    ThrongForecast *forecast = g_new(ThrongForecast, 1);
    *forecast = (ThrongForecast){world,
                                 openings,
                                 throng_neighbours_new(middles, (int)openings->len, widest_m),
                                 widest_m,
                                 detour_points,
                                 g_array_new(FALSE, FALSE, sizeof(int)),
                                 g_new0(PointQueue, openings->len + world->targets->len + 1),
                                 g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                                 g_array_new(FALSE, FALSE, sizeof(Encounter)),
                                 g_array_new(FALSE, FALSE, sizeof(Encounter))};
    return forecast;
}

void throng_forecast_free(ThrongForecast *forecast) {
    if (!forecast)
        return;
    throng_neighbours_free(forecast->middles);
    g_array_unref(forecast->near);
    g_free(forecast->detour_points);
    g_free(forecast->queues);
    g_hash_table_unref(forecast->stretches);
    g_array_unref(forecast->lists);
    g_array_unref(forecast->met);
    g_free(forecast);
}

void throng_forecast_empty(ThrongForecast *forecast) {
    memset(forecast->queues, 0, (forecast->openings->len + forecast->world->targets->len) * sizeof(PointQueue));
}

ThrongPoint throng_detour_point(const ThrongForecast *forecast, int detour) {
    return forecast->detour_points[detour];
}

/* Appends the openings that a straight line crosses, with their distances from its start. */
static void add_crossed(const ThrongForecast *forecast, ThrongPoint from, ThrongPoint to, GArray *encounters) {
    const ThrongWall *openings = (const ThrongWall *)forecast->openings->data;
    throng_neighbours_within(forecast->middles, throng_between(from, to, 0.5),
                             (throng_distance(from, to) + forecast->widest_m) / 2, forecast->near);
    for (guint k = 0; k < forecast->near->len; k++) {
        int i = g_array_index(forecast->near, int, k);
        if (!throng_wall_crossed(openings[i], from, to))
            continue;
        Encounter encounter = {i, THRONG_NONE, (float)throng_segment_distance(openings[i].from, openings[i].to, from)};
        g_array_append_val(encounters, encounter);
    }
}

/* Places are numbered: the passages' arrivals, the sides of the openings, and then the corners. */
static int corner_place(const ThrongForecast *forecast, int mask, const ThrongCorner *corner) {
    return (int)(forecast->world->targets->len + 2 * forecast->openings->len) +
           throng_ways_corner_index(forecast->world->floors[mask].ways, corner);
}

/* A `start` whose triangle is -1 is looked up. */
static const Stretch *stretch_from(ThrongForecast *forecast, int mask, int place, ThrongSpot start, int target) {
    const ThrongWorld *world = forecast->world;
    gint64 key = ((gint64)place * world->floor_count + mask) * world->targets->len + target;
    Stretch *stretch = g_hash_table_lookup(forecast->stretches, &key);
    if (stretch)
        return stretch;
    start.triangle = start.triangle < 0 ? throng_mesh_locate(world->floors[mask].mesh, start.at) : start.triangle;
    ThrongLeg leg = throng_ways_to_target(world->floors[mask].ways, start, target);
    stretch = g_memdup2(&(Stretch){key, leg.length_m, THRONG_NONE, 0}, sizeof(Stretch));
    g_hash_table_add(forecast->stretches, stretch);
    if (leg.corner) {
        const Stretch *rest =
            stretch_from(forecast, mask, corner_place(forecast, mask, leg.corner), leg.corner->spot, target);
        stretch->first = rest->first;
        stretch->count = rest->count;
    }
    int known = (int)forecast->lists->len;
    add_crossed(forecast, start.at, leg.to, forecast->lists);
    for (int i = known; i < (int)forecast->lists->len; i++) {
        Encounter *encounter = &g_array_index(forecast->lists, Encounter, i);
        encounter->distance_m = (float)leg.length_m - encounter->distance_m;
        encounter->next = stretch->first;
        stretch->first = i;
        stretch->count++;
    }
    return stretch;
}

/* Adds the openings of a stretch that ends `end_m` along the course. */
static void meet_openings(ThrongForecast *forecast, const Stretch *stretch, double end_m) {
    guint count = forecast->met->len;
    g_array_set_size(forecast->met, count + stretch->count);
    for (int i = stretch->first; i != THRONG_NONE;) {
        Encounter encounter = g_array_index(forecast->lists, Encounter, i);
        encounter.distance_m = (float)MAX(end_m - encounter.distance_m, 0);
        g_array_index(forecast->met, Encounter, count++) = encounter;
        i = encounter.next;
    }
}

/* Both return the length of the way to the course's first target. */
static double trace_straight(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course) {
    const ThrongCorner *corner = course->leg.corner;
    add_crossed(forecast, from, course->leg.to, forecast->met);
    if (corner)
        meet_openings(forecast,
                      stretch_from(forecast, mask, corner_place(forecast, mask, corner), corner->spot, course->target),
                      course->leg.length_m);
    return course->leg.length_m * throng_target(forecast->world, course->target)->slowness;
}

static const Stretch *stretch_beyond(ThrongForecast *forecast, int mask, const ThrongRoutePlan *course) {
    return stretch_from(forecast, mask, (int)forecast->world->targets->len + course->detour,
                        (ThrongSpot){forecast->detour_points[course->detour], -1}, course->target);
}

double throng_forecast_detour_m(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course) {
    return throng_distance(from, forecast->detour_points[course->detour]) +
           stretch_beyond(forecast, mask, course)->length_m;
}

static double trace_detour(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course) {
    double length_m = throng_forecast_detour_m(forecast, mask, from, course);
    meet_openings(forecast, stretch_beyond(forecast, mask, course), length_m);
    for (guint i = 0; i < forecast->met->len; i++)
        if (g_array_index(forecast->met, Encounter, i).bottleneck == course->detour / 2)
            return INFINITY;
    add_crossed(forecast, from, forecast->detour_points[course->detour], forecast->met);
    return length_m;
}

/* Lists the course's bottlenecks in `met`, and returns its length. */
static double trace(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course) {
    const ThrongWorld *world = forecast->world;
    const ThrongPassageGraph *passages = world->floors[mask].passages;
    g_array_set_size(forecast->met, 0);
    double gone_m = (course->detour == THRONG_NONE ? trace_straight : trace_detour)(forecast, mask, from, course);
    gone_m = fmax(gone_m, course->least_m);
    for (int target = course->target; isfinite(gone_m);) {
        /* The two sides of a gate share its service. */
        const ThrongTarget *own = throng_target(world, target);
        int queue = own->type == THRONG_TARGET_GATE ? MIN(target, own->twin) : target;
        Encounter encounter = {(int)forecast->openings->len + queue, THRONG_NONE, (float)gone_m};
        g_array_append_val(forecast->met, encounter);
        if (target == course->destination)
            return gone_m;
        size_t pair = throng_passage_graph_pair(passages, target, course->destination);
        if (!isfinite(passages->lengths_m[pair]))
            break;
        int hop = passages->hops[pair];
        const Stretch *stretch =
            stretch_from(forecast, mask, target, throng_passage_graph_arrival(passages, target), hop);
        gone_m += throng_passage_graph_toll_m(throng_target(world, target)) +
                  stretch->length_m * throng_target(world, hop)->slowness;
        meet_openings(forecast, stretch, gone_m);
        target = hop;
    }
    g_array_set_size(forecast->met, 0);
    return INFINITY;
}

static double bin_at(double distance_m) {
    return MIN(BINS_PER_ROOT_M * sqrt(distance_m), BINS - 0.01);
}

void throng_forecast_book(ThrongForecast *forecast, int mask, ThrongPoint from, const ThrongRoutePlan *course,
                          int people) {
    trace(forecast, mask, from, course);
    for (guint i = 0; i < forecast->met->len; i++) {
        Encounter encounter = g_array_index(forecast->met, Encounter, i);
        forecast->queues[encounter.bottleneck].booked[(int)bin_at(encounter.distance_m)] += (float)people;
        forecast->queues[encounter.bottleneck].is_stale = true;
    }
}

/* Infinite for a target. */
static double width_of(const ThrongForecast *forecast, int bottleneck) {
    if (bottleneck >= (int)forecast->openings->len)
        return INFINITY;
    ThrongWall opening = g_array_index(forecast->openings, ThrongWall, bottleneck);
    return throng_distance(opening.from, opening.to);
}

static void serve(ThrongForecast *forecast, int bottleneck) {
    const ThrongWorld *world = forecast->world;
    int target = bottleneck - (int)forecast->openings->len;
    double per_s = target >= 0 ? throng_target(world, target)->per_s
                               : world->settings.leaving.door_flow_per_m_s * width_of(forecast, bottleneck);
    PointQueue *queue = &forecast->queues[bottleneck];
    double cleared_s = 0;
    for (int bin = 0; bin < BINS; bin++) {
        if (queue->booked[bin] > 0)
            cleared_s =
                fmax(cleared_s, throng_square(bin / BINS_PER_ROOT_M) / THRONG_USUAL_M_S) + queue->booked[bin] / per_s;
        queue->cleared_s[bin] = (float)cleared_s;
    }
    queue->is_stale = false;
}

static double turn_s(ThrongForecast *forecast, Encounter encounter) {
    const PointQueue *queue = &forecast->queues[encounter.bottleneck];
    if (queue->is_stale)
        serve(forecast, encounter.bottleneck);
    double place = bin_at(encounter.distance_m);
    int bin = (int)place;
    double before_s = bin ? queue->cleared_s[bin - 1] : 0;
    return before_s + (place - bin) * (queue->cleared_s[bin] - before_s);
}

ThrongProspect throng_forecast_weigh(ThrongForecast *forecast, int mask, ThrongPoint from,
                                     const ThrongRoutePlan *course, double speed_m_s) {
    ThrongProspect prospect = {.length_m = trace(forecast, mask, from, course)};
    prospect.time_s = prospect.length_m / speed_m_s;
    for (guint i = 0; i < forecast->met->len; i++) {
        Encounter encounter = g_array_index(forecast->met, Encounter, i);
        double rest_s = (prospect.length_m - encounter.distance_m) / speed_m_s;
        double through_s = turn_s(forecast, encounter) + rest_s;
        prospect.time_s = MAX(through_s, prospect.time_s);
        prospect.is_squeezed |= width_of(forecast, encounter.bottleneck) < SQUEEZE_M;
    }
    return prospect;
}
