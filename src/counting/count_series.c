#include "counting/count_series.h"

#include "core/files/spill.h"
#include "core/geometry.h"

/* The deviation of the bell that averages, and how far it reaches. */
static const double SMOOTHING_S = 1.2, REACH_S = 3.3;

struct ThrongCountSeries {
    GArray *recent;
    guint settled; /* of the recent ones, those that are in the spill already */
    ThrongSpill *spill;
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
    for (; series->settled < series->recent->len && recent[series->settled].smooth.time_s < time_s; series->settled++) {
        ThrongCountSample sample = recent[series->settled];
        double middle_s = sample.smooth.time_s, total = 0;
        while (recent[stale].smooth.time_s < middle_s - REACH_S)
            stale++;
        ThrongCountReading mean = {.time_s = middle_s};
        for (guint i = stale; i < series->recent->len && recent[i].smooth.time_s <= middle_s + REACH_S; i++) {
            double weight = exp(-throng_square((recent[i].smooth.time_s - middle_s) / SMOOTHING_S) / 2);
            if (isnan(recent[i].smooth.still))
                continue;
            total += weight;
            throng_reading_approach(&mean, &recent[i].smooth, weight / total);
        }
        sample.smooth = isnan(sample.smooth.still) ? sample.smooth : mean;
        throng_spill_append(series->spill, &sample, sizeof sample);
    }
    g_array_remove_range(series->recent, 0, stale);
    series->settled -= stale;
}

void throng_count_series_add(ThrongCountSeries *series, const ThrongCountReading *reading, double mapped) {
    g_array_append_val(series->recent, ((ThrongCountSample){*reading, (float)mapped}));
    settle_until(series, reading->time_s - REACH_S);
}

static void read_pair(ThrongCountSeries *series, int index) {
    series->index = index;
    for (int i = 0; i < 2; i++)
        throng_spill_get(series->spill, MIN(index + i, throng_spill_count(series->spill, ThrongCountSample) - 1),
                         &series->pair[i]);
}

bool throng_count_series_finish(ThrongCountSeries *series, ThrongError *error) {
    if (!series->recent->len)
        throng_count_series_add(series, &(ThrongCountReading){.still = NAN}, 0);
    settle_until(series, INFINITY);
    read_pair(series, 0);
    return throng_spill_check(series->spill, error);
}

ThrongCountSample throng_count_series_at(ThrongCountSeries *series, double time_s) {
    const ThrongCountReading *before = &series->pair[0].smooth, *after = &series->pair[1].smooth;
    if (time_s < before->time_s && series->index > 0)
        read_pair(series, 0);
    while (time_s >= after->time_s && after->time_s > before->time_s)
        read_pair(series, series->index + 1);
    ThrongCountSample sample = series->pair[0];
    sample.smooth.time_s = time_s;
    if (time_s > before->time_s && after->time_s > before->time_s) {
        double share = (time_s - before->time_s) / (after->time_s - before->time_s);
        throng_reading_approach(&sample.smooth, after, share);
        sample.mapped += (float)share * (series->pair[1].mapped - sample.mapped);
    }
    return sample;
}

void throng_count_series_free(ThrongCountSeries *series) {
    g_array_unref(series->recent);
    throng_spill_free(series->spill);
    g_free(series);
}
