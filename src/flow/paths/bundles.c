#include "flow/paths/bundles.h"

#include "flow/paths/centre.h"

enum {
    MOST_BUNDLES = 96,
    REFIT_MEMBERS = 30
};

/* How far headings may differ, in radians, between a track and a centre, and between two centres. */
static const double MATCH_TURN = 0.8, MERGE_TURN = 0.5;
static const double MATCH_SLACK = 0.25;
static const double MERGE_LIKENESS = 0.75;
/* A bundle is closed if this share of its tracks are. */
static const double CLOSED_SHARE = 0.35;

static ThrongBundle *bundle_at(const GArray *bundles, int index) {
    return &g_array_index(bundles, ThrongBundle, index);
}

static void clear_bundle(void *element) {
    ThrongBundle *bundle = element;
    throng_trail_clear(&bundle->centre);
    g_ptr_array_unref(bundle->members);
}

static void centre_on(ThrongBundle *bundle, const ThrongTrail *track) {
    double weight = bundle->centre.weight;
    throng_trail_clear(&bundle->centre);
    bundle->centre = *track;
    bundle->centre.weight = weight;
    bundle->centre.stations = g_memdup2(track->stations, track->count * sizeof *track->stations);
}

/* If most tracks are closed and the centre is not, or the other way round, the longest of those takes its place. */
static void refit(ThrongBundle *bundle, double step_m) {
    const ThrongTrail *longest[2] = {NULL, NULL};
    double weights[2] = {0, 0};
    for (guint i = 0; i < bundle->members->len; i++) {
        const ThrongTrail *track = bundle->members->pdata[i];
        weights[track->closed] += track->weight;
        if (!longest[track->closed] || track->count > longest[track->closed]->count)
            longest[track->closed] = track;
    }
    bundle->centre.weight = weights[false] + weights[true];
    bool closed = weights[true] > CLOSED_SHARE * bundle->centre.weight;
    if (closed != bundle->centre.closed && longest[closed])
        centre_on(bundle, longest[closed]);
    bundle->width_m = throng_centre_refit(&bundle->centre, bundle->members, step_m);
}

/* Of two centres that a track is equally like, the one nearer its length wins: a wanderer's passes along many. */
int throng_bundles_match(const GArray *bundles, const ThrongTrail *track, ThrongBundleRules rules) {
    int best = -1;
    double most = 0;
    for (int i = 0; i < (int)bundles->len; i++) {
        const ThrongBundle *bundle = bundle_at(bundles, i);
        double likeness =
            throng_trail_likeness(&bundle->centre, track, rules.match_m + bundle->width_m / 2, MATCH_TURN, MATCH_SLACK);
        double common =
            likeness * sqrt((double)MIN(track->count, bundle->centre.count) / MAX(track->count, bundle->centre.count));
        if (likeness >= rules.least_likeness && common > most) {
            best = i;
            most = common;
        }
    }
    return best;
}

static void gather(GArray *bundles, GArray *tracks, ThrongBundleRules rules, bool founding) {
    for (guint i = 0; i < bundles->len; i++)
        g_ptr_array_set_size(bundle_at(bundles, (int)i)->members, 0);
    for (guint i = 0; i < tracks->len; i++) {
        ThrongTrail *track = &g_array_index(tracks, ThrongTrail, i);
        int index = throng_bundles_match(bundles, track, rules);
        if (index < 0 && bundles->len < MOST_BUNDLES) {
            index = (int)bundles->len;
            g_array_append_vals(bundles, &(ThrongBundle){.members = g_ptr_array_new()}, 1);
            centre_on(bundle_at(bundles, index), track);
        }
        if (index < 0)
            continue;
        ThrongBundle *bundle = bundle_at(bundles, index);
        g_ptr_array_add(bundle->members, track);
        if (founding && bundle->members->len == REFIT_MEMBERS)
            refit(bundle, rules.step_m);
    }
    for (int i = (int)bundles->len - 1; i >= 0; i--) {
        if (bundle_at(bundles, i)->members->len)
            refit(bundle_at(bundles, i), rules.step_m);
        else
            g_array_remove_index(bundles, i);
    }
}

static int by_weight(const void *a, const void *b) {
    double first = ((const ThrongBundle *)a)->centre.weight, second = ((const ThrongBundle *)b)->centre.weight;
    return (first < second) - (first > second);
}

static bool lies_on(ThrongPathPoint station, const ThrongBundle *bundle, ThrongBundleRules rules) {
    ThrongPathPoint nearest = bundle->centre.stations[throng_trail_nearest(&bundle->centre, station.at)];
    ThrongPoint apart = throng_subtract(station.at, nearest.at);
    return fabs(throng_dot(nearest.heading, apart)) < rules.match_m &&
           fabs(throng_cross(nearest.heading, apart)) < rules.match_m + bundle->width_m / 2 &&
           throng_dot(nearest.heading, station.heading) > cos(MERGE_TURN);
}

static bool leads_into(const ThrongBundle *first, const ThrongBundle *second, ThrongBundleRules rules) {
    return !first->centre.closed && !second->centre.closed &&
           lies_on(first->centre.stations[first->centre.count - 1], second, rules) &&
           lies_on(second->centre.stations[0], first, rules);
}

/* Bundles with the same ends, like the two sides of a funnel, may differ more in between. */
static bool run_together(const ThrongBundle *a, const ThrongBundle *b, ThrongBundleRules rules) {
    double reach_m = (a->width_m + b->width_m) / 2 + rules.gap_m;
    if (leads_into(a, b, rules) || leads_into(b, a, rules))
        return true;
    bool same_ends =
        throng_distance(throng_trail_end(&a->centre, false), throng_trail_end(&b->centre, false)) < reach_m &&
        throng_distance(throng_trail_end(&a->centre, true), throng_trail_end(&b->centre, true)) < reach_m;
    return throng_trail_likeness(&a->centre, &b->centre, reach_m, same_ends ? MATCH_TURN : MERGE_TURN, 0) >=
           MERGE_LIKENESS;
}

/* Takes in every lighter bundle that runs beside this one. Returns whether there was any. */
static bool widen(GArray *bundles, int index, ThrongBundleRules rules) {
    guint before = bundles->len;
    for (int other = (int)bundles->len - 1; other > index; other--) {
        ThrongBundle *bundle = bundle_at(bundles, index), *lighter = bundle_at(bundles, other);
        if (run_together(bundle, lighter, rules)) {
            g_ptr_array_extend(bundle->members, lighter->members, NULL, NULL);
            g_array_remove_index(bundles, other);
        }
    }
    return bundles->len < before;
}

static void merge(GArray *bundles, ThrongBundleRules rules) {
    g_array_sort(bundles, by_weight);
    for (int index = 0; index < (int)bundles->len; index++)
        while (widen(bundles, index, rules))
            refit(bundle_at(bundles, index), rules.step_m);
    g_array_sort(bundles, by_weight);
}

/* Longest first: a short track is like every track that passes along it, so it would make a poor founder. */
static int by_length(const void *a, const void *b) {
    return ((const ThrongTrail *)b)->count - ((const ThrongTrail *)a)->count;
}

GArray *throng_bundles_find(GArray *tracks, ThrongBundleRules rules) {
    GArray *bundles = g_array_new(FALSE, FALSE, sizeof(ThrongBundle));
    g_array_set_clear_func(bundles, clear_bundle);
    g_array_sort(tracks, by_length);
    for (int round = 0; round < 2; round++) {
        gather(bundles, tracks, rules, round == 0);
        merge(bundles, rules);
    }
    return bundles;
}
