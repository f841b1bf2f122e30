#include "flow/paths/flows.h"

#include "flow/paths/flow_totals.h"
#include "flow/paths/gates.h"
#include "flow/paths/joining.h"
#include "flow/paths/legs.h"
#include "flow/paths/particles.h"

/* Paths are found in a sample of the tracks, so that neither time nor memory grows with the square of the input. */
enum {
    SAMPLED_TRACKS = 1200,
    TRACKS_A_WINDOW = 200,
    /* Tracklets are joined within a window, which closes when it has either so many or so many time segments. */
    TRACKLETS_A_WINDOW = 8000,
    SEGMENTS_A_WINDOW = 60,
    SAMPLED_SLICES = 64,
    STEPS_A_SPREAD = 8
};

static const double SHORTEST_STEP_M = 0.5;
/* In a place so large that steps are longer than this, distances in the settings grow with them. */
static const double USUAL_STEP_M = 1.5;
/* A flow passes a place that lies within this of its edge, for people who head within this cosine of it. */
static const double PASSING_M = 2, SAME_WAY = 0.5;

const ThrongSetting throng_flow_settings[] = {
    THRONG_SWITCH(ThrongFlowSettings, particles, false,
                  "Find paths by particle advection even where people were tracked."),
    THRONG_SWITCH(ThrongFlowSettings, join, true, "Join tracklets into long tracks. Without it, flows come in pieces."),
    THRONG_NUMBER(ThrongFlowSettings, tracklet_s, 3, 1, 60,
                  "How long particles are carried. Larger values keep crossing streams apart and miss short visits."),
    THRONG_NUMBER(ThrongFlowSettings, match_m, 2, 0.2, 50,
                  "How near a track must pass to a flow to match it. Larger values give fewer, wider flows."),
    THRONG_NUMBER(ThrongFlowSettings, least_likeness, 0.55, 0, 0.9,
                  "The share of a track that must match for it to join a flow. Larger values give more flows."),
    THRONG_NUMBER(
        ThrongFlowSettings, gap_m, 3, 0.1, 50,
        "Parallel streams with no more than this between them are one flow. Smaller values report each lane."),
    THRONG_NUMBER(ThrongFlowSettings, least_share, 0.03, 0, 0.5,
                  "The share of the moving people that a flow needs. Smaller values report rarer paths, up to 12."),
    {0},
};

ThrongFlowSettings throng_flow_defaults(void) {
    ThrongFlowSettings settings = {.conflict = throng_conflict_defaults()};
    throng_settings_reset(throng_flow_settings, &settings);
    return settings;
}

/* The root mean square distance of people from their middle: the size of the place. */
static double spread_of(const ThrongField *field) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    ThrongPoint sum = {0, 0};
    double people = 0, squares = 0;
    for (int slice = 0; slice < throng_field_slices(field); slice += 1 + throng_field_slices(field) / SAMPLED_SLICES) {
        throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            ThrongPoint at = throng_subtract(parcel->at, field->grid.origin);
            people += parcel->people;
            sum = throng_add(sum, throng_scale(at, parcel->people));
            squares += parcel->people * throng_dot(at, at);
        }
    }
    return people > 0 ? sqrt(fmax(0, squares / people - throng_dot(sum, sum) / (people * people))) : 0;
}

static ThrongBundleRules rules_for(const ThrongField *field, ThrongFlowSettings settings) {
    double step_m = MAX(SHORTEST_STEP_M, spread_of(field) / STEPS_A_SPREAD);
    double coarseness = MAX(1, step_m / USUAL_STEP_M);
    return (ThrongBundleRules){step_m, coarseness * settings.match_m, coarseness * settings.gap_m,
                               settings.least_likeness};
}

static void track_particles(const ThrongField *field, ThrongFlowSettings settings, double step_m, GArray *tracks) {
    int64_t slices = throng_field_slices(field);
    int segments = (int)CLAMP(round(slices * field->slice_s / settings.tracklet_s), 1, MAX(slices, 1));
    g_autoptr(GArray) tracklets = throng_trails_new();
    ThrongJoining joining = {{field->start_s, field->start_s}, step_m, false, TRACKS_A_WINDOW, settings.join};
    for (int done = 1, joined = 0; done <= segments; done++) {
        int end = (int)(slices * done / segments);
        throng_particles_advect(field, (int)(slices * (done - 1) / segments), end, tracklets);
        if (done < segments && tracklets->len < TRACKLETS_A_WINDOW && done - joined < SEGMENTS_A_WINDOW)
            continue;
        joining.times_s[0] = joining.times_s[1];
        joining.times_s[1] = field->start_s + end * field->slice_s;
        throng_tracklets_join(tracklets, joining, tracks);
        joined = done;
        g_array_set_size(tracklets, 0);
        if (tracks->len > 4 * SAMPLED_TRACKS)
            throng_trails_thin(tracks, 2 * SAMPLED_TRACKS);
    }
    throng_trails_thin(tracks, SAMPLED_TRACKS);
}

/* Legs are joined too: a short recording holds only parts of people's ways. */
static void track_people(const ThrongTracks *trajectories, ThrongFlowSettings settings, double step_m, GArray *tracks) {
    ThrongClock clock = throng_tracks_clock(trajectories);
    g_autoptr(GArray) legs = throng_trails_new();
    for (int i = 0; i < throng_tracks_count(trajectories); i++) {
        ThrongTrack track = throng_tracks_load(trajectories, i);
        int before = (int)legs->len;
        throng_track_legs(&track, clock, step_m, legs);
        throng_track_clear(&track);
        for (int k = (int)legs->len - 1; k >= before; k--)
            if (!(g_array_index(legs, ThrongTrail, k).weight > 0))
                g_array_remove_index(legs, k);
        if (legs->len > 8 * SAMPLED_TRACKS)
            throng_trails_thin(legs, 4 * SAMPLED_TRACKS);
    }
    double start_s = throng_clock_time(clock, throng_tracks_first_frame(trajectories));
    double end_s = throng_clock_time(clock, throng_tracks_last_frame(trajectories));
    throng_tracklets_join(legs, (ThrongJoining){{start_s, end_s}, step_m, true, SAMPLED_TRACKS, settings.join}, tracks);
}

static void keep_largest(GArray *bundles, double least_share) {
    double total = 0;
    for (guint i = 0; i < bundles->len; i++)
        total += g_array_index(bundles, ThrongBundle, i).centre.weight;
    guint kept = 0;
    while (kept < MIN(bundles->len, THRONG_MOST_FLOWS) &&
           g_array_index(bundles, ThrongBundle, kept).centre.weight >= least_share * total)
        kept++;
    g_array_set_size(bundles, kept);
}

bool throng_flows_find(ThrongFlows *flows, const ThrongField *field, const ThrongTracks *trajectories,
                       ThrongFlowSettings settings, ThrongError *error) {
    ThrongBundleRules rules = rules_for(field, settings);
    const ThrongTracks *whole = throng_tracks_cover(trajectories, field) ? trajectories : NULL;
    const ThrongTracks *followed = settings.particles ? NULL : whole;
    g_autoptr(GArray) tracks = throng_trails_new();
    if (followed)
        track_people(followed, settings, rules.step_m, tracks);
    else
        track_particles(field, settings, rules.step_m, tracks);
    g_autoptr(GArray) bundles = throng_bundles_find(tracks, rules);
    keep_largest(bundles, settings.least_share);

    const ThrongBundle *ordered[THRONG_MOST_FLOWS];
    double carried[THRONG_MOST_FLOWS];
    ThrongMembers *members = throng_members_new(field, trajectories, followed != NULL, bundles, rules);
    *flows = (ThrongFlows){.from_tracks = followed != NULL};
    bool kept = throng_flows_tally(flows, field, members, bundles, settings, ordered, carried, error);
    flows->track_flows = g_new0(uint8_t, throng_tracks_count(trajectories));
    for (int index = 0; index < throng_tracks_count(trajectories); index++)
        for (int i = 0, bundle = throng_members_main_flow(members, index); i < flows->flow_count && bundle >= 0; i++)
            if (ordered[i] == &g_array_index(bundles, ThrongBundle, bundle))
                flows->track_flows[index] = (uint8_t)flows->flows[i].id;
    throng_members_free(members);
    throng_gates_find(flows, field, ordered, carried, whole, rules);
    return kept;
}

void throng_flows_people(const ThrongFlows *flows, int slice, float *people) {
    size_t size = flows->flow_count * sizeof *people;
    throng_spill_read(flows->people, (int64_t)(slice * size), people, size);
}

double throng_flows_other_share(const ThrongFlows *flows) {
    double share = 1;
    for (int i = 0; i < flows->flow_count; i++)
        share -= flows->flows[i].share;
    return MAX(share, 0);
}

/* Each is rounded down, and the points left over go to the largest remainders. */
void throng_flows_percents(const ThrongFlows *flows, int percents[THRONG_MOST_FLOWS + 1]) {
    double remainders[THRONG_MOST_FLOWS + 1] = {0};
    int left = 100;
    for (int id = 0; id <= flows->flow_count; id++) {
        double percent = 100 * (id ? flows->flows[id - 1].share : throng_flows_other_share(flows));
        left -= percents[id] = (int)percent;
        remainders[id] = percent - percents[id];
    }
    for (; left > 0; left--) {
        int largest = 0;
        for (int id = 1; id <= flows->flow_count; id++)
            largest = remainders[id] > remainders[largest] ? id : largest;
        percents[largest]++;
        remainders[largest]--;
    }
}

/* 0 on the flow's centre and 1 at the limit of passing; infinite if the flow goes another way there. */
static double remoteness(const ThrongFlow *flow, ThrongPoint at, ThrongPoint velocity) {
    ThrongPoint along = {0, 0};
    double least = INFINITY;
    for (int i = !flow->closed; i < flow->path.count; i++) {
        ThrongPoint from = flow->path.points[(i + flow->path.count - 1) % flow->path.count], to = flow->path.points[i];
        ThrongPoint apart = throng_subtract(at, throng_between(from, to, 0.5));
        along = throng_dot(apart, apart) < least ? throng_subtract(to, from) : along;
        least = MIN(least, throng_dot(apart, apart));
    }
    bool same_way = throng_dot(along, velocity) > SAME_WAY * throng_length(along) * throng_length(velocity);
    return same_way ? sqrt(least) / (flow->width_m / 2 + MAX(PASSING_M, throng_length(along))) : INFINITY;
}

int throng_flows_at(const ThrongFlows *flows, ThrongPoint at, ThrongPoint velocity) {
    int id = 0;
    double least = 1;
    for (int i = 0; i < flows->flow_count && throng_length(velocity) >= THRONG_MOVING_M_S; i++) {
        double value = remoteness(&flows->flows[i], at, velocity);
        id = value < least ? flows->flows[i].id : id;
        least = MIN(least, value);
    }
    return id;
}

void throng_flows_clear(ThrongFlows *flows) {
    for (int i = 0; i < flows->flow_count; i++)
        throng_points_clear(&flows->flows[i].path);
    for (int i = 0; i < flows->source_count; i++)
        throng_points_clear(&flows->sources[i].outline);
    for (int i = 0; i < flows->sink_count; i++)
        throng_points_clear(&flows->sinks[i].outline);
    g_free(flows->flows);
    g_free(flows->sources);
    g_free(flows->sinks);
    g_free(flows->conflicts);
    g_free(flows->trips);
    g_free(flows->already_there);
    g_free(flows->still_there);
    g_free(flows->track_flows);
    throng_spill_free(flows->people);
    *flows = (ThrongFlows){0};
}
