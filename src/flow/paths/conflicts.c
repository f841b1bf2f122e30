#include "flow/paths/conflicts.h"

#include "core/neighbours.h"

enum {
    PAIRS = THRONG_MOST_FLOWS * THRONG_MOST_FLOWS,
    MOST_PERIODS = 100 /* of one pair: in a long run, periods with longer pauses between them count as one */
};

/* The cosine of the angle from which flows cross, and do not merge: 70°. */
static const double CROSSING = 0.34;
/* Slower people mill about, and their headings clash only from 120°. */
static const double MILLING_M_S = 0.3, OPPOSING = -0.5;
static const double LEAST_S = 2, PAUSE_S = 3;

/* The people of one flow who are within reach of another. */
typedef struct {
    double people;
    ThrongPoint sum;
} Side;

typedef struct {
    int first, last, slices; /* slices in which it held; 0 while there is no period */
    Side both;
} Period;

struct ThrongConflicts {
    const ThrongField *field;
    int flow_count;
    ThrongFlowSettings settings;
    Period periods[PAIRS];
    GArray *found, *near, *places;
};

ThrongConflicts *throng_conflicts_new(const ThrongField *field, int flow_count, ThrongFlowSettings settings) {
    ThrongConflicts *conflicts = g_new(ThrongConflicts, 1);
    *conflicts = (ThrongConflicts){
        .field = field,
        .flow_count = flow_count,
        .settings = settings,
        .found = g_array_new(FALSE, FALSE, sizeof(ThrongConflict)),
        .near = g_array_new(FALSE, FALSE, sizeof(int)),
        .places = g_array_new(FALSE, FALSE, sizeof(ThrongPoint)),
    };
    return conflicts;
}

static bool clash(const ThrongMember *a, const ThrongMember *b) {
    return throng_dot(a->heading, b->heading) < (MIN(a->speed_m_s, b->speed_m_s) > MILLING_M_S ? CROSSING : OPPOSING);
}

/* A fraction of an opponent, as optical flow's noise leaves, puts only that fraction of a person in conflict. */
static void find_sides(ThrongConflicts *conflicts, const GArray *list, Side *sides) {
    const ThrongMember *members = (ThrongMember *)list->data;
    ThrongPoint *places = (ThrongPoint *)g_array_set_size(conflicts->places, list->len)->data;
    for (guint i = 0; i < list->len; i++)
        places[i] = members[i].at;
    double reach = MAX(conflicts->settings.conflict_reach_m, conflicts->field->grid.cell_m);
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, (int)list->len, reach);
    for (const ThrongMember *one = members; one < members + list->len; one++) {
        float opponents[THRONG_MOST_FLOWS] = {0};
        throng_neighbours_within(neighbours, one->at, reach, conflicts->near);
        for (guint k = 0; k < conflicts->near->len; k++) {
            const ThrongMember *other = &members[g_array_index(conflicts->near, int, k)];
            if (other->flow != one->flow && clash(one, other))
                opponents[other->flow] += other->people;
        }
        for (int flow = 0; flow < conflicts->flow_count; flow++) {
            Side *side = &sides[one->flow * THRONG_MOST_FLOWS + flow];
            double people = one->people * MIN(1, opponents[flow]);
            side->people += people;
            side->sum = throng_add(side->sum, throng_scale(one->at, people));
        }
    }
}

static void end_period(ThrongConflicts *conflicts, int pair) {
    Period period = conflicts->periods[pair];
    const ThrongField *field = conflicts->field;
    conflicts->periods[pair] = (Period){0};
    if (period.slices * field->slice_s < LEAST_S)
        return;
    ThrongConflict conflict = {
        .flows = {pair / THRONG_MOST_FLOWS, pair % THRONG_MOST_FLOWS},
        .at = throng_scale(period.both.sum, 1 / period.both.people),
        .start_s = field->start_s + period.first * field->slice_s,
        .end_s = field->start_s + (period.last + 1) * field->slice_s,
        .people = period.both.people / period.slices,
    };
    g_array_append_val(conflicts->found, conflict);
}

void throng_conflicts_add(ThrongConflicts *conflicts, int slice, const GArray *members) {
    if (conflicts->flow_count < 2 || !members->len)
        return;
    Side sides[PAIRS] = {0};
    find_sides(conflicts, members, sides);
    double pause =
        MAX(PAUSE_S / conflicts->field->slice_s, (double)throng_field_slices(conflicts->field) / MOST_PERIODS);
    for (int a = 0; a < conflicts->flow_count; a++) {
        for (int b = a + 1; b < conflicts->flow_count; b++) {
            int pair = a * THRONG_MOST_FLOWS + b;
            Side one = sides[pair], other = sides[b * THRONG_MOST_FLOWS + a];
            if (MIN(one.people, other.people) < conflicts->settings.conflict_people)
                continue;
            Period *period = &conflicts->periods[pair];
            if (slice - period->last - 1 > pause)
                end_period(conflicts, pair);
            period->first = period->slices++ ? period->first : slice;
            period->last = slice;
            period->both.people += one.people + other.people;
            period->both.sum = throng_add(period->both.sum, throng_add(one.sum, other.sum));
        }
    }
}

static int by_start(const void *a, const void *b) {
    double first = ((const ThrongConflict *)a)->start_s, second = ((const ThrongConflict *)b)->start_s;
    return (first > second) - (first < second);
}

GArray *throng_conflicts_finish(ThrongConflicts *conflicts) {
    for (int pair = 0; pair < PAIRS; pair++)
        end_period(conflicts, pair);
    GArray *found = conflicts->found;
    g_array_sort(found, by_start);
    g_array_unref(conflicts->near);
    g_array_unref(conflicts->places);
    g_free(conflicts);
    return found;
}
