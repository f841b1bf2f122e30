#include "report/data/series.h"

/* Of the run: about a pixel of a chart. */
static const double LEAST_GAP_SHARE = 0.001;

typedef struct ThrongBucket {
    int samples, observed;
    double time_sum_s, sum, most;
} Bucket;

ThrongSeries throng_series_new(const ThrongRun *run, double sample_s, int most_points) {
    double duration_s = run->input.end_s - run->input.start_s + sample_s;
    double bucket_s = sample_s * ceil(duration_s / sample_s / most_points);
    int count = (int)(duration_s / bucket_s) + 1;
    /* Samples that fall on the clock's ticks must not fall on the edges of buckets too. */
    return (ThrongSeries){run->input.start_s - sample_s / 4, bucket_s, count, g_new0(Bucket, count)};
}

void throng_series_add(ThrongSeries *series, double time_s, double value) {
    Bucket *bucket = &series->buckets[(int)CLAMP((time_s - series->start_s) / series->bucket_s, 0, series->count - 1)];
    bucket->samples++;
    bucket->time_sum_s += time_s;
    if (isnan(value))
        return;
    bucket->most = bucket->observed++ ? fmax(bucket->most, value) : value;
    bucket->sum += value;
}

json_t *throng_series_finish(ThrongSeries *series, int decimals) {
    json_t *times = json_array(), *means = json_array(), *mosts = json_array();
    for (const Bucket *bucket = series->buckets; bucket < series->buckets + series->count; bucket++) {
        if (bucket->samples == 0)
            continue;
        json_array_append_new(times, throng_json_number(bucket->time_sum_s / bucket->samples, 3));
        json_array_append_new(means,
                              throng_json_number(bucket->observed ? bucket->sum / bucket->observed : NAN, decimals));
        json_array_append_new(mosts, throng_json_number(bucket->observed ? bucket->most : NAN, decimals));
    }
    g_clear_pointer(&series->buckets, g_free);
    return json_pack("{so so so}", "time_s", times, "mean", means, "most", mosts);
}

void throng_periods_add(json_t *periods, const ThrongRun *run, double start_s, double end_s) {
    json_t *last = json_array_get(periods, json_array_size(periods) - 1);
    double last_end_s = last ? json_number_value(json_object_get(last, "end_s")) : -INFINITY;
    if (start_s - last_end_s > LEAST_GAP_SHARE * (run->input.end_s - run->input.start_s) + 0.001)
        json_array_append_new(periods, json_pack("{so so}", "start_s", throng_json_number(start_s, 3), "end_s",
                                                 throng_json_number(end_s, 3)));
    else if (end_s > last_end_s)
        json_object_set_new(last, "end_s", throng_json_number(end_s, 3));
}
