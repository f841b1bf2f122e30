/* Runs side by side: a check for each trait, with its error, its tolerance and its verdict.
 *
 * A tolerance never moves. Where the observation is too thin to hold a simulation to it, an error that lies past the
 * tolerance but within the observation's own uncertainty is neither a pass nor a failure: it is undecided. */
#pragma once

#include "core/settings.h"
#include "fit/validate/portrait.h"

/* Tolerances are shares of the observed value. */
typedef struct {
    double flow, count, density, speed, detail, shares, direction_deg, paths;
    bool independent;
} ThrongValidationSettings;

extern const ThrongSetting throng_validation_settings[];
ThrongValidationSettings throng_validation_defaults(void);
/* NaN for THRONG_LIMIT_NONE. */
double throng_tolerance(const ThrongValidationSettings *settings, ThrongLimit limit);

typedef enum {
    THRONG_VERDICT_NONE, /* only shown */
    THRONG_VERDICT_PASS,
    THRONG_VERDICT_FAIL,
    THRONG_VERDICT_UNDECIDED,
    THRONG_VERDICT_UNKNOWN, /* the reference cannot tell */
    THRONG_VERDICTS,
} ThrongVerdict;

typedef struct {
    guint index;                           /* of the trait in each portrait */
    const ThrongTrait *reference, *other;  /* each side's mean over its runs */
    double error, least_error, most_error; /* of that mean, and the range over the other side's runs */
    double tolerance, doubt;               /* in the error's unit */
    double margin; /* of a figure: half the 95 % interval of the change, over seeds; NaN unless a side has several */
    bool beyond_chance; /* of a figure: it changed by more than its margin, and by enough to matter */
    ThrongVerdict verdict;
} ThrongCheck;

/* `tolerance` and `doubt` are in the error's unit. A tolerance of NaN gives THRONG_VERDICT_NONE. */
ThrongVerdict throng_trait_verdict(const ThrongTrait *reference, const ThrongTrait *other, double tolerance,
                                   double doubt);
/* Whether a figure moved by enough to matter, in a direction that lower bounds leave no doubt of. */
bool throng_check_differs(const ThrongCheck *check);

typedef struct {
    const ThrongSubject *subjects; /* the reference's runs, then the other side's; they outlive the comparison */
    int reference_count, count;
    bool judged; /* a validation; otherwise there are no verdicts, and the floor plans may differ */
    ThrongPeriod period;
    double gate_m;
    ThrongValidationSettings settings;
    int threads;
} ThrongComparisonSetup;

typedef struct {
    ThrongComparisonSetup setup;
    ThrongWindow *window;
    GArray **portraits; /* one for each subject */
    GArray *pools;      /* of ThrongTrait */
    GArray *checks;     /* of ThrongCheck */
    int tally[THRONG_VERDICTS];
    int stalled; /* runs; in a validation, only those whose stall began before the period ended */
    /* A pass needs no stall, no failed check, and more passed than undecided ones. */
    ThrongVerdict verdict;
} ThrongComparison;

ThrongComparison *throng_comparison_new(const ThrongComparisonSetup *setup, ThrongError *error);
bool throng_comparison_counts_stall(const ThrongComparison *comparison, const ThrongSubject *subject);
void throng_comparison_free(ThrongComparison *comparison);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongComparison, throng_comparison_free)
