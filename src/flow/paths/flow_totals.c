#include "flow/paths/flow_totals.h"

#include "flow/paths/centre.h"
#include "flow/paths/conflicts.h"

/* No flow is narrower than one walker. */
static const double NARROWEST_M = 0.6;
/* A flow is active while it holds this share of the most that it ever does. */
static const double ACTIVE_SHARE = 0.05;
/* What makes a way, and the share of everyone that makes a flow without being one. */
static const double SEVERAL = 2.6, LARGE_SHARE = 0.2;

/* Sums over the people nearest one station, in every slice. */
typedef struct {
    double people, speed;
    double left, left_squared; /* of their distances to the left of the centre */
} Section;

typedef struct {
    const ThrongBundle *bundle;
    int index;
    double people, most_people;
    Section sections[THRONG_LONGEST_TRAIL];
} Tally;

static void add_slice(Tally *tallies, const GArray *list, float *people) {
    for (guint i = 0; i < list->len; i++) {
        const ThrongMember *member = &g_array_index(list, ThrongMember, i);
        Tally *tally = &tallies[member->flow];
        ThrongPathPoint station = tally->bundle->centre.stations[member->station];
        double left = throng_cross(station.heading, throng_subtract(member->at, station.at));
        Section *section = &tally->sections[member->station];
        section->people += member->people;
        section->speed += member->people * member->speed_m_s;
        section->left += member->people * left;
        section->left_squared += member->people * left * left;
        tally->people += member->people;
        people[member->flow] += member->people;
        tally->most_people = MAX(tally->most_people, people[member->flow]);
    }
}

static double step_of(const ThrongTrail *centre) {
    return throng_distance(centre->stations[0].at, centre->stations[1].at);
}

/* People times speed, over the length of a section, is how many pass it. The sections at the ends are ragged. */
static double people_carried(const Tally *tally, double slice_s) {
    const ThrongTrail *centre = &tally->bundle->centre;
    double step_m = step_of(centre), sum = 0;
    int margin = centre->closed ? 0 : centre->count / 4;
    for (int i = margin; i < centre->count - margin; i++)
        sum += tally->sections[i].speed;
    return sum * slice_s / (step_m * (centre->count - 2 * margin));
}

/* Neither one or two people, nor a patch of a crowd that shifted by less than its own width. */
static bool is_a_way(const Tally *tally, double carried) {
    const ThrongTrail *centre = &tally->bundle->centre;
    return MAX(carried, tally->most_people) >= SEVERAL && step_of(centre) * centre->count > tally->bundle->width_m;
}

static ThrongFlow describe(const Tally *tally, int id, int observed_slices, double moving) {
    const ThrongTrail *centre = &tally->bundle->centre;
    ThrongFlow flow = {
        .id = id,
        .path = {g_new(ThrongPoint, centre->count), centre->count},
        .closed = centre->closed,
        .people = tally->people / observed_slices,
        .share = tally->people / moving,
        .start_s = NAN,
    };
    for (int i = 0; i < centre->count; i++) {
        Section section = tally->sections[i];
        flow.path.points[i] = centre->stations[i].at;
        flow.speed_m_s += section.speed / tally->people;
        if (section.people > 0)
            flow.width_m +=
                throng_band_width(section.people, section.left, section.left_squared) * section.people / tally->people;
    }
    flow.width_m = MAX(flow.width_m, NARROWEST_M);
    return flow;
}

/* Copies the people of each slice in the flows' final order, and finds when each was active. */
static void follow_in_time(ThrongFlows *flows, const ThrongField *field, const ThrongSpill *unordered,
                           const Tally *tallies, const double *carried) {
    double observed_s[THRONG_MOST_FLOWS] = {0}, active_s[THRONG_MOST_FLOWS] = {0};
    flows->people = throng_spill_new();
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        float people[THRONG_MOST_FLOWS];
        throng_spill_get(unordered, slice, &people);
        for (int i = 0; i < flows->flow_count; i++) {
            ThrongFlow *flow = &flows->flows[i];
            float now = people[tallies[i].index];
            bool active = now >= ACTIVE_SHARE * tallies[i].most_people;
            throng_spill_append(flows->people, &now, sizeof now);
            if (active && isnan(flow->start_s))
                flow->start_s = field->start_s + slice * field->slice_s;
            observed_s[i] += isnan(flow->start_s + now) ? 0 : field->slice_s;
            if (active) {
                flow->end_s = field->start_s + (slice + 1) * field->slice_s;
                active_s[i] = observed_s[i];
            }
        }
    }
    for (int i = 0; i < flows->flow_count; i++)
        flows->flows[i].people_per_s = carried[i] / active_s[i];
}

static void take_conflicts(ThrongFlows *flows, ThrongConflicts *conflicts, const Tally *tallies) {
    int ids[THRONG_MOST_FLOWS] = {0};
    for (int i = 0; i < flows->flow_count; i++)
        ids[tallies[i].index] = i + 1;
    GArray *found = throng_conflicts_finish(conflicts, ids);
    flows->conflict_count = (int)found->len;
    flows->conflicts = (ThrongConflict *)g_array_free(found, FALSE);
}

static int by_people(const void *a, const void *b, G_GNUC_UNUSED void *unused) {
    double first = ((const Tally *)a)->people, second = ((const Tally *)b)->people;
    return (first < second) - (first > second);
}

bool throng_flows_tally(ThrongFlows *flows, const ThrongField *field, ThrongMembers *members, const GArray *bundles,
                        ThrongFlowSettings settings, const ThrongBundle **ordered, double *carried,
                        ThrongError *error) {
    int count = (int)bundles->len, observed_slices = 0;
    g_autofree Tally *tallies = g_new0(Tally, THRONG_MOST_FLOWS);
    for (int i = 0; i < count; i++)
        tallies[i] = (Tally){.bundle = &g_array_index(bundles, ThrongBundle, i), .index = i};
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(ThrongMember));
    ThrongConflicts *conflicts = throng_conflicts_new(field, settings.conflict);
    ThrongSpill *unordered = throng_spill_new();
    double moving = 0;
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        double moving_now = throng_members_list(members, slice, list);
        float people[THRONG_MOST_FLOWS];
        for (int i = 0; i < THRONG_MOST_FLOWS; i++)
            people[i] = isnan(moving_now) ? NAN : 0;
        add_slice(tallies, list, people);
        throng_conflicts_add(conflicts, slice, list);
        throng_spill_append(unordered, people, sizeof people);
        observed_slices += !isnan(moving_now);
        moving += isnan(moving_now) ? 0 : moving_now;
    }
    g_qsort_with_data(tallies, count, sizeof *tallies, by_people, NULL);
    flows->flows = g_new0(ThrongFlow, count);
    for (int i = 0, kept = 0; i < count; i++) {
        carried[kept] = people_carried(&tallies[i], field->slice_s);
        double least = is_a_way(&tallies[i], carried[kept]) ? 0 : LARGE_SHARE;
        if (tallies[i].people <= MAX(least, settings.least_share) * moving)
            continue;
        tallies[kept] = tallies[i];
        ordered[kept] = tallies[kept].bundle;
        flows->flows[kept] = describe(&tallies[kept], kept + 1, observed_slices, moving);
        flows->flow_count = ++kept;
    }
    follow_in_time(flows, field, unordered, tallies, carried);
    take_conflicts(flows, conflicts, tallies);
    bool kept = throng_spill_check(unordered, error) && throng_spill_check(flows->people, error);
    throng_spill_free(unordered);
    return kept;
}
