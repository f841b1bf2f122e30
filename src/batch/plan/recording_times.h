/* Putting each recording on the clock. */
#pragma once

#include "batch/plan/recording.h"

/* Settles day and month of every stamp: by `order`, or else as the stamps of the same source show it. */
bool throng_clock_order(GPtrArray *recordings, ThrongDateOrder order, const char *list, ThrongError *error);
/* The zone in which results are given: `chosen`, or else the recordings', or this machine's. The caller owns it. */
GTimeZone *throng_clock_zone(const GPtrArray *recordings, GTimeZone *chosen, GPtrArray *notes);
/* Gives each its start, by its stamp or else its container. Adds a sentence to `notes` for whatever is not certain. */
void throng_clock_settle(GPtrArray *recordings, GTimeZone *zone, GPtrArray *notes);
