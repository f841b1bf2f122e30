/* A scenario from a run: what people wanted, as far as it shows, and nothing of how they got round each other. */
#pragma once

#include "core/scenario.h"
#include "core/settings.h"
#include "run/run.h"

typedef enum {
    THRONG_ARRIVALS_OBSERVED,
    THRONG_ARRIVALS_RESAMPLED,
} ThrongArrivalMode;

typedef enum {
    THRONG_DEMAND_BEST,
    THRONG_DEMAND_TRACKS,
    THRONG_DEMAND_FLOWS,
} ThrongDemandBasis;

typedef struct {
    ThrongArrivalMode arrivals;
    ThrongDemandBasis demand;
    double interval_s;
    double gate_m;
    bool waypoints;
} ThrongScenarioSettings;

extern const ThrongSetting throng_scenario_settings[];

/* Of the part of the run from `start_s` to `end_s`, on its clock. An error's message is to follow the run's name. */
ThrongScenario *throng_scenario_derive(const ThrongRun *run, double start_s, double end_s,
                                       ThrongScenarioSettings settings, ThrongError *error);
