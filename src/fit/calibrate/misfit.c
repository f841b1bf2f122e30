#include "fit/calibrate/misfit.h"

#include "core/statistics.h"

/* The error of a trait that the simulation does not have at all, such as the speed in a zone that no one reached. */
static const double MISSING = 1;
/* Errors beyond this many tolerances grow only as their logarithm, so that one hopeless trait does not rule the fit. */
static const double GROSS = 5;

/* The figures of a zone or a line that the user marked count this many times as much. Those of the whole view repeat
 * each other, and take in the sources and exits, where a scenario is least like the footage. */
static const double PLACE_WEIGHT = 2;

enum {
    SAMPLES_A_CURVE = 10
};

bool throng_misfit_uses(const ThrongTrait *observed) {
    return observed->kind->limit != THRONG_LIMIT_NONE && !observed->unfit && throng_trait_is_known(observed);
}

static double softened(double tolerances) {
    return GROSS * asinh(tolerances / GROSS);
}

/* With their signs, the gaps at a few places tell the search which way to go; their mean size would not. */
static void add_gaps(const ThrongTrait *observed, const ThrongTrait *simulated, double unit, GArray *residuals) {
    double size = observed->kind->form == THRONG_TRAIT_COUNT_CURVE
                      ? throng_trait_size(observed)
                      : MAX(observed->values[observed->count / 2], observed->kind->floor);
    for (int sample = 0; sample < SAMPLES_A_CURVE; sample++) {
        int i = (2 * sample + 1) * observed->count / (2 * SAMPLES_A_CURVE);
        double gap = simulated->weights[i] > 0 ? (simulated->values[i] - observed->values[i]) / size : MISSING;
        throng_values_add(residuals, softened(gap / unit) / sqrt(SAMPLES_A_CURVE));
    }
}

void throng_misfit_add(const GArray *observed, const GArray *doubts, const GArray *simulated, bool lines_drawn,
                       const ThrongValidationSettings *tolerances, GArray *residuals) {
    for (guint i = 0; i < observed->len; i++) {
        const ThrongTrait *seen = throng_portrait_trait(observed, i), *made = throng_portrait_trait(simulated, i);
        if (!throng_misfit_uses(seen))
            continue;
        ThrongTraitForm form = seen->kind->form;
        double standard_error = g_array_index(doubts, double, i) / 2;
        double unit = fmax(throng_tolerance(tolerances, seen->kind->limit), standard_error);
        bool is_marked = seen->place && !(lines_drawn && seen->kind->limit == THRONG_LIMIT_FLOW);
        unit /= is_marked && form == THRONG_TRAIT_FIGURE ? PLACE_WEIGHT : 1;
        if (form == THRONG_TRAIT_COUNT_CURVE || form == THRONG_TRAIT_DISTRIBUTION) {
            add_gaps(seen, made, unit, residuals);
        } else {
            double error = throng_trait_error(seen, made);
            throng_values_add(residuals, softened(isnan(error) ? MAX(MISSING / unit, GROSS) : error / unit));
        }
    }
}
