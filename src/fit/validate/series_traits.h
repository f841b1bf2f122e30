/* The traits that an excerpt's measures give over time: people, density and speed in its areas; flow and N(t) at its
 * lines. */
#pragma once

#include "fit/validate/trait.h"
#include "run/run.h"

/* With `steady`, zones are measured only while the lines are busy, as is usual for laboratory runs. With
 * `one_way`, lines count only forwards. */
void throng_figures_add(const ThrongRun *excerpt, bool steady, bool one_way, GArray *traits);
