#include "counting/count_series.h"

#include "core/files/spill.h"
#include "core/geometry.h"

/* The deviation of the bell that averages, and how far it reaches. */
static const double SMOOTHING_S = 1.2, REACH_S = 3.3;

struct ThrongCountSeries {
    GArray *recent;
    guint settled; /* of the recent ones, those that are in the spill already */
    ThrongSpill *spill;
    double sum, observed;
    int index; /* of `pair`, the two that were last read */
    ThrongCountSample pair[2];
};

ThrongCountSeries *throng_count_series_new(void) {
    ThrongCountSeries series = {.recent = g_array_new(FALSE, FALSE, sizeof(ThrongCountSample)),
                                .spill = throng_spill_new()};
    return g_memdup2(&series, sizeof series);
}

static void settle_until(ThrongCountSeries *series, double time_s) {
    const ThrongCountSample *recent = (const ThrongCountSample *)series->recent->data;
    guint stale = 0;
    for (; series->settled < series->recent->len && recent[series->settled].time_s < time_s; series->settled++) {
        ThrongCountSample sample = recent[series->settled];
        while (recent[stale].time_s < sample.time_s - REACH_S)
            stale++;
        double sum = 0, total = 0;
        for (guint i = stale; i < series->recent->len && recent[i].time_s <= sample.time_s + REACH_S; i++) {
            double weight = exp(-throng_square((recent[i].time_s - sample.time_s) / SMOOTHING_S) / 2);
            sum += isnan(recent[i].shown) ? 0 : weight * recent[i].shown;
            total += isnan(recent[i].shown) ? 0 : weight;
        }
        sample.smooth = isnan(sample.shown) ? NAN : (float)(sum / total);
        throng_spill_append(series->spill, &sample, sizeof sample);
    }
    g_array_remove_range(series->recent, 0, stale);
    series->settled -= stale;
}

void throng_count_series_add(ThrongCountSeries *series, double time_s, double shown) {
    g_array_append_val(series->recent, ((ThrongCountSample){time_s, (float)shown, NAN}));
    series->sum += isnan(shown) ? 0 : shown;
    series->observed += !isnan(shown);
    settle_until(series, time_s - REACH_S);
}

static void read_pair(ThrongCountSeries *series, int index) {
    series->index = index;
    for (int i = 0; i < 2; i++)
        throng_spill_get(series->spill, MIN(index + i, throng_spill_count(series->spill, ThrongCountSample) - 1),
                         &series->pair[i]);
}

bool throng_count_series_finish(ThrongCountSeries *series, ThrongError *error) {
    if (!series->recent->len)
        throng_count_series_add(series, 0, NAN);
    settle_until(series, INFINITY);
    read_pair(series, 0);
    return throng_spill_check(series->spill, error);
}

ThrongCountSample throng_count_series_at(ThrongCountSeries *series, double time_s) {
    const ThrongCountSample *pair = series->pair;
    if (time_s < pair[0].time_s && series->index > 0)
        read_pair(series, 0);
    while (time_s >= pair[1].time_s && pair[1].time_s > pair[0].time_s)
        read_pair(series, series->index + 1);
    if (time_s <= pair[0].time_s || pair[1].time_s <= pair[0].time_s)
        return (ThrongCountSample){time_s, pair[0].shown, pair[0].smooth};
    float share = (float)((time_s - pair[0].time_s) / (pair[1].time_s - pair[0].time_s));
    return (ThrongCountSample){time_s, pair[0].shown + share * (pair[1].shown - pair[0].shown),
                               pair[0].smooth + share * (pair[1].smooth - pair[0].smooth)};
}

double throng_count_series_mean(const ThrongCountSeries *series) {
    return series->observed > 0 ? series->sum / series->observed : 0;
}

void throng_count_series_free(ThrongCountSeries *series) {
    g_array_unref(series->recent);
    throng_spill_free(series->spill);
    g_free(series);
}
