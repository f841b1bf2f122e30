/* Computes every measure and alert of a run, from its field and trajectories. */
#pragma once

#include "measure/measures.h"

/* Also fills `alerts`, unless it is NULL, and adds sentences for the user to `warnings`. */
ThrongMeasures *throng_measure(const ThrongMeasureInput *given, ThrongAlerts *alerts, GPtrArray *warnings,
                               ThrongError *error);
