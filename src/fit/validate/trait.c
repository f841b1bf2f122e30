#include "fit/validate/trait.h"

#include "flow/paths/flows.h"
#include "flow/paths/trail.h"

/* Paths of flows match where their headings are within this angle. */
static const double MATCHING_TURN = G_PI / 4, STATION_M = 0.5;

static void clear_trait(void *element) {
    ThrongTrait *trait = element;
    for (int i = 0; trait->flows && i < trait->count; i++)
        throng_points_clear(&trait->flows[i].path);
    g_free(trait->flows);
    g_free(trait->place);
    g_free(trait->values);
    g_free(trait->weights);
    g_clear_pointer(&trait->labels, g_ptr_array_unref);
}

GArray *throng_traits_new(guint room) {
    GArray *traits = g_array_sized_new(FALSE, FALSE, sizeof(ThrongTrait), room);
    g_array_set_clear_func(traits, clear_trait);
    return traits;
}

ThrongTrait *throng_traits_add(GArray *traits, const ThrongTraitKind *kind, const char *place, int count) {
    ThrongTrait trait = {.kind = kind,
                         .place = g_strdup(place),
                         .count = count,
                         .values = g_new0(double, count),
                         .weights = g_new0(double, count),
                         .doubt = NAN};
    g_array_append_val(traits, trait);
    return &g_array_index(traits, ThrongTrait, traits->len - 1);
}

void throng_trait_set(ThrongTrait *trait, int index, double value, double weight) {
    bool known = isfinite(value) && weight > 0;
    trait->values[index] = known ? value : 0;
    trait->weights[index] = known ? weight : 0;
}

bool throng_trait_is_known(const ThrongTrait *trait) {
    for (int i = 0; i < trait->count; i++)
        if (trait->weights[i] > 0)
            return true;
    return false;
}

ThrongTrait *throng_traits_pool(GArray *traits, const ThrongTrait *const *runs, int count) {
    const ThrongTrait *first = runs[0];
    ThrongTrait *pool = throng_traits_add(traits, first->kind, first->place, first->count);
    pool->doubt = first->doubt;
    pool->unfit = first->unfit;
    for (int run = 0; run < count; run++)
        pool->at_least |= runs[run]->at_least;
    pool->grid = first->grid;
    pool->labels = first->labels ? g_ptr_array_ref(first->labels) : NULL;
    pool->flows = first->flows ? g_memdup2(first->flows, first->count * sizeof *first->flows) : NULL;
    int pooled = first->kind->form == THRONG_TRAIT_FLOWS ? 1 : count;
    for (int i = 0; i < first->count; i++) {
        double sum = 0, weight = 0;
        for (int run = 0; run < pooled; run++) {
            sum += runs[run]->weights[i] * runs[run]->values[i];
            weight += runs[run]->weights[i];
        }
        throng_trait_set(pool, i, sum / weight, weight / pooled);
        if (pool->flows)
            pool->flows[i].path = throng_points_copy(first->flows[i].path.points, first->flows[i].path.count);
    }
    return pool;
}

double throng_trait_size(const ThrongTrait *trait) {
    return MAX(trait->values[trait->count - 1], trait->kind->floor);
}

static double largest_gap(const ThrongTrait *reference, const ThrongTrait *other) {
    double gap = NAN;
    for (int i = 0; i < reference->count; i++)
        if (reference->weights[i] > 0 && other->weights[i] > 0)
            gap = fmax(gap, fabs(other->values[i] - reference->values[i]));
    return gap;
}

typedef struct {
    double gap, size;
} Means;

/* Of the gap and of the reference. Each entry counts as far as both sides know it. */
static Means means_of(const ThrongTrait *reference, const ThrongTrait *other) {
    double gap = 0, size = 0, weights = 0;
    for (int i = 0; i < reference->count; i++) {
        double weight = MIN(reference->weights[i], other->weights[i]);
        gap += weight * fabs(other->values[i] - reference->values[i]);
        size += weight * reference->values[i];
        weights += weight;
    }
    return (Means){gap / weights, size / weights};
}

static double mean_gap(const ThrongTrait *reference, const ThrongTrait *other) {
    Means means = means_of(reference, other);
    return means.gap / fmax(means.size, reference->kind->floor);
}

bool throng_trait_is_floored(const ThrongTrait *reference, const ThrongTrait *other) {
    if (!(reference->kind->floor > 0) || !throng_trait_is_known(reference))
        return false;
    bool by_last = reference->kind->form <= THRONG_TRAIT_COUNT_CURVE;
    return (by_last ? reference->values[reference->count - 1] : means_of(reference, other).size) <
           reference->kind->floor;
}

static double mean_angle(const ThrongTrait *reference, const ThrongTrait *other) {
    double sum = 0, weights = 0;
    for (int i = 0; i < reference->count; i += 2) {
        ThrongPoint one = {reference->values[i], reference->values[i + 1]};
        ThrongPoint two = {other->values[i], other->values[i + 1]};
        double weight = MIN(throng_length(one), throng_length(two));
        sum += weight * fabs(atan2(throng_cross(one, two), throng_dot(one, two)));
        weights += weight;
    }
    return sum / weights * 180 / G_PI;
}

static ThrongTrail trail_of(const ThrongTraitFlow *flow, double step_m) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(ThrongPoint));
    for (int i = 0; i < flow->path.count + flow->closed; i++)
        throng_points_advance(points, flow->path.points[i % flow->path.count], step_m);
    if (points->len < 2)
        g_array_append_val(points, flow->path.points[flow->path.count - 1]);
    return throng_trail_new((ThrongPoint *)points->data, MIN((int)points->len, THRONG_LONGEST_TRAIL), flow->closed, 1);
}

static double likeness(const ThrongTraitFlow *one, const ThrongTraitFlow *other) {
    double longest_m = MAX(throng_path_length(one->path), throng_path_length(other->path));
    double step_m = MAX(STATION_M, 2 * longest_m / THRONG_LONGEST_TRAIL);
    double reach_m = MAX(MAX(throng_flow_defaults().match_m, 2 * step_m), MIN(one->width_m, other->width_m) / 2);
    ThrongTrail a = trail_of(one, step_m), b = trail_of(other, step_m);
    double share = throng_trail_likeness(&a, &b, reach_m, MATCHING_TURN, 0);
    throng_trail_clear(&a);
    throng_trail_clear(&b);
    return share;
}

/* How well each flow of one side finds its like in the other, weighted by its share. */
static double found_in(const ThrongTrait *one, const ThrongTrait *other) {
    double sum = 0, shares = 0;
    for (int i = 0; i < one->count; i++) {
        double best = 0;
        for (int k = 0; k < other->count; k++)
            best = fmax(best, likeness(&one->flows[i], &other->flows[k]));
        sum += one->values[i] * best;
        shares += one->values[i];
    }
    return sum / shares;
}

double throng_trait_error(const ThrongTrait *reference, const ThrongTrait *other) {
    switch (reference->kind->form) {
    case THRONG_TRAIT_FIGURE:
        return copysign(largest_gap(reference, other), other->values[0] - reference->values[0]) /
               throng_trait_size(reference);
    case THRONG_TRAIT_COUNT_CURVE:
        return largest_gap(reference, other) / throng_trait_size(reference);
    case THRONG_TRAIT_DIRECTIONS:
        return mean_angle(reference, other);
    case THRONG_TRAIT_SHARES:
        return mean_gap(reference, other) / 2;
    case THRONG_TRAIT_FLOWS:
        return 1 - (found_in(reference, other) + found_in(other, reference)) / 2;
    default:
        return mean_gap(reference, other);
    }
}
