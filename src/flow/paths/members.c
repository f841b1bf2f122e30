#include "flow/paths/members.h"

#include "flow/paths/claims.h"
#include "flow/paths/jam.h"
#include "flow/paths/legs.h"

static const double SPEED_WINDOW_S = 1;
/* The direction of anyone slower is mostly sway: they are taken to head as their flow does. */
static const double SHUFFLING_M_S = 0.4;
/* Someone who gets on more slowly than this for so long, both before and after, stands. They have left their
 * flow, unless they are jammed. */
static const double QUEUEING_M_S = 0.05, STANDING_S = 10;

typedef struct {
    double start_s, end_s;
    int flow;
} Leg;

struct ThrongMembers {
    const ThrongField *field;
    const GArray *bundles;
    ThrongClaims *claims; /* NULL if the members are the trajectories */
    uint8_t *stations;    /* by cell, then flow: one more than the index of the nearest; 0 until it is needed */
    ThrongSweep sweep;
    GArray *legs;    /* of every trajectory in turn */
    int *first_legs; /* for each trajectory, and one more */
};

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
            Leg leg = {trail->times_s[0], trail->times_s[1],
                       trail->count ? throng_bundles_match(members->bundles, trail, rules) : STAYS_PUT};
            g_array_append_val(members->legs, leg);
        }
        members->first_legs[index + 1] = (int)members->legs->len;
    }
}

ThrongMembers *throng_members_new(const ThrongField *field, const ThrongTracks *trajectories, bool by_tracks,
                                  const GArray *bundles, ThrongBundleRules rules) {
    G_STATIC_ASSERT(THRONG_LONGEST_TRAIL < UINT8_MAX);
    ThrongMembers *members = g_new(ThrongMembers, 1);
    *members = (ThrongMembers){
        .field = field,
        .bundles = bundles,
        .claims = by_tracks ? NULL : throng_claims_new(field, bundles, rules.step_m),
        .stations = g_new0(uint8_t, (size_t)throng_grid_size(&field->grid) * bundles->len + 1),
        .sweep = {.tracks = trajectories},
        .legs = g_array_new(FALSE, FALSE, sizeof(Leg)),
    };
    match_legs(members, trajectories, rules);
    return members;
}

void throng_members_free(ThrongMembers *members) {
    throng_claims_free(members->claims);
    g_free(members->stations);
    throng_sweep_clear(&members->sweep);
    g_array_unref(members->legs);
    g_free(members->first_legs);
    g_free(members);
}

/* Finds the member's station, and gives it the flow's heading if it has none. */
static void place_on_centre(ThrongMembers *members, ThrongMember *member) {
    const ThrongGrid *grid = &members->field->grid;
    const ThrongTrail *centre = &g_array_index(members->bundles, ThrongBundle, member->flow).centre;
    int cell = throng_grid_cell(grid, member->at);
    uint8_t off_grid = 0;
    uint8_t *station = cell < 0 ? &off_grid : &members->stations[(size_t)cell * members->bundles->len + member->flow];
    if (!*station)
        *station = (uint8_t)(1 + throng_trail_nearest(centre, cell < 0 ? member->at : throng_grid_centre(grid, cell)));
    member->station = *station - 1;
    if (isnan(member->heading.x))
        member->heading = centre->stations[member->station].heading;
}

int throng_members_main_flow(const ThrongMembers *members, int index) {
    double seconds[THRONG_MOST_FLOWS] = {0};
    int best = NO_FLOW;
    for (int i = members->first_legs[index]; i < members->first_legs[index + 1]; i++) {
        Leg leg = g_array_index(members->legs, Leg, i);
        if (leg.flow < 0)
            continue;
        seconds[leg.flow] += leg.end_s - leg.start_s;
        best = best < 0 || seconds[leg.flow] > seconds[best] ? leg.flow : best;
    }
    return best;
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
    g_autoptr(ThrongJams) jams = throng_jams_new(members->field, slice);
    for (int i = 0; i < members->sweep.count && each > 0; i++) {
        const ThrongTrack *track = &members->sweep.present[i];
        int flow = flow_of(members, members->sweep.indices[i], throng_clock_time(clock, frame));
        ThrongPoint at = track->at[frame - track->first_frame];
        if (flow == STAYS_PUT || (stands(track, frame, clock.fps) && !(flow >= 0 && throng_jams_hold(jams, at))))
            continue;
        moving++;
        ThrongPoint velocity = throng_track_velocity(track, frame, half_window, clock.fps);
        double speed = throng_length(velocity);
        ThrongPoint heading = throng_scale(velocity, speed > SHUFFLING_M_S ? 1 / speed : NAN);
        if (flow != NO_FLOW)
            g_array_append_vals(list, &(ThrongMember){at, heading, each, (float)speed, flow, 0}, 1);
    }
    return (double)each * moving;
}

double throng_members_list(ThrongMembers *members, int slice, GArray *list) {
    g_array_set_size(list, 0);
    double moving =
        members->claims ? throng_claims_share(members->claims, slice, list) : list_people(members, slice, list);
    for (guint i = 0; i < list->len; i++)
        place_on_centre(members, &g_array_index(list, ThrongMember, i));
    return moving;
}
