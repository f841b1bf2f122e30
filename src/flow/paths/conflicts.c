#include "flow/paths/conflicts.h"

#include "core/neighbours.h"
#include "measure/convex.h"

enum {
    MOST_PERIODS = 100 /* at one place: in a long run, periods with longer pauses between them count as one */
};

/* Contacts are one conflict if they are this near in time and in place, and must add up to LEAST_S. An alert is as
 * strict or stricter in each, so it lies within a conflict. */
static const double PAUSE_S = 5, GAP_M = 3, LEAST_S = 2;
/* A member this near, and heading this alike as a cosine, tells which flow an opposed walker is in. */
static const double SAME_PLACE_M = 1, SAME_WAY = 0.5;

typedef struct {
    int first, last, slices; /* slices in which there was contact */
    ThrongBounds bounds;
    double people;
    ThrongPoint sum;                 /* of places, weighted by people */
    double flows[THRONG_MOST_FLOWS]; /* the people of each bundle */
} Episode;

struct ThrongConflicts {
    const ThrongField *field;
    ThrongConflictRule rule;
    GArray *open, *closed; /* of Episode */
    GArray *parcels, *opposed, *near;
};

ThrongConflicts *throng_conflicts_new(const ThrongField *field, ThrongConflictRule rule) {
    ThrongConflicts *conflicts = g_new(ThrongConflicts, 1);
    *conflicts = (ThrongConflicts){
        .field = field,
        .rule = rule,
        .open = g_array_new(FALSE, FALSE, sizeof(Episode)),
        .closed = g_array_new(FALSE, FALSE, sizeof(Episode)),
        .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
        .opposed = g_array_new(FALSE, FALSE, sizeof(ThrongOpposed)),
        .near = g_array_new(FALSE, FALSE, sizeof(int)),
    };
    return conflicts;
}

static void close_before(ThrongConflicts *conflicts, double slice) {
    for (guint i = conflicts->open->len; i-- > 0;) {
        const Episode *episode = &g_array_index(conflicts->open, Episode, i);
        if (episode->last >= slice)
            continue;
        if (episode->slices * conflicts->field->slice_s > LEAST_S - 1e-6)
            g_array_append_vals(conflicts->closed, episode, 1);
        g_array_remove_index(conflicts->open, i);
    }
}

/* `episode` lasts until the present slice. The two may have had contact in the same slices. */
static void merge(Episode *episode, const Episode *other) {
    episode->first = MIN(episode->first, other->first);
    int slices = episode->slices + other->slices - (other->last == episode->last);
    episode->slices = MIN(slices, episode->last - episode->first + 1);
    episode->bounds = throng_bounds_joined(episode->bounds, other->bounds);
    episode->people += other->people;
    episode->sum = throng_add(episode->sum, other->sum);
    for (int flow = 0; flow < THRONG_MOST_FLOWS; flow++)
        episode->flows[flow] += other->flows[flow];
}

static void add_contact(ThrongConflicts *conflicts, Episode contact) {
    ThrongBounds reach = throng_bounds_grown(contact.bounds, GAP_M + 2 * conflicts->field->grid.cell_m);
    for (guint i = conflicts->open->len; i-- > 0;) {
        if (throng_bounds_meet(reach, g_array_index(conflicts->open, Episode, i).bounds)) {
            merge(&contact, &g_array_index(conflicts->open, Episode, i));
            g_array_remove_index(conflicts->open, i);
        }
    }
    g_array_append_val(conflicts->open, contact);
}

/* Shares opposed people between the flows of the members around them who go their way. */
static void credit_flows(Episode *contact, const ThrongParcel *parcel, double people, const GArray *members,
                         const GArray *near) {
    ThrongPoint velocity = {parcel->vx, parcel->vy};
    double flows[THRONG_MOST_FLOWS] = {0}, total = 0;
    for (guint i = 0; i < near->len; i++) {
        const ThrongMember *member = &g_array_index(members, ThrongMember, g_array_index(near, int, i));
        if (throng_dot(member->heading, velocity) > SAME_WAY * throng_length(velocity)) {
            flows[member->flow] += member->people;
            total += member->people;
        }
    }
    for (int flow = 0; flow < THRONG_MOST_FLOWS && total > 0; flow++)
        contact->flows[flow] += people * flows[flow] / total;
}

void throng_conflicts_add(ThrongConflicts *conflicts, int slice, const GArray *members) {
    const ThrongField *field = conflicts->field;
    close_before(conflicts,
                 slice - 1 - MAX(PAUSE_S / field->slice_s, (double)throng_field_slices(field) / MOST_PERIODS));
    throng_field_parcels(field, slice, conflicts->parcels);
    throng_contacts_find(conflicts->parcels, &field->grid, conflicts->rule, conflicts->opposed);
    if (!conflicts->opposed->len)
        return;
    g_autofree ThrongPoint *places = g_new(ThrongPoint, members->len + 1);
    for (guint i = 0; i < members->len; i++)
        places[i] = g_array_index(members, ThrongMember, i).at;
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, (int)members->len, SAME_PLACE_M);
    Episode contact = {0};
    for (guint i = 0; i < conflicts->opposed->len; i++) {
        const ThrongOpposed *part = &g_array_index(conflicts->opposed, ThrongOpposed, i);
        const ThrongParcel *parcel = &g_array_index(conflicts->parcels, ThrongParcel, part->parcel);
        ThrongBounds here = {parcel->at, parcel->at};
        if (i == 0 || part[-1].contact != part->contact)
            contact = (Episode){.first = slice, .last = slice, .slices = 1, .bounds = here};
        contact.bounds = throng_bounds_joined(contact.bounds, here);
        contact.people += part->people;
        contact.sum = throng_add(contact.sum, throng_scale(parcel->at, part->people));
        throng_neighbours_within(neighbours, parcel->at, SAME_PLACE_M, conflicts->near);
        credit_flows(&contact, parcel, part->people, members, conflicts->near);
        if (i + 1 == conflicts->opposed->len || part[1].contact != part->contact)
            add_contact(conflicts, contact);
    }
}

/* The two flows with the most people in it, by id. A flow with less than one person in it on average is left out. */
static void name_flows(const Episode *episode, const int *ids, int *named) {
    int found[2] = {0, 0};
    for (int rank = 0; rank < 2; rank++) {
        double most = episode->slices;
        for (int bundle = 0; bundle < THRONG_MOST_FLOWS; bundle++) {
            if (ids[bundle] && (rank == 0 || ids[bundle] != found[0]) && episode->flows[bundle] >= most) {
                most = episode->flows[bundle];
                found[rank] = ids[bundle];
            }
        }
    }
    bool swapped = found[1] && found[1] < found[0];
    named[0] = found[swapped];
    named[1] = found[!swapped];
}

static int by_start(const void *a, const void *b) {
    return ((const Episode *)a)->first - ((const Episode *)b)->first;
}

GArray *throng_conflicts_finish(ThrongConflicts *conflicts, const int *ids) {
    const ThrongField *field = conflicts->field;
    close_before(conflicts, INFINITY);
    g_array_sort(conflicts->closed, by_start);
    GArray *found = g_array_new(FALSE, FALSE, sizeof(ThrongConflict));
    for (guint i = 0; i < conflicts->closed->len; i++) {
        const Episode *episode = &g_array_index(conflicts->closed, Episode, i);
        ThrongConflict conflict = {
            .at = throng_scale(episode->sum, 1 / episode->people),
            .start_s = field->start_s + episode->first * field->slice_s,
            .end_s = field->start_s + (episode->last + 1) * field->slice_s,
            .people = episode->people / episode->slices,
        };
        name_flows(episode, ids, conflict.flows);
        g_array_append_val(found, conflict);
    }
    g_array_unref(conflicts->open);
    g_array_unref(conflicts->closed);
    g_array_unref(conflicts->parcels);
    g_array_unref(conflicts->opposed);
    g_array_unref(conflicts->near);
    g_free(conflicts);
    return found;
}
