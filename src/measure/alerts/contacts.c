#include "measure/alerts/contacts.h"

#include "core/neighbours.h"

enum {
    HEADINGS = 16
};

/* The heading of anyone slower is mostly sway. */
static const double WALKING_M_S = 0.25;
/* The cosine of the angle from which streams cross, and do not merge: 70°. */
static const double CROSSING = 0.34;
/* People slower than this mill about, and their headings clash only from 120°. */
static const double MILLING_M_S = 0.4, OPPOSING = -0.5;
/* Fewer people than this within reach, on either side, are the noise of optical flow. */
static const float LEAST_PEOPLE = 0.5F;

const ThrongSetting throng_conflict_settings[] = {
    THRONG_NUMBER(ThrongConflictRule, conflict_reach_m, 1.5, 0.3, 10,
                  "How near an opposing walker must be to put a person in conflict."),
    THRONG_NUMBER(ThrongConflictRule, conflict_people, 2.5, 0.5, 1000,
                  "The people that each side of a conflict needs. Smaller values report brief encounters."),
    {0},
};

ThrongConflictRule throng_conflict_defaults(void) {
    ThrongConflictRule rule;
    throng_settings_reset(throng_conflict_settings, &rule);
    return rule;
}

typedef struct {
    const ThrongParcel *parcel;
    ThrongPoint heading;
    double speed_m_s;
    float opposed; /* people */
    bool is_listed;
} Walker;

typedef struct {
    Walker *walkers;
    ThrongNeighbours *neighbours;
    double reach_m;
    GArray *near;
} Crowd;

static bool clash(const Walker *a, const Walker *b) {
    return throng_dot(a->heading, b->heading) < (MIN(a->speed_m_s, b->speed_m_s) > MILLING_M_S ? CROSSING : OPPOSING);
}

static bool oppose(const Walker *a, const Walker *b) {
    ThrongPoint to_b = throng_subtract(b->parcel->at, a->parcel->at);
    bool same_segment = a->parcel->segment && a->parcel->segment == b->parcel->segment;
    return !same_segment && throng_dot(to_b, a->heading) >= 0 && throng_dot(to_b, b->heading) <= 0;
}

/* A fraction of an opponent puts only that fraction of a person in conflict. */
static float people_opposed(const Crowd *crowd, const Walker *walker) {
    float opponents = 0, clashing = 0, fellows = 0;
    throng_neighbours_within(crowd->neighbours, walker->parcel->at, crowd->reach_m, crowd->near);
    for (guint i = 0; i < crowd->near->len; i++) {
        const Walker *other = &crowd->walkers[g_array_index(crowd->near, int, i)];
        bool clashes = clash(walker, other);
        *(clashes ? &clashing : &fellows) += other->parcel->people;
        opponents += clashes && oppose(walker, other) ? other->parcel->people : 0;
    }
    return MIN(clashing, fellows) >= LEAST_PEOPLE ? walker->parcel->people * MIN(opponents, 1) : 0;
}

/* Refills `contact`, an array of int, with the opposed walkers who are connected to the one at `seed`. */
static void gather(const Crowd *crowd, int seed, GArray *contact) {
    g_array_append_val(g_array_set_size(contact, 0), seed);
    crowd->walkers[seed].is_listed = true;
    for (guint next = 0; next < contact->len; next++) {
        ThrongPoint at = crowd->walkers[g_array_index(contact, int, next)].parcel->at;
        throng_neighbours_within(crowd->neighbours, at, 2 * crowd->reach_m, crowd->near);
        for (guint i = 0; i < crowd->near->len; i++) {
            int index = g_array_index(crowd->near, int, i);
            if (crowd->walkers[index].opposed > 0 && !crowd->walkers[index].is_listed)
                g_array_append_val(contact, index);
            crowd->walkers[index].is_listed = true;
        }
    }
}

static ThrongPoint commonest_heading(const Crowd *crowd, const GArray *contact) {
    ThrongPoint best = {1, 0};
    double most = 0;
    for (int k = 0; k < HEADINGS; k++) {
        ThrongPoint heading = {cos(2 * G_PI * k / HEADINGS), sin(2 * G_PI * k / HEADINGS)};
        double people = 0;
        for (guint i = 0; i < contact->len; i++) {
            const Walker *walker = &crowd->walkers[g_array_index(contact, int, i)];
            people += walker->opposed * MAX(throng_dot(walker->heading, heading) - G_SQRT2 / 2, 0);
        }
        best = people > most ? heading : best;
        most = MAX(most, people);
    }
    return best;
}

static void list_contact(const Crowd *crowd, const GArray *contact, const GArray *parcels, double least_people,
                         GArray *opposed) {
    guint before = opposed->len;
    ThrongPoint heading = commonest_heading(crowd, contact);
    double sides[2] = {0, 0};
    for (guint i = 0; i < contact->len; i++) {
        const Walker *walker = &crowd->walkers[g_array_index(contact, int, i)];
        ThrongOpposed part = {(int)(walker->parcel - (const ThrongParcel *)parcels->data), (int)before,
                              throng_dot(walker->heading, heading) < CROSSING, walker->opposed};
        sides[part.side] += part.people;
        g_array_append_val(opposed, part);
    }
    if (MIN(sides[0], sides[1]) < least_people)
        g_array_set_size(opposed, before);
}

void throng_contacts_find(const GArray *parcels, const ThrongGrid *grid, ThrongConflictRule rule, GArray *opposed) {
    g_array_set_size(opposed, 0);
    g_autofree Walker *walkers = g_new(Walker, parcels->len);
    g_autofree ThrongPoint *places = g_new(ThrongPoint, parcels->len);
    int count = 0;
    bool segmented = false;
    for (guint i = 0; i < parcels->len; i++)
        segmented |= g_array_index(parcels, ThrongParcel, i).segment != 0;
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint velocity = {parcel->vx, parcel->vy};
        double speed = throng_length(velocity);
        if (!(speed >= WALKING_M_S) || (segmented && !parcel->segment))
            continue;
        places[count] = parcel->at;
        walkers[count++] = (Walker){parcel, throng_scale(velocity, 1 / speed), speed, 0, false};
    }
    if (count < 2)
        return;
    double reach_m = MAX(rule.conflict_reach_m, grid->cell_m);
    g_autoptr(ThrongNeighbours) neighbours = throng_neighbours_new(places, count, reach_m);
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) contact = g_array_new(FALSE, FALSE, sizeof(int));
    Crowd crowd = {walkers, neighbours, reach_m, near};
    for (int i = 0; i < count; i++)
        walkers[i].opposed = people_opposed(&crowd, &walkers[i]);
    for (int i = 0; i < count; i++) {
        if (walkers[i].opposed > 0 && !walkers[i].is_listed) {
            gather(&crowd, i, contact);
            list_contact(&crowd, contact, parcels, rule.conflict_people, opposed);
        }
    }
}
