#include "fit/validate/series_traits.h"

#include "core/statistics.h"
#include "fit/validate/excerpt.h"

/* A line is busy from when this share of its people have passed until as many are left, if it has enough of them. */
static const double FRINGE = 0.1;
/* Seeing no one is consistent, at 95 %, with a mean of three. */
static const double FEWEST_DOUBTED = 3;

enum {
    BUSY_PEOPLE = 20,
    FEWEST_BUSY = 5,
    CURVE_STEPS = 100,
};

#define FIGURE(key, title, unit, limit, floor)                                                                         \
    { key, title, unit, THRONG_TRAIT_FIGURE, limit, floor, false }
static const ThrongTraitKind PEOPLE = FIGURE("people", "People present", "people", THRONG_LIMIT_DENSITY, 0.5);
static const ThrongTraitKind DENSITY = FIGURE("density", "Density", "people/m²", THRONG_LIMIT_DENSITY, 0.05);
static const ThrongTraitKind CROWDING =
    FIGURE("local_density", "Density round each person", "people/m²", THRONG_LIMIT_DENSITY, 0.05);
static const ThrongTraitKind PEAK = FIGURE("peak_density", "Highest density", "people/m²", THRONG_LIMIT_NONE, 0.05);
static const ThrongTraitKind SPEED = FIGURE("speed", "Speed", "m/s", THRONG_LIMIT_SPEED, 0.2);
static const ThrongTraitKind FLOW = FIGURE("flow", "Flow", "people/s", THRONG_LIMIT_FLOW, 0.01);
static const ThrongTraitKind CURVE = {"n_t", "N(t)", "people", THRONG_TRAIT_COUNT_CURVE, THRONG_LIMIT_COUNT, 5, false};

typedef struct {
    const ThrongRun *excerpt;
    const ThrongTraitKind *kind;
    int area;
    const GArray *times; /* of a line's crossings, in order */
} Gauge;

static double area_mean(const Gauge *gauge, ThrongPeriod period) {
    const ThrongMeasures *measures = gauge->excerpt->measures;
    double sum = 0, weights = 0;
    for (int i = 0; i < measures->areas[gauge->area].sample_count; i++) {
        ThrongAreaSample sample = throng_measures_sample(measures, gauge->area, i);
        double value = gauge->kind == &PEOPLE ? sample.people : gauge->kind == &SPEED ? sample.speed : sample.density;
        double weight = gauge->kind == &SPEED || gauge->kind == &CROWDING ? sample.people : 1;
        if (sample.time_s >= period.start_s && sample.time_s < period.end_s && !isnan(value)) {
            sum += weight * value;
            weights += weight;
        }
    }
    return sum / weights;
}

static double observed_seconds(const ThrongField *field, ThrongPeriod period) {
    double seconds = 0;
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        double start_s = slice * field->slice_s;
        if (!isnan(throng_field_people(field, slice)))
            seconds += fmax(MIN(period.end_s, start_s + field->slice_s) - MAX(period.start_s, start_s), 0);
    }
    return seconds;
}

static int passed(const Gauge *gauge, ThrongPeriod period) {
    int people = 0;
    for (guint i = 0; i < gauge->times->len; i++) {
        double time_s = g_array_index(gauge->times, double, i);
        people += time_s >= period.start_s && time_s < period.end_s &&
                  throng_field_observed_at(gauge->excerpt->field, time_s);
    }
    return people;
}

static double read_gauge(const Gauge *gauge, ThrongPeriod period) {
    return gauge->times ? passed(gauge, period) / observed_seconds(gauge->excerpt->field, period)
                        : area_mean(gauge, period);
}

/* Two standard errors, by batch means. The batches' spread is told from the steps between neighbours, so that a crowd
 * that builds up slowly is not taken for a noisy one. */
static double doubt_of(const Gauge *gauge, ThrongPeriod period) {
    double length_s = (period.end_s - period.start_s) / THRONG_BLOCKS, before = NAN, steps = 0;
    int known = 0;
    for (int i = 0; i < THRONG_BLOCKS; i++) {
        double start_s = period.start_s + i * length_s;
        double value = read_gauge(gauge, (ThrongPeriod){start_s, start_s + length_s});
        if (!isfinite(value))
            continue;
        steps += known++ ? fabs(value - before) : 0;
        before = value;
    }
    return known > 1 ? steps / (known - 1) * sqrt(G_PI / known) : NAN;
}

static ThrongTrait *add_figure(GArray *traits, Gauge gauge, const char *place, ThrongPeriod period) {
    ThrongTrait *trait = throng_traits_add(traits, gauge.kind, place, 1);
    throng_trait_set(trait, 0, read_gauge(&gauge, period), 1);
    trait->doubt = doubt_of(&gauge, period);
    return trait;
}

static ThrongPeriod busy_period(GArray *times) {
    return (ThrongPeriod){throng_values_quantile(times, FRINGE), throng_values_quantile(times, 1 - FRINGE)};
}

/* Of the two flows, the reference's count decides which is used: that while the line is busy, or that over the whole
 * period. */
static void add_line(const ThrongRun *excerpt, const ThrongLineCount *line, bool forward, ThrongPeriod whole,
                     GArray *traits) {
    g_autoptr(GArray) times = throng_values_new();
    for (int i = 0; i < line->crossing_count; i++)
        if (line->crossings[i].forward == forward)
            throng_values_add(times, line->crossings[i].time_s);
    g_autofree char *place = g_strdup_printf("%s, %s", line->name, forward ? "forward" : "backward");
    Gauge gauge = {excerpt, &FLOW, 0, times};
    bool is_busy = times->len >= BUSY_PEOPLE, is_counted = !isnan(line->forward);
    add_figure(traits, gauge, place, times->len >= FEWEST_BUSY ? busy_period(times) : whole)->unfit = !is_busy;
    ThrongTrait *mean = add_figure(traits, gauge, place, whole);
    double seconds = observed_seconds(excerpt->field, whole), doubt = fmax(mean->doubt * seconds, FEWEST_DOUBTED);
    mean->unfit = is_busy;
    mean->doubt = doubt / seconds;
    throng_trait_set(mean, 0, mean->values[0], is_counted);
    ThrongTrait *curve = throng_traits_add(traits, &CURVE, place, CURVE_STEPS + 1);
    for (int step = 0; step <= CURVE_STEPS; step++)
        throng_trait_set(curve, step, passed(&gauge, (ThrongPeriod){0, whole.end_s * step / CURVE_STEPS}), is_counted);
    curve->doubt = doubt;
}

static ThrongPeriod steady_period(const ThrongMeasures *measures, ThrongPeriod whole) {
    g_autoptr(GArray) times = throng_values_new();
    for (guint i = 0; i < measures->crossings->len; i++)
        throng_values_add(times, g_array_index(measures->crossings, ThrongCrossing, i).time_s);
    return times->len >= BUSY_PEOPLE ? busy_period(times) : whole;
}

void throng_figures_add(const ThrongRun *excerpt, bool steady, bool one_way, GArray *traits) {
    const ThrongMeasures *measures = excerpt->measures;
    ThrongPeriod whole = {0, excerpt->input.end_s + 1 / excerpt->input.fps};
    add_figure(traits, (Gauge){excerpt, &PEOPLE, 0, NULL}, NULL, whole);
    add_figure(traits, (Gauge){excerpt, &CROWDING, 0, NULL}, NULL, whole);
    add_figure(traits, (Gauge){excerpt, &SPEED, 0, NULL}, NULL, whole);
    throng_trait_set(throng_traits_add(traits, &PEAK, NULL, 1), 0, measures->density_peak, 1);
    for (int line = 0; line < measures->line_count; line++)
        for (int forward = 1; forward >= one_way; forward--)
            add_line(excerpt, &measures->lines[line], forward, whole, traits);
    ThrongPeriod period = steady ? steady_period(measures, whole) : whole;
    for (int area = 1; area < measures->area_count; area++) {
        add_figure(traits, (Gauge){excerpt, &DENSITY, area, NULL}, measures->areas[area].name, period);
        add_figure(traits, (Gauge){excerpt, &SPEED, area, NULL}, measures->areas[area].name, period);
    }
}
