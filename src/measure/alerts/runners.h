/* Sudden running: many more people run than has been usual. A race is therefore not sudden.
 *
 * Cyclists are as fast as runners, and the field does not show a gait. What tells them apart is where they come from.
 * When people break into a run, the walkers become fewer as the fast become more; such people count in full. Cyclists
 * arrive at speed, and mostly faster than a fleeing crowd. So of those who arrive at speed only the slower ones count,
 * and for less. */
#pragma once

#include "core/field.h"
#include "measure/alerts/episodes.h"

/* Start from zero. */
typedef struct {
    double usual, watched_s; /* the mean of the evidence outside alerts, and the time behind it */
    double fast, slow;       /* people in the last slice */
    double started;          /* of the fast, those who broke into a run */
    double until_s;          /* the end of the last slice */
} ThrongRunners;

/* Takes the next slice's ThrongParcel. Returns whether there is sudden running, and then fills `exceedance`. */
bool throng_runners_push(ThrongRunners *runners, const GArray *parcels, ThrongPeriod slice,
                         const ThrongAlertSettings *settings, ThrongExceedance *exceedance);
