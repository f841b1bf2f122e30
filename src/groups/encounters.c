#include "groups/encounters.h"

#include "core/neighbours.h"

static const double STEP_S = 0.4;
static const double HALF_WINDOW_S = 0.6;
static const double STANDING_M_S = 0.15, WALKING_M_S = 0.45;
/* Up to this difference of velocity two people can be together; up to the smaller one, they keep the same pace. */
static const double TOGETHER_SLIP_M_S = 0.7, COMPANY_SLIP_M_S = 0.5;
static const double COMPANY_RADIUS_M = 3;
/* Someone's lane runs from and to these distances ahead and behind, and this far to either side. */
static const double LANE_FROM_M = 2.5, LANE_TO_M = 6, LANE_HALF_WIDTH_M = 1;
/* Nearer than shoulder to shoulder says no more. */
static const double CLOSEST_M = 0.6;
static const double LEAST_TOGETHER_SHARE = 0.3;
/* With more company than this, no one chooses their neighbours: the time counts neither for nor against a pair that
 * met before and stays within arm's reach. */
static const int PACKED_COMPANY = 24;
static const double PACKED_REACH_M = 1.2;

typedef struct {
    int together, packed; /* looks */
    float closeness, lead, slip, walking, company, lane;
} Sums;

typedef struct {
    ThrongPoint source, sink;
    GHashTable *met; /* Sums by the index of a later track; only while the person is there */
} Person;

/* Someone present at one look. */
typedef struct {
    ThrongPoint velocity;
    int index, company;
    int lane; /* -1 until it is needed */
} Walker;

typedef struct {
    const ThrongTracks *tracks;
    double fps, reach_m;
    int step;
    Person *people;
    float *free_s;
    GArray *places, *walkers; /* of ThrongPoint and Walker, alike in order */
    GArray *near, *pairs;     /* of int; `pairs` holds two places in `walkers` for each */
    GArray *encounters;
} Search;

int throng_encounter_step(double fps) {
    return (int)CLAMP(round(STEP_S * fps), 1, 1e6);
}

ThrongPoint throng_encounter_velocity(const ThrongTrack *track, int frame, double fps) {
    int half_window = (int)CLAMP(round(HALF_WINDOW_S * fps), 1, 1e6);
    return track->count > 1 ? throng_track_velocity(track, frame, half_window, fps) : (ThrongPoint){0, 0};
}

double throng_encounter_walking(ThrongPoint velocity) {
    double share = (throng_length(velocity) - STANDING_M_S) / (WALKING_M_S - STANDING_M_S);
    return CLAMP(share, 0, 1);
}

static bool within(ThrongPoint a, ThrongPoint b, double limit) {
    ThrongPoint apart = throng_subtract(a, b);
    return throng_dot(apart, apart) < limit * limit;
}

static int looks_at(const Search *search, int first_frame, int last_frame) {
    int origin = throng_tracks_first_frame(search->tracks);
    return (last_frame - origin) / search->step - (first_frame - origin + search->step - 1) / search->step + 1;
}

static void conclude_pair(Search *search, int first, int second, const Sums *sums) {
    ThrongTrack a = throng_tracks_peek(search->tracks, first), b = throng_tracks_peek(search->tracks, second);
    int a_last = throng_track_last_frame(&a), b_last = throng_track_last_frame(&b);
    int shared = looks_at(search, MAX(a.first_frame, b.first_frame), MIN(a_last, b_last)) - sums->packed;
    int either = looks_at(search, MIN(a.first_frame, b.first_frame), MAX(a_last, b_last)) - sums->packed;
    float together = (float)sums->together, share = together / (float)shared;
    if (sums->together < 2 || share < LEAST_TOGETHER_SHARE)
        return;
    const Person *one = &search->people[first], *other = &search->people[second];
    ThrongEncounter encounter = {
        .first = first,
        .second = second,
        .shared_s = (float)(shared * search->step / search->fps),
        .together_share = share,
        .overlap = together / (float)either,
        .source_gap =
            (float)(throng_distance(one->source, other->source) + abs(a.first_frame - b.first_frame) / search->fps),
        .sink_gap = (float)(throng_distance(one->sink, other->sink) + abs(a_last - b_last) / search->fps),
        .spacing_m = together / sums->closeness,
        .lead_m = sums->lead / together,
        .slip_m_s = sums->slip / together,
        .standing_share = 1 - sums->walking / together,
        .company = sums->company / together,
        .lane = sums->lane / together,
    };
    g_array_append_val(search->encounters, encounter);
}

static void conclude_person(Search *search, int index) {
    g_autoptr(GHashTable) met = g_steal_pointer(&search->people[index].met);
    if (!met)
        return;
    GHashTableIter each;
    void *other = NULL, *sums = NULL;
    for (g_hash_table_iter_init(&each, met); g_hash_table_iter_next(&each, &other, &sums);)
        conclude_pair(search, index, GPOINTER_TO_INT(other), sums);
}

static void conclude_those_gone(Search *search, int frame) {
    for (guint i = 0; i < search->walkers->len; i++) {
        int index = g_array_index(search->walkers, Walker, i).index;
        ThrongTrack track = throng_tracks_peek(search->tracks, index);
        if (throng_track_last_frame(&track) < frame)
            conclude_person(search, index);
    }
}

static void take_walkers(Search *search, const ThrongSweep *sweep, int frame) {
    g_array_set_size(search->places, sweep->count);
    g_array_set_size(search->walkers, sweep->count);
    for (int i = 0; i < sweep->count; i++) {
        const ThrongTrack *track = &sweep->present[i];
        search->people[sweep->indices[i]].source = track->at[0];
        search->people[sweep->indices[i]].sink = track->at[track->count - 1];
        g_array_index(search->places, ThrongPoint, i) = track->at[frame - track->first_frame];
        g_array_index(search->walkers, Walker, i) =
            (Walker){throng_encounter_velocity(track, frame, search->fps), sweep->indices[i], 0, -1};
    }
}

/* Counts the company of one walker, and lists the pairs in which they are the first. */
static void look_around(Search *search, const ThrongNeighbours *neighbours, int i) {
    const ThrongPoint *at = &g_array_index(search->places, ThrongPoint, 0);
    Walker *walkers = &g_array_index(search->walkers, Walker, 0), *self = &walkers[i];
    throng_neighbours_within(neighbours, at[i], MAX(COMPANY_RADIUS_M, search->reach_m), search->near);
    const int *near = &g_array_index(search->near, int, 0);
    int company = -1;
    for (guint k = 0; k < search->near->len; k++)
        company += within(self->velocity, walkers[near[k]].velocity, COMPANY_SLIP_M_S) &&
                   within(at[i], at[near[k]], COMPANY_RADIUS_M);
    self->company = company;
    bool packed = company > PACKED_COMPANY;
    search->free_s[self->index] += packed ? 0 : (float)(search->step / search->fps);
    if (packed && !search->people[self->index].met)
        return;
    for (guint k = 0; k < search->near->len; k++) {
        const Walker *other = &walkers[near[k]];
        if (within(at[i], at[near[k]], packed ? PACKED_REACH_M : search->reach_m) && other->index > self->index &&
            within(self->velocity, other->velocity, TOGETHER_SLIP_M_S))
            g_array_append_vals(search->pairs, (int[]){i, near[k]}, 2);
    }
}

static int lane_of(Search *search, const ThrongNeighbours *neighbours, int i) {
    const ThrongPoint *at = &g_array_index(search->places, ThrongPoint, 0);
    Walker *walkers = &g_array_index(search->walkers, Walker, 0), *self = &walkers[i];
    if (self->lane >= 0)
        return self->lane;
    self->lane = 0;
    double widest = LANE_HALF_WIDTH_M * throng_length(self->velocity);
    throng_neighbours_within(neighbours, at[i], LANE_TO_M, search->near);
    for (guint k = 0; k < search->near->len; k++) {
        int other = g_array_index(search->near, int, k);
        self->lane += fabs(throng_cross(self->velocity, throng_subtract(at[other], at[i]))) < widest &&
                      !within(at[i], at[other], LANE_FROM_M) &&
                      within(self->velocity, walkers[other].velocity, COMPANY_SLIP_M_S);
    }
    return self->lane;
}

static void add_look(Search *search, const ThrongNeighbours *neighbours, int i, int j) {
    const Walker *a = &g_array_index(search->walkers, Walker, i), *b = &g_array_index(search->walkers, Walker, j);
    GHashTable **met = &search->people[a->index].met;
    Sums *sums = *met ? g_hash_table_lookup(*met, GINT_TO_POINTER(b->index)) : NULL;
    if (MAX(a->company, b->company) > PACKED_COMPANY) {
        if (sums)
            sums->packed++;
        return;
    }
    if (!*met)
        *met = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    if (!sums) {
        sums = g_new0(Sums, 1);
        g_hash_table_insert(*met, GINT_TO_POINTER(b->index), sums);
    }
    ThrongPoint apart =
        throng_subtract(g_array_index(search->places, ThrongPoint, i), g_array_index(search->places, ThrongPoint, j));
    ThrongPoint velocity = throng_between(a->velocity, b->velocity, 0.5);
    double walking = throng_encounter_walking(velocity), distance = throng_length(apart);
    sums->together++;
    sums->closeness += (float)(1 / MAX(distance, CLOSEST_M));
    if (walking > 0)
        sums->lead += (float)(walking * fabs(throng_dot(apart, velocity)) / throng_length(velocity));
    sums->slip += (float)throng_distance(a->velocity, b->velocity);
    sums->walking += (float)walking;
    sums->lane += (float)(lane_of(search, neighbours, i) + lane_of(search, neighbours, j)) / 2;
    sums->company += (float)(a->company + b->company) / 2;
}

static void look(Search *search) {
    int count = (int)search->walkers->len;
    if (count == 0)
        return;
    g_autoptr(ThrongNeighbours) neighbours =
        throng_neighbours_new(&g_array_index(search->places, ThrongPoint, 0), count, COMPANY_RADIUS_M / 2);
    g_array_set_size(search->pairs, 0);
    for (int i = 0; i < count; i++)
        look_around(search, neighbours, i);
    for (guint k = 0; k < search->pairs->len; k += 2)
        add_look(search, neighbours, g_array_index(search->pairs, int, k), g_array_index(search->pairs, int, k + 1));
}

GArray *throng_encounters_find(const ThrongTracks *trajectories, double reach_m, float *free_s) {
    memset(free_s, 0, throng_tracks_count(trajectories) * sizeof *free_s);
    g_autofree Person *people = g_new0(Person, throng_tracks_count(trajectories) + 1);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    g_autoptr(GArray) walkers = g_array_new(FALSE, FALSE, sizeof(Walker));
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(int));
    double fps = throng_tracks_clock(trajectories).fps;
    Search search = {
        .tracks = trajectories,
        .fps = fps,
        .reach_m = reach_m,
        .step = throng_encounter_step(fps),
        .people = people,
        .free_s = free_s,
        .places = places,
        .walkers = walkers,
        .near = near,
        .pairs = pairs,
        .encounters = g_array_new(FALSE, FALSE, sizeof(ThrongEncounter)),
    };
    ThrongSweep sweep = {.tracks = trajectories};
    int last_frame = throng_tracks_last_frame(trajectories);
    for (int frame = throng_tracks_first_frame(trajectories); frame <= last_frame; frame += search.step) {
        conclude_those_gone(&search, frame);
        throng_sweep_to(&sweep, frame);
        take_walkers(&search, &sweep, frame);
        look(&search);
    }
    conclude_those_gone(&search, G_MAXINT);
    throng_sweep_clear(&sweep);
    return search.encounters;
}
