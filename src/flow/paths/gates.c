#include "flow/paths/gates.h"

#include "core/shape.h"

enum {
    SAMPLED_ENDS = 1000,
    SHIFTS = 4,
    MOST_GATES = 12
};

/* A gate's radius is this many match distances; across a flow, it is at least this share of the flow's width. */
static const double RADIUS_MATCHES = 1.5, RADIUS_WIDTHS = 0.7;
/* The shares of all ends that make a gate at a flow's end, and elsewhere. */
static const double LEAST_SHARE = 0.02, LEAST_SHARE_ALONE = 0.05;
/* Ovals whose middles are within this many radii are one gate. */
static const double SAME_GATE = 1.5;
static const double MARGIN_M = 0.5, STRIP_M = 2;
/* A track that ends this near the edge of the view has left it. */
static const double EDGE_M = 2;
static const double UNDER_WAY_M_S = 0.5;

typedef struct {
    ThrongPoint at;
    int gate; /* an id, or 0 */
    bool at_edge;
} End;

typedef struct {
    ThrongPoint at;
    ThrongPoint heading;
    double depth_m, radius_m; /* how far it reaches along the heading, and across it */
    int ends, at_edge;
} Oval;

/* The search for either the sources or the sinks. */
typedef struct {
    GArray *ends;
    Oval gates[MOST_GATES];
    int count;
} Search;

static ThrongPoints outline_around(const GArray *points) {
    g_autoptr(ThrongShape) line = throng_shape_path((ThrongPoints){(ThrongPoint *)points->data, (int)points->len});
    g_autoptr(ThrongShape) hull = GEOSConvexHull_r(throng_geos(), line);
    g_autoptr(ThrongShape) grown = GEOSBuffer_r(throng_geos(), hull, MARGIN_M, 2);
    g_autoptr(GArray) rings = throng_shape_rings(grown);
    ThrongPoints outline = g_array_index(rings, ThrongPoints, 0);
    return throng_points_copy(outline.points, outline.count);
}

/* Whether the track begins with the recording, or with `last` ends with it. */
static bool at_limit(const ThrongTracks *trajectories, const ThrongTrack *track, bool last) {
    int frames = last ? throng_tracks_last_frame(trajectories) - throng_track_last_frame(track)
                      : track->first_frame - throng_tracks_first_frame(trajectories);
    return frames < throng_tracks_clock(trajectories).fps / 2;
}

/* Whether the person was under way then. A crowd that waits there is a real source. */
static bool cut_short(const ThrongTracks *trajectories, const ThrongTrack *track, bool last) {
    double fps = throng_tracks_clock(trajectories).fps;
    int frame = last ? throng_track_last_frame(track) : track->first_frame;
    return at_limit(trajectories, track, last) &&
           throng_length(throng_track_velocity(track, frame, (int)MIN(ceil(fps), track->count), fps)) > UNDER_WAY_M_S;
}

static bool is_at_edge(const ThrongField *field, ThrongPoint at) {
    static const ThrongPoint around[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(around); i++) {
        int cell = throng_grid_cell(&field->grid, throng_add(at, throng_scale(around[i], EDGE_M)));
        if (cell < 0 || !field->in_view[cell])
            return true;
    }
    return false;
}

/* Particle tracks break off anywhere, so their ends are moved onto a strip across the end of the flow. */
static ThrongPoint end_on_strip(const ThrongTrail *track, const ThrongTrail *centre, double width_m, bool last) {
    ThrongPathPoint end = centre->stations[last ? centre->count - 1 : 0];
    ThrongPoint apart = throng_subtract(throng_trail_end(track, last), end.at), left = {-end.heading.y, end.heading.x};
    double along = CLAMP(throng_dot(apart, end.heading), -STRIP_M / 2, STRIP_M / 2);
    double across = CLAMP(throng_dot(apart, left), -width_m / 2, width_m / 2);
    return throng_add(end.at, throng_add(throng_scale(end.heading, along), throng_scale(left, across)));
}

static GArray *list_ends(const ThrongFlows *flows, const ThrongField *field, const ThrongBundle *const *bundles,
                         const ThrongTracks *trajectories, bool last) {
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(End));
    int tracks = throng_tracks_count(trajectories), sampled = MIN(tracks, SAMPLED_ENDS);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int k = 0; k < sampled; k++) {
        ThrongTrack track = throng_tracks_load(trajectories, (int)((k + g_rand_double(random)) * tracks / sampled));
        ThrongPoint at = track.at[last ? track.count - 1 : 0];
        if (!cut_short(trajectories, &track, last))
            g_array_append_vals(ends, &(End){at, 0, is_at_edge(field, at)}, 1);
        throng_track_clear(&track);
    }
    for (int i = 0; !trajectories && i < flows->flow_count; i++)
        for (guint k = 0; !flows->flows[i].closed && k < bundles[i]->members->len; k++)
            g_array_append_vals(
                ends,
                &(End){end_on_strip(bundles[i]->members->pdata[k], &bundles[i]->centre, flows->flows[i].width_m, last),
                       0, false},
                1);
    return ends;
}

/* 0 in its middle and 1 on its edge, growing with the square of the distance. */
static double remoteness(Oval oval, ThrongPoint at) {
    ThrongPoint apart = throng_subtract(at, oval.at);
    return throng_square(throng_dot(apart, oval.heading) / oval.depth_m) +
           throng_square(throng_cross(apart, oval.heading) / oval.radius_m);
}

/* The oval moved to the mean of the ends in it: of all, or of those that no gate has. */
static Oval shifted(const Search *search, Oval oval, bool only_free) {
    Oval moved = oval;
    moved.ends = moved.at_edge = 0;
    for (guint i = 0; i < search->ends->len; i++) {
        End end = g_array_index(search->ends, End, i);
        if ((only_free && end.gate) || remoteness(oval, end.at) > 1)
            continue;
        moved.at = throng_between(moved.at, end.at, 1.0 / ++moved.ends);
        moved.at_edge += end.at_edge;
    }
    return moved;
}

/* Gives the free ends in the oval to the gate that it overlaps most, or to a new one. Returns that gate's id; 0 if
 * there are too few. In mid-floor, where a track may only have broken, one person makes no gate, except among a
 * handful. */
static int claim(Search *search, Oval oval, double least_share) {
    int id = 0;
    double least = SAME_GATE * SAME_GATE;
    for (int i = 0; i < search->count; i++) {
        Oval gate = search->gates[i];
        double apart = MIN(remoteness(gate, oval.at), remoteness(oval, gate.at));
        id = apart < least ? i + 1 : id;
        least = MIN(least, apart);
    }
    Oval free_ends = shifted(search, oval, true);
    double ends = search->ends->len, needed = MAX(least_share * ends, free_ends.at_edge ? 1 : MIN(2, ends / 5));
    if (!id && (free_ends.ends < MAX(needed, 1) || search->count == MOST_GATES))
        return 0;
    if (!id) {
        search->gates[search->count++] = oval;
        id = search->count;
        search->gates[id - 1].ends = 0;
    }
    Oval *gate = &search->gates[id - 1];
    for (End *end = (End *)search->ends->data; ends-- > 0; end++) {
        if (!end->gate && remoteness(oval, end->at) <= 1) {
            end->gate = id;
            gate->at = throng_between(gate->at, end->at, 1.0 / ++gate->ends);
        }
    }
    return id;
}

static Oval fullest_free(const Search *search, double radius_m) {
    Oval fullest = {.ends = 0};
    for (guint i = 0; i < search->ends->len; i++) {
        End end = g_array_index(search->ends, End, i);
        Oval oval = end.gate ? fullest : shifted(search, (Oval){end.at, {1, 0}, radius_m, radius_m, 0, 0}, true);
        fullest = oval.ends + oval.at_edge > fullest.ends + fullest.at_edge ? oval : fullest;
    }
    return fullest;
}

static ThrongGate gate_of(const Search *search, int id) {
    ThrongPoint middle = search->gates[id - 1].at;
    g_autoptr(GArray) points = g_array_append_val(g_array_new(FALSE, FALSE, sizeof middle), middle);
    for (guint i = 0; i < search->ends->len; i++)
        if (g_array_index(search->ends, End, i).gate == id)
            g_array_append_val(points, g_array_index(search->ends, End, i).at);
    return (ThrongGate){id, middle, outline_around(points), 0};
}

static void find_gates(ThrongFlows *flows, const ThrongField *field, const ThrongBundle *const *bundles,
                       const ThrongTracks *trajectories, bool sinks, double radius_m) {
    g_autoptr(GArray) ends = list_ends(flows, field, bundles, trajectories, sinks);
    Search search = {.ends = ends};
    for (int i = 0; i < flows->flow_count; i++) {
        ThrongFlow *flow = &flows->flows[i];
        if (flow->closed)
            continue;
        ThrongPathPoint end = bundles[i]->centre.stations[sinks ? bundles[i]->centre.count - 1 : 0];
        Oval oval = {end.at, end.heading, radius_m, MAX(radius_m, RADIUS_WIDTHS * flow->width_m), 0, 0};
        for (int shift = 0; shift < SHIFTS; shift++)
            oval = shifted(&search, oval, false);
        *(sinks ? &flow->sink : &flow->source) = claim(&search, oval, trajectories ? LEAST_SHARE : 0);
    }
    for (int tries = 0; trajectories && flows->flow_count && tries < MOST_GATES; tries++) {
        Oval oval = fullest_free(&search, radius_m);
        if (!oval.ends || !claim(&search, oval, LEAST_SHARE_ALONE))
            break;
    }
    ThrongGate *gates = g_new(ThrongGate, search.count);
    for (int i = 0; i < search.count; i++)
        gates[i] = gate_of(&search, i + 1);
    *(sinks ? &flows->sinks : &flows->sources) = gates;
    *(sinks ? &flows->sink_count : &flows->source_count) = search.count;
}

static double distance_outside(ThrongPoints outline, ThrongPoint at) {
    double least = throng_polygon_contains(outline, at) ? 0 : INFINITY;
    for (int i = 0; i < outline.count && least > 0; i++) {
        ThrongPoint a = outline.points[i], b = outline.points[(i + 1) % outline.count];
        least = fmin(least, throng_segment_distance(a, b, at));
    }
    return least;
}

/* The id of the gate at a place, or 0. Of gates that overlap there, the one whose middle is nearest. */
static int gate_at(const ThrongGate *gates, int count, ThrongPoint at, double reach_m) {
    int id = 0;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        double outside = distance_outside(gates[i].outline, at), apart = outside + throng_distance(gates[i].at, at);
        if (outside <= reach_m && apart < least) {
            id = gates[i].id;
            least = apart;
        }
    }
    return id;
}

static void add_trips(ThrongFlows *flows, int source, int sink, double people) {
    flows->trips[source * (flows->sink_count + 1) + sink] += people;
    if (source)
        flows->sources[source - 1].people += people;
    if (sink)
        flows->sinks[sink - 1].people += people;
}

void throng_gates_find(ThrongFlows *flows, const ThrongField *field, const ThrongBundle *const *bundles,
                       const double *carried, const ThrongTracks *trajectories, ThrongBundleRules rules) {
    find_gates(flows, field, bundles, trajectories, false, RADIUS_MATCHES * rules.match_m);
    find_gates(flows, field, bundles, trajectories, true, RADIUS_MATCHES * rules.match_m);
    flows->trips = g_new0(double, (size_t)(flows->source_count + 1) * (flows->sink_count + 1));
    flows->already_there = g_new0(double, flows->sink_count + 1);
    flows->still_there = g_new0(double, flows->source_count + 1);
    flows->trips_from_tracks = trajectories != NULL;
    for (int i = 0; !trajectories && i < flows->flow_count; i++)
        if (!flows->flows[i].closed)
            add_trips(flows, flows->flows[i].source, flows->flows[i].sink, carried[i]);
    for (int i = 0; i < throng_tracks_count(trajectories); i++) {
        ThrongTrack track = throng_tracks_load(trajectories, i);
        int source = gate_at(flows->sources, flows->source_count, track.at[0], rules.match_m);
        int sink = gate_at(flows->sinks, flows->sink_count, track.at[track.count - 1], rules.match_m);
        bool already = !source && at_limit(trajectories, &track, false),
             still = !sink && at_limit(trajectories, &track, true);
        add_trips(flows, source, sink, 1);
        flows->already_there[sink] += already;
        flows->still_there[source] += still;
        flows->throughout += already && still;
        throng_track_clear(&track);
    }
}
