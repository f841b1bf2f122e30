/* The readings of a run, over time. A count changes more slowly than the errors of a frame do, so each reading is
 * averaged with those of the seconds around it. They wait in a temporary file. */
#pragma once

#include "core/error.h"
#include "counting/reading.h"

typedef struct {
    ThrongCountReading smooth;
    float mapped; /* the people who were put into the field at that moment */
} ThrongCountSample;

typedef struct ThrongCountSeries ThrongCountSeries;

ThrongCountSeries *throng_count_series_new(void);
/* Times rise. */
void throng_count_series_add(ThrongCountSeries *series, const ThrongCountReading *reading, double mapped);
/* Call it after the last one, before reading. */
bool throng_count_series_finish(ThrongCountSeries *series, ThrongError *error);
/* Interpolated; unobserved next to an unobserved reading. It is quickest for times that rise. */
ThrongCountSample throng_count_series_at(ThrongCountSeries *series, double time_s);
void throng_count_series_free(ThrongCountSeries *series);
