/* The two ways to a scenario's demand. Both find it with its site, period and guides, and fill in the rest. */
#pragma once

#include "fit/scenario/derive.h"

bool throng_demand_from_tracks(const ThrongRun *run, ThrongScenarioSettings settings, ThrongScenario *scenario,
                               ThrongError *error);
/* Needs the field and at least one flow. */
bool throng_demand_from_flows(const ThrongRun *run, ThrongScenarioSettings settings, ThrongScenario *scenario,
                              ThrongError *error);

/* Weidmann's free walking speed. */
#define THRONG_FREE_SPEED_M_S 1.34
/* With the spread that he found. */
ThrongSpeeds throng_speeds_around(double mean_m_s);
/* Adds people to the source in the interval that holds `time_s`, which is never earlier than the last. */
void throng_demand_arrive(ThrongScenario *scenario, int source, double time_s, double interval_s, int count);
