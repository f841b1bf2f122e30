#include "fit/validate/comparison.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#include "core/statistics.h"
#include "core/threads.h"
#include "fit/validate/trips.h"

/* A figure that moved by less has not changed in any way that matters. */
static const double NOTABLE_CHANGE = 0.02;

#define TOLERANCE(member, initial, help) THRONG_NUMBER(ThrongValidationSettings, member, initial, 0.001, 1, help)

const ThrongSetting throng_validation_settings[] = {
    TOLERANCE(flow, 0.06, "the tolerance on the flow at a line, as a share of the observed one"),
    TOLERANCE(count, 0.1, "on the largest gap in N(t), as a share of the people who crossed"),
    TOLERANCE(density, 0.1, "on mean densities, and on the people present"),
    TOLERANCE(speed, 0.1, "on mean speeds and the mean travel time"),
    TOLERANCE(detail, 0.2, "on the mean gap between maps, fundamental diagrams and distributions"),
    TOLERANCE(shares, 0.1, "on the share of people who would have to change their exit, or their origin and exit"),
    THRONG_NUMBER(ThrongValidationSettings, direction_deg, 20, 1, 180, "on the mean angle between direction fields"),
    TOLERANCE(paths, 0.3, "on the share of the dominant flows' paths that has no match"),
    THRONG_SWITCH(ThrongValidationSettings, independent, false,
                  "the simulation's metres do not come from the footage, so an estimated scale adds uncertainty"),
    {0},
};

ThrongValidationSettings throng_validation_defaults(void) {
    ThrongValidationSettings settings;
    throng_settings_reset(throng_validation_settings, &settings);
    return settings;
}

double throng_tolerance(const ThrongValidationSettings *settings, ThrongLimit limit) {
    const double tolerances[THRONG_LIMITS] = {
        [THRONG_LIMIT_NONE] = NAN,
        [THRONG_LIMIT_FLOW] = settings->flow,
        [THRONG_LIMIT_COUNT] = settings->count,
        [THRONG_LIMIT_DENSITY] = settings->density,
        [THRONG_LIMIT_SPEED] = settings->speed,
        [THRONG_LIMIT_DETAIL] = settings->detail,
        [THRONG_LIMIT_SHARES] = settings->shares,
        [THRONG_LIMIT_DIRECTION] = settings->direction_deg,
        [THRONG_LIMIT_PATHS] = settings->paths,
    };
    return tolerances[limit];
}

typedef struct {
    ThrongComparison *comparison;
    ThrongError *errors;
} Portraying;

static void portray(void *shared, int index) {
    Portraying *job = shared;
    ThrongComparison *comparison = job->comparison;
    comparison->portraits[index] = throng_portrait_new(&comparison->setup.subjects[index], comparison->window,
                                                       THRONG_WHOLE_PART, THRONG_FOR_JUDGING, &job->errors[index]);
}

static bool portray_all(ThrongComparison *comparison, ThrongError *error) {
    int count = comparison->setup.count;
    g_autofree ThrongError *errors = g_new(ThrongError, count);
    throng_for_each(comparison->setup.threads, count, portray, &(Portraying){comparison, errors});
    for (int i = 0; i < count; i++) {
        if (!comparison->portraits[i]) {
            *error = errors[i];
            return false;
        }
    }
    return true;
}

typedef struct {
    double runs, variance; /* of a figure over the runs that know it; NaN with fewer than two */
} Spread;

static Spread spread_of(const ThrongTrait *const *runs, int count) {
    g_autoptr(GArray) values = throng_values_new();
    for (int i = 0; i < count; i++)
        g_array_append_vals(values, runs[i]->values, runs[i]->weights[0] > 0);
    return (Spread){values->len,
                    values->len > 1 ? gsl_stats_variance((const double *)values->data, 1, values->len) : NAN};
}

/* Welch's interval. A single run is as much a matter of chance as any other, so it takes the other side's spread. */
static double margin_of(const ThrongTrait *const *runs, int reference_count, int count) {
    Spread one = spread_of(runs, reference_count), other = spread_of(runs + reference_count, count - reference_count);
    if (!one.runs || !other.runs || one.runs + other.runs == 2)
        return NAN;
    double first = one.variance / one.runs, second = other.variance / other.runs, variance = first + second;
    double freedom =
        throng_square(variance) / (throng_square(first) / (one.runs - 1) + throng_square(second) / (other.runs - 1));
    if (one.runs == 1 || other.runs == 1) {
        variance = fmax(one.variance, other.variance) * (1 / one.runs + 1 / other.runs);
        freedom = one.runs + other.runs - 2;
    }
    return variance > 0 ? gsl_cdf_tdist_Pinv(0.975, freedom) * sqrt(variance) : 0;
}

/* Two standard deviations. */
static double scale_doubt(const ThrongComparison *comparison, const ThrongTraitKind *kind) {
    const ThrongCamera *camera = &comparison->setup.subjects->run->camera;
    int power = g_str_equal(kind->unit, "m/s") ? 1 : g_str_equal(kind->unit, "people/m²") ? 2 : 0;
    return comparison->setup.settings.independent ? 2 * power * fmax(camera->uncertainty, 0) : 0;
}

static ThrongVerdict verdict_of(const ThrongTrait *reference, const ThrongTrait *other, double error, double tolerance,
                                double doubt) {
    if (isnan(tolerance))
        return THRONG_VERDICT_NONE;
    if (!throng_trait_is_known(reference))
        return THRONG_VERDICT_UNKNOWN;
    if (fabs(error) <= tolerance)
        return other->at_least ? THRONG_VERDICT_UNDECIDED : THRONG_VERDICT_PASS;
    return fabs(error) <= doubt ? THRONG_VERDICT_UNDECIDED : THRONG_VERDICT_FAIL;
}

ThrongVerdict throng_trait_verdict(const ThrongTrait *reference, const ThrongTrait *other, double tolerance,
                                   double doubt) {
    return verdict_of(reference, other, throng_trait_error(reference, other), tolerance, doubt);
}

bool throng_check_differs(const ThrongCheck *check) {
    const ThrongTrait *smaller = check->error > 0 ? check->reference : check->other;
    return check->reference->kind->form == THRONG_TRAIT_FIGURE && fabs(check->error) >= NOTABLE_CHANGE &&
           !smaller->at_least;
}

/* A direction in which no one crosses a line on either side would only pad the passes. */
static bool is_idle(const ThrongCheck *check) {
    ThrongLimit limit = check->reference->kind->limit;
    int last = check->reference->count - 1;
    return (limit == THRONG_LIMIT_FLOW || limit == THRONG_LIMIT_COUNT) && check->reference->weights[last] > 0 &&
           check->reference->values[last] + check->other->values[last] == 0;
}

/* Whether a trait holds wherever the levels lie: a figure of the whole building, or of its exits. */
static bool is_placeless(const ThrongTrait *trait) {
    return !trait->grid.columns && trait->kind->form != THRONG_TRAIT_FLOWS &&
           (!trait->place || trait->kind->of_people) && !g_str_equal(trait->kind->key, "origin_destination_shares");
}

static void add_check(ThrongComparison *comparison, guint index, double doubt) {
    const ThrongComparisonSetup *setup = &comparison->setup;
    g_autofree const ThrongTrait **runs = g_new(const ThrongTrait *, setup->count);
    for (int i = 0; i < setup->count; i++)
        runs[i] = throng_portrait_trait(comparison->portraits[i], index);
    int others = setup->count - setup->reference_count;
    const ThrongTraitKind *kind = throng_portrait_trait(comparison->portraits[0], index)->kind;
    ThrongCheck check = {
        .index = index,
        .reference = throng_traits_pool(comparison->pools, runs, setup->reference_count),
        .other = throng_traits_pool(comparison->pools, runs + setup->reference_count, others),
        .least_error = NAN,
        .most_error = NAN,
        .tolerance = setup->judged ? throng_tolerance(&setup->settings, kind->limit) : NAN,
        .doubt = hypot(doubt, scale_doubt(comparison, kind)),
        .margin = kind->form == THRONG_TRAIT_FIGURE ? margin_of(runs, setup->reference_count, setup->count) : NAN,
    };
    double mean = 0;
    for (int i = setup->reference_count; i < setup->count; i++) {
        double error = throng_trait_error(check.reference, runs[i]);
        check.least_error = fmin(check.least_error, error);
        check.most_error = fmax(check.most_error, error);
        mean += error / others;
    }
    check.error = kind->form == THRONG_TRAIT_FLOWS ? mean : throng_trait_error(check.reference, check.other);
    check.verdict = verdict_of(check.reference, check.other, check.error, check.tolerance, check.doubt);
    check.beyond_chance =
        throng_check_differs(&check) && fabs(check.other->values[0] - check.reference->values[0]) > check.margin;
    if (check.reference->unfit || is_idle(&check) ||
        (comparison->window->levels_moved && !is_placeless(check.reference)))
        return;
    comparison->tally[check.verdict]++;
    g_array_append_val(comparison->checks, check);
}

static bool add_checks(ThrongComparison *comparison, ThrongError *error) {
    const GArray *first = comparison->portraits[0];
    g_autoptr(GArray) doubts = NULL;
    if (comparison->setup.judged &&
        !(doubts = throng_portrait_doubts(first, comparison->window, THRONG_FOR_JUDGING, error)))
        return false;
    comparison->pools = throng_traits_new(2 * first->len);
    for (guint i = 0; i < first->len; i++)
        add_check(comparison, i, doubts ? g_array_index(doubts, double, i) : NAN);
    return true;
}

bool throng_comparison_counts_stall(const ThrongComparison *comparison, const ThrongSubject *subject) {
    return subject->stalled &&
           (!comparison->setup.judged || subject->stall_s + subject->shift_s < comparison->window->period.end_s);
}

static void conclude(ThrongComparison *comparison) {
    const int *tally = comparison->tally;
    for (int i = 0; i < comparison->setup.count; i++)
        comparison->stalled += throng_comparison_counts_stall(comparison, &comparison->setup.subjects[i]);
    if (!comparison->setup.judged)
        comparison->verdict = THRONG_VERDICT_NONE;
    else if (comparison->stalled || tally[THRONG_VERDICT_FAIL])
        comparison->verdict = THRONG_VERDICT_FAIL;
    else if (tally[THRONG_VERDICT_PASS] > tally[THRONG_VERDICT_UNDECIDED])
        comparison->verdict = THRONG_VERDICT_PASS;
    else
        comparison->verdict = THRONG_VERDICT_UNDECIDED;
}

ThrongComparison *throng_comparison_new(const ThrongComparisonSetup *setup, ThrongError *error) {
    g_autoptr(ThrongComparison) comparison = g_new(ThrongComparison, 1);
    ThrongWindowRules rules = {setup->period, setup->gate_m, setup->judged};
    *comparison = (ThrongComparison){.setup = *setup,
                                     .window = throng_window_new(setup->subjects, setup->count, rules, error),
                                     .portraits = g_new0(GArray *, setup->count),
                                     .checks = g_array_new(FALSE, FALSE, sizeof(ThrongCheck))};
    /* A validation knows only the observed doorways; a change of plan may bring new ones. */
    const ThrongSubject *gated[] = {setup->subjects, setup->subjects + setup->reference_count};
    if (!comparison->window)
        return NULL;
    throng_trips_find_gates(comparison->window, gated, setup->judged ? 1 : 2);
    if (!portray_all(comparison, error) || !add_checks(comparison, error))
        return NULL;
    conclude(comparison);
    return g_steal_pointer(&comparison);
}

void throng_comparison_free(ThrongComparison *comparison) {
    if (!comparison)
        return;
    for (int i = 0; i < comparison->setup.count; i++)
        g_clear_pointer(&comparison->portraits[i], g_array_unref);
    g_free(comparison->portraits);
    g_clear_pointer(&comparison->pools, g_array_unref);
    g_array_unref(comparison->checks);
    throng_window_free(comparison->window);
    g_free(comparison);
}
