/* A quantity over the run, thinned for the page: a bounded number of points, however long the run is. */
#pragma once

#include "core/json.h"
#include "run/run.h"

typedef struct {
    double start_s, bucket_s;
    int count;
    struct ThrongBucket *buckets;
} ThrongSeries;

/* For samples that come about every `sample_s`, in any order. */
ThrongSeries throng_series_new(const ThrongRun *run, double sample_s, int most_points);
/* NaN says that the moment was not observed. */
void throng_series_add(ThrongSeries *series, double time_s, double value);
/* {time_s, mean, most}, with null where nothing was observed. Frees the series. */
json_t *throng_series_finish(ThrongSeries *series, int decimals);

/* Adds {start_s, end_s} to a list in order of their starts, joining periods that a chart could not tell apart. */
void throng_periods_add(json_t *periods, const ThrongRun *run, double start_s, double end_s);
