#include "flow/paths/joining.h"

#include "core/neighbours.h"

enum {
    MOST_JOINS = 400
};

static const double REACH_M = 1.2;
/* One less the cosine of the sharpest turn at a join: 35°. */
static const double SHARPEST_TURN = 0.18;
/* Times this close are the same. */
static const double MOMENT_S = 1.1;
/* With this many people within reach who go the same way, on average, a track is in a crowd. */
static const double CROWD = 1.2;
/* Where no tracklet fits, a track is bridged by the crowd ahead: those within this many reaches, whose tracklets head
 * within this cosine of it. */
static const double BRIDGE_REACHES = 2.5, BRIDGE_SAME_WAY = 0.35;

/* The tracklets as they are walked, forwards or backwards. */
typedef struct {
    const ThrongTrail *tracklets;
    ThrongNeighbours *beginnings;
    bool backwards;
    ThrongJoining joining;
    GArray *found;
    ThrongTrail *bridge; /* two stations, made anew for each use */
} Way;

static ThrongPathPoint station_of(const Way *way, const ThrongTrail *tracklet, int index) {
    ThrongPathPoint station = tracklet->stations[way->backwards ? tracklet->count - 1 - index : index];
    station.heading = throng_scale(station.heading, way->backwards ? -1 : 1);
    return station;
}

static double reach_of(const Way *way) {
    return MAX(REACH_M, way->joining.step_m);
}

static Way way_new(const GArray *tracklets, bool backwards, ThrongJoining joining) {
    Way way = {(ThrongTrail *)tracklets->data, NULL, backwards, joining, g_array_new(FALSE, FALSE, sizeof(int)),
               g_new0(ThrongTrail, 1)};
    g_autofree ThrongPoint *beginnings = g_new(ThrongPoint, tracklets->len + 1);
    for (guint i = 0; i < tracklets->len; i++)
        beginnings[i] = station_of(&way, &way.tracklets[i], 0).at;
    way.beginnings = throng_neighbours_new(beginnings, (int)tracklets->len, reach_of(&way));
    return way;
}

static void way_clear(Way *way) {
    throng_neighbours_free(way->beginnings);
    g_array_unref(way->found);
    throng_trail_clear(way->bridge);
    g_free(way->bridge);
}

/* The growing end of a track. */
typedef struct {
    ThrongPathPoint station;
    double time_s;
    ThrongPoint bearing; /* the last heading that was the track's own, or a crowd's */
    bool borrowing, trusted;
} End;

/* 1 at the sharpest turn. */
static double turn_between(ThrongPoint a, ThrongPoint b) {
    return (1 - throng_dot(a, b)) / SHARPEST_TURN;
}

static bool is_crowd(const Way *way, double person_s, double within_m) {
    return person_s >= CROWD * throng_square(within_m / REACH_M) * (way->joining.times_s[1] - way->joining.times_s[0]);
}

static bool in_crowd(const Way *way, const End *end) {
    double person_s = 0;
    for (guint k = 0; k < way->found->len; k++) {
        const ThrongTrail *tracklet = &way->tracklets[g_array_index(way->found, int, k)];
        person_s += turn_between(station_of(way, tracklet, 0).heading, end->station.heading) < 1 ? tracklet->weight : 0;
    }
    return is_crowd(way, person_s, reach_of(way));
}

/* One step along the mean of the tracklets ahead; NULL unless they make a crowd. In a dense crowd each tracklet is
 * noisy and particles are few, so a track would otherwise break off in the middle of its stream. */
static const ThrongTrail *bridge(const Way *way, const End *end) {
    double reach_m = BRIDGE_REACHES * reach_of(way), person_s = 0;
    ThrongPoint sum = {0, 0};
    throng_neighbours_within(way->beginnings, end->station.at, reach_m, way->found);
    for (guint k = 0; k < way->found->len; k++) {
        const ThrongTrail *tracklet = &way->tracklets[g_array_index(way->found, int, k)];
        ThrongPoint from = station_of(way, tracklet, 0).at;
        ThrongPoint walked = throng_subtract(station_of(way, tracklet, tracklet->count - 1).at, from);
        if (throng_dot(throng_subtract(from, end->station.at), end->station.heading) <= 0 ||
            throng_dot(walked, end->station.heading) <= BRIDGE_SAME_WAY * throng_length(walked))
            continue;
        sum = throng_add(sum, throng_scale(walked, tracklet->weight));
        person_s += tracklet->weight;
    }
    if (!is_crowd(way, 2 * person_s, reach_m))
        return NULL;
    ThrongPoint step = throng_scale(sum, (way->backwards ? -1 : 1) * reach_of(way) / throng_length(sum));
    throng_trail_clear(way->bridge);
    *way->bridge = throng_trail_new((ThrongPoint[]){{0, 0}, step}, 2, false, 0);
    way->bridge->times_s[0] = way->bridge->times_s[1] = end->time_s;
    return way->bridge;
}

static const ThrongTrail *continuation(const Way *way, End *end) {
    bool out_of_time = fabs(end->time_s - way->joining.times_s[!way->backwards]) < MOMENT_S;
    if (!way->joining.extend || (way->joining.whole && !out_of_time))
        return NULL;
    throng_neighbours_within(way->beginnings, end->station.at, reach_of(way), way->found);
    bool crowded = in_crowd(way, end);
    end->borrowing = end->borrowing || out_of_time;
    end->trusted = crowded || !end->borrowing;
    const ThrongTrail *best = NULL;
    double least = INFINITY;
    for (guint k = 0; k < way->found->len; k++) {
        const ThrongTrail *tracklet = &way->tracklets[g_array_index(way->found, int, k)];
        ThrongPathPoint beginning = station_of(way, tracklet, 0), last = station_of(way, tracklet, tracklet->count - 1);
        double turn = turn_between(beginning.heading, end->station.heading);
        double cost = turn + throng_square(throng_distance(beginning.at, end->station.at) / reach_of(way));
        bool fits = end->borrowing ? turn_between(last.heading, end->bearing) < 1
                                   : fabs(tracklet->times_s[way->backwards] - end->time_s) < MOMENT_S;
        if (turn < 1 && cost < least && !tracklet->closed && (fits || crowded)) {
            best = tracklet;
            least = cost;
        }
    }
    return best || way->joining.whole ? best : bridge(way, end);
}

static End end_at(const Way *way, const ThrongTrail *tracklet, int index) {
    ThrongPathPoint station = station_of(way, tracklet, index);
    return (End){station, tracklet->times_s[!way->backwards], station.heading, false, true};
}

/* Walks on from `end` along tracklets, each moved so that it begins where the last ended: a track then keeps its place
 * in the stream. Returns whether it came round, in which case `points` is cut down to the loop. */
static bool extend(const Way *way, const ThrongTrail *tracklet, End end, GArray *points) {
    for (int joins = 0; tracklet && joins < MOST_JOINS; joins++, tracklet = continuation(way, &end)) {
        end.time_s = tracklet->times_s[!way->backwards];
        end.bearing = end.trusted ? station_of(way, tracklet, tracklet->count - 1).heading : end.bearing;
        ThrongPoint offset = throng_subtract(end.station.at, station_of(way, tracklet, 0).at);
        for (int i = 0; i < tracklet->count; i++) {
            end.station = station_of(way, tracklet, i);
            end.station.at = throng_add(end.station.at, offset);
            guint before = points->len;
            throng_points_advance(points, end.station.at, way->joining.step_m);
            if (points->len >= THRONG_LONGEST_TRAIL) {
                g_array_set_size(points, THRONG_LONGEST_TRAIL);
                return false;
            }
            const ThrongPoint *list = (ThrongPoint *)points->data;
            int loop = points->len > before ? throng_points_loop(list, (int)points->len, way->joining.step_m) : -1;
            if (loop >= 0) {
                g_array_remove_range(points, 0, loop);
                return true;
            }
        }
    }
    return false;
}

static void reverse(GArray *points) {
    ThrongPoint *list = (ThrongPoint *)points->data;
    for (int i = 0, j = (int)points->len - 1; i < j; i++, j--) {
        ThrongPoint first = list[i];
        list[i] = list[j];
        list[j] = first;
    }
}

static bool walk_both_ways(const Way *forwards, const Way *backwards, const ThrongTrail *seed, GArray *points) {
    if (seed->closed) {
        for (int i = 0; i < seed->count; i++)
            g_array_append_val(points, seed->stations[i].at);
        return true;
    }
    if (extend(forwards, seed, end_at(forwards, seed, 0), points))
        return true;
    End beginning = end_at(backwards, seed, seed->count - 1);
    const ThrongTrail *before = continuation(backwards, &beginning);
    reverse(points);
    bool closed = extend(backwards, before, beginning, points);
    reverse(points);
    return closed;
}

void throng_tracklets_join(const GArray *tracklets, ThrongJoining joining, GArray *tracks) {
    Way forwards = way_new(tracklets, false, joining), backwards = way_new(tracklets, true, joining);
    g_autofree double *weights = g_new(double, tracklets->len + 1);
    for (guint i = 0; i < tracklets->len; i++)
        weights[i] = forwards.tracklets[i].weight;
    throng_weights_sample(weights, sizeof *weights, (int)tracklets->len, joining.most);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    for (guint i = 0; i < tracklets->len; i++) {
        if (!(weights[i] > 0))
            continue;
        bool closed = walk_both_ways(&forwards, &backwards, &forwards.tracklets[i], g_array_set_size(points, 0));
        if (points->len >= THRONG_SHORTEST_TRAIL) {
            ThrongTrail track = throng_trail_new((ThrongPoint *)points->data, (int)points->len, closed, weights[i]);
            g_array_append_val(tracks, track);
        }
    }
    way_clear(&forwards);
    way_clear(&backwards);
}
