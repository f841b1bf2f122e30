/* Each camera's count and density over the last day, for the wall. They are the rows of figures.csv, which is read
 * again at a restart. */
#pragma once

#include "core/json.h"

typedef struct ThrongDayCurves ThrongDayCurves;

/* `sources` is an array of ThrongLiveSource pointers, and outlives it. */
ThrongDayCurves *throng_day_curves_open(const char *folder, const GPtrArray *sources);
/* Takes the figures of a status. */
void throng_day_curves_add(ThrongDayCurves *curves, const json_t *status);
/* "step_s", and the highest "people" and "density_per_m2" in each step up to now; null where nothing was measured. */
json_t *throng_day_curves_json(const ThrongDayCurves *curves, int camera);
void throng_day_curves_free(ThrongDayCurves *curves);
