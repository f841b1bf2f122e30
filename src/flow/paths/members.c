#include "flow/paths/members.h"

#include "flow/paths/legs.h"
#include "flow/paths/particles.h"

enum {
    SHARING_ROUNDS = 3
};

/* A track claims the ground this far to either side, for people who head within this cosine of it. */
static const double CLAIM_M = 1.5, SAME_WAY = 0.25;
static const double LEAST_PORTION = 0.05;
static const double SPEED_WINDOW_S = 1;
/* The direction of anyone slower is mostly sway: they are taken to head as their flow does. */
static const double SHUFFLING_M_S = 0.4;
/* Someone who gets on more slowly than this for so long, both before and after, stands. A queue is faster. */
static const double QUEUEING_M_S = 0.05, STANDING_S = 10;

/* A flow's hold on one cell. */
typedef struct {
    float density; /* its share of the flow's tracks */
    float x, y;    /* their mean heading */
    int station;   /* one more than the index of the nearest; 0 until it is needed */
} Claim;

typedef struct {
    double start_s;
    int flow;
} Leg;

struct ThrongMembers {
    const ThrongField *field;
    const GArray *bundles;
    int flow_count;
    Claim *claims; /* by cell, then flow */
    GArray *parcels, *likelihoods;
    ThrongSweep sweep;
    GArray *legs;    /* of every trajectory in turn */
    int *first_legs; /* for each trajectory, and one more */
};

static const ThrongBundle *bundle_of(const ThrongMembers *members, int flow) {
    return &g_array_index(members->bundles, ThrongBundle, flow);
}

static Claim *claim_of(const ThrongMembers *members, int cell, int flow) {
    return &members->claims[(size_t)cell * members->flow_count + flow];
}

static double claim_around(ThrongMembers *members, int flow, ThrongPathPoint station, double weight, double radius) {
    const ThrongGrid *grid = &members->field->grid;
    ThrongPoint at = throng_scale(throng_subtract(station.at, grid->origin), 1 / grid->cell_m);
    double cells = radius / grid->cell_m, total = 0;
    for (int y = (int)MAX(0, at.y - cells); y < MIN(grid->rows, at.y + cells); y++) {
        for (int x = (int)MAX(0, at.x - cells); x < MIN(grid->columns, at.x + cells); x++) {
            double nearness = 1 - (throng_square(x + 0.5 - at.x) + throng_square(y + 0.5 - at.y)) / (cells * cells);
            float share = (float)(weight * MAX(0, nearness));
            Claim *claim = claim_of(members, y * grid->columns + x, flow);
            claim->density += share;
            claim->x += share * (float)station.heading.x;
            claim->y += share * (float)station.heading.y;
            total += share;
        }
    }
    return total;
}

static void claim_ground(ThrongMembers *members, int flow, double step_m) {
    const GPtrArray *tracks = bundle_of(members, flow)->members;
    double total = 0, radius = MAX(CLAIM_M, 1.5 * MAX(step_m, members->field->grid.cell_m));
    for (guint i = 0; i < tracks->len; i++) {
        const ThrongTrail *track = tracks->pdata[i];
        for (int k = 0; k < track->count; k++)
            total += claim_around(members, flow, track->stations[k], track->weight / track->count, radius);
    }
    for (int cell = 0; cell < throng_grid_size(&members->field->grid); cell++) {
        Claim *claim = claim_of(members, cell, flow);
        float length = hypotf(claim->x, claim->y);
        *claim =
            length > 0 ? (Claim){(float)(claim->density / total), claim->x / length, claim->y / length, 0} : (Claim){0};
    }
}

enum {
    NO_FLOW = -1,
    STAYS_PUT = -2
};

static void match_legs(ThrongMembers *members, const ThrongTracks *trajectories, ThrongBundleRules rules) {
    g_autoptr(GArray) trails = throng_trails_new();
    members->first_legs = g_new0(int, throng_tracks_count(trajectories) + 1);
    for (int index = 0; index < throng_tracks_count(trajectories); index++) {
        ThrongTrack track = throng_tracks_load(trajectories, index);
        throng_track_legs(&track, throng_tracks_clock(trajectories), rules.step_m, g_array_set_size(trails, 0));
        throng_track_clear(&track);
        for (guint i = 0; i < trails->len; i++) {
            const ThrongTrail *trail = &g_array_index(trails, ThrongTrail, i);
            Leg leg = {trail->times_s[0],
                       trail->count ? throng_bundles_match(members->bundles, trail, rules) : STAYS_PUT};
            g_array_append_val(members->legs, leg);
        }
        members->first_legs[index + 1] = (int)members->legs->len;
    }
}

ThrongMembers *throng_members_new(const ThrongField *field, const ThrongTracks *trajectories, const GArray *bundles,
                                  ThrongBundleRules rules) {
    ThrongMembers *members = g_new(ThrongMembers, 1);
    *members = (ThrongMembers){
        .field = field,
        .bundles = bundles,
        .flow_count = (int)bundles->len,
        .claims = g_new0(Claim, (size_t)throng_grid_size(&field->grid) * bundles->len + 1),
        .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
        .likelihoods = g_array_new(FALSE, FALSE, sizeof(float)),
        .sweep = {.tracks = trajectories},
        .legs = g_array_new(FALSE, FALSE, sizeof(Leg)),
    };
    if (trajectories)
        match_legs(members, trajectories, rules);
    for (int flow = 0; !trajectories && flow < members->flow_count; flow++)
        claim_ground(members, flow, rules.step_m);
    return members;
}

void throng_members_free(ThrongMembers *members) {
    g_free(members->claims);
    g_array_unref(members->parcels);
    g_array_unref(members->likelihoods);
    throng_sweep_clear(&members->sweep);
    g_array_unref(members->legs);
    g_free(members->first_legs);
    g_free(members);
}

static void enlist(ThrongMembers *members, GArray *list, ThrongMember member) {
    const ThrongGrid *grid = &members->field->grid;
    int cell = throng_grid_cell(grid, member.at);
    Claim off_grid = {0}, *claim = cell < 0 ? &off_grid : claim_of(members, cell, member.flow);
    if (!claim->station)
        claim->station = 1 + throng_trail_nearest(&bundle_of(members, member.flow)->centre,
                                                  cell < 0 ? member.at : throng_grid_centre(grid, cell));
    member.station = claim->station - 1;
    if (isnan(member.heading.x))
        member.heading = bundle_of(members, member.flow)->centre.stations[member.station].heading;
    g_array_append_val(list, member);
}

static int flow_of(const ThrongMembers *members, int index, double time_s) {
    int leg = members->first_legs[index];
    while (leg + 1 < members->first_legs[index + 1] && g_array_index(members->legs, Leg, leg + 1).start_s <= time_s)
        leg++;
    return g_array_index(members->legs, Leg, leg).flow;
}

static bool stands(const ThrongTrack *track, int frame, double fps) {
    int now = frame - track->first_frame, span = (int)MIN(ceil(STANDING_S * fps), track->count);
    int before = MAX(now - span, 0), after = MIN(now + span, track->count - 1);
    return throng_distance(track->at[now], track->at[before]) <= QUEUEING_M_S * (now - before) / fps &&
           throng_distance(track->at[now], track->at[after]) <= QUEUEING_M_S * (after - now) / fps;
}

/* The people present share the slice's total, which may come from a better count than theirs. */
static double list_people(ThrongMembers *members, int slice, GArray *list) {
    ThrongClock clock = throng_tracks_clock(members->sweep.tracks);
    int frame = (int)floor(throng_field_time(members->field, slice) * clock.fps + clock.frame_at_zero + 1e-6);
    int half_window = (int)CLAMP(round(SPEED_WINDOW_S * clock.fps / 2), 1, 1e6), moving = 0;
    frame = MIN(frame, throng_tracks_last_frame(members->sweep.tracks));
    throng_sweep_to(&members->sweep, frame);
    float each = throng_field_people(members->field, slice) / (float)MAX(members->sweep.count, 1);
    for (int i = 0; i < members->sweep.count && each > 0; i++) {
        const ThrongTrack *track = &members->sweep.present[i];
        int flow = flow_of(members, members->sweep.indices[i], throng_clock_time(clock, frame));
        if (flow == STAYS_PUT || stands(track, frame, clock.fps))
            continue;
        moving++;
        ThrongPoint velocity = throng_track_velocity(track, frame, half_window, clock.fps);
        double speed = throng_length(velocity);
        ThrongPoint heading = throng_scale(velocity, speed > SHUFFLING_M_S ? 1 / speed : NAN);
        if (flow != NO_FLOW)
            enlist(members, list,
                   (ThrongMember){track->at[frame - track->first_frame], heading, each, (float)speed, flow, 0});
    }
    return (double)each * moving;
}

static void find_likelihoods(const ThrongMembers *members, const ThrongParcel *parcel, float *likelihoods) {
    int cell = throng_parcel_moves(parcel) ? throng_grid_cell(&members->field->grid, parcel->at) : -1;
    float speed = sqrtf(parcel->vx * parcel->vx + parcel->vy * parcel->vy);
    for (int flow = 0; flow < members->flow_count; flow++) {
        const Claim *claim = cell < 0 ? &(Claim){0} : claim_of(members, cell, flow);
        float agreement = (claim->x * parcel->vx + claim->y * parcel->vy) / speed - (float)SAME_WAY;
        likelihoods[flow] = agreement > 0 ? claim->density * agreement * agreement * agreement * agreement : 0;
    }
}

/* The speed is that along the way that the flow takes there: sway and noise would add to the plain speed. */
static ThrongMember member_of(const ThrongMembers *members, const ThrongParcel *parcel, int flow, float people) {
    const Claim *claim = claim_of(members, throng_grid_cell(&members->field->grid, parcel->at), flow);
    return (ThrongMember){parcel->at, {claim->x, claim->y}, people, claim->x * parcel->vx + claim->y * parcel->vy, flow,
                          0};
}

/* A parcel's portion for each flow; all 0 if no flow claims it. */
static void share_out(const float *likelihoods, const double *fullness, int count, double *portions) {
    double total = 0;
    for (int flow = 0; flow < count; flow++)
        total += portions[flow] = likelihoods[flow] * fullness[flow];
    double least = LEAST_PORTION * total;
    for (int flow = 0; flow < count; flow++) {
        total -= portions[flow] < least ? portions[flow] : 0;
        portions[flow] = portions[flow] < least ? 0 : portions[flow];
    }
    for (int flow = 0; flow < count && total > 0; flow++)
        portions[flow] /= total;
}

/* Expectation maximisation: where flows share a path, the parts that they do not share tell how full each is. */
static double list_parcels(ThrongMembers *members, int slice, GArray *list) {
    if (!throng_field_parcels(members->field, slice, members->parcels))
        return NAN;
    const ThrongParcel *parcels = (ThrongParcel *)members->parcels->data;
    size_t count = members->parcels->len, flows = members->flow_count;
    float *likelihoods = (float *)g_array_set_size(members->likelihoods, count * flows + 1)->data;
    double moving = 0, fullness[THRONG_MOST_FLOWS] = {0}, portions[THRONG_MOST_FLOWS];
    for (size_t i = 0; i < count; i++) {
        if (isnan(parcels[i].vx))
            return NAN;
        moving += throng_parcel_moves(&parcels[i]) ? parcels[i].people : 0;
        find_likelihoods(members, &parcels[i], likelihoods + i * flows);
    }
    for (size_t flow = 0; flow < flows; flow++)
        fullness[flow] = bundle_of(members, (int)flow)->centre.weight;
    for (int round = 1; round <= SHARING_ROUNDS; round++) {
        double found[THRONG_MOST_FLOWS] = {0};
        for (size_t i = 0; i < count; i++) {
            share_out(likelihoods + i * flows, fullness, (int)flows, portions);
            for (size_t flow = 0; flow < flows; flow++) {
                float people = (float)portions[flow] * parcels[i].people;
                found[flow] += people;
                if (round == SHARING_ROUNDS && people > 0)
                    enlist(members, list, member_of(members, &parcels[i], (int)flow, people));
            }
        }
        memcpy(fullness, found, sizeof found);
    }
    return moving;
}

double throng_members_list(ThrongMembers *members, int slice, GArray *list) {
    g_array_set_size(list, 0);
    return members->sweep.tracks ? list_people(members, slice, list) : list_parcels(members, slice, list);
}
