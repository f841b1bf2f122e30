/* The people who show, over time. Counts change more slowly than the errors of a frame do, so each is averaged with
 * those of the seconds around it. */
#pragma once

#include "core/error.h"

typedef struct {
    double time_s;
    float shown;  /* NaN if the view was lost */
    float smooth; /* the same, averaged */
} ThrongCountSample;

typedef struct ThrongCountSeries ThrongCountSeries;

ThrongCountSeries *throng_count_series_new(void);
/* Times rise. */
void throng_count_series_add(ThrongCountSeries *series, double time_s, double shown);
/* Call it after the last one, before reading. */
bool throng_count_series_finish(ThrongCountSeries *series, ThrongError *error);
/* Interpolated; NaN next to a lost view. It is quickest for times that rise. */
ThrongCountSample throng_count_series_at(ThrongCountSeries *series, double time_s);
/* Of what showed while the view was not lost; 0 if that was never. */
double throng_count_series_mean(const ThrongCountSeries *series);
void throng_count_series_free(ThrongCountSeries *series);
