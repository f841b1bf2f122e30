/* A specimen: an observed run with the scenario that stands for it, ready to be simulated and compared many times. */
#pragma once

#include "fit/validate/comparison.h"
#include "sim/simulation.h"

/* What a calibration does with the blocks of a period. */
typedef enum {
    THRONG_USE_ALL,
    THRONG_USE_FITTED,
    THRONG_USE_HELD_OUT,
    THRONG_USES,
} ThrongUse;

enum {
    THRONG_HELD_OUT_BLOCKS = 1 << 2 | 1 << 5 | 1 << 8
};

/* Start from the first four members, which outlive it, and open it. */
typedef struct {
    const ThrongScenario *scenario;
    const ThrongSubject *observed;
    ThrongSimSettings settings; /* before the fit */
    bool held_out;              /* as a whole */
    double gate_m;
    ThrongWindow *window;
    GArray *portraits[THRONG_USES]; /* of the observation */
    GArray *doubts;
} ThrongSpecimen;

/* Fails if the scenario cannot be run, or hardly overlaps the observation. `name` is the scenario's, for the error. */
bool throng_specimen_open(ThrongSpecimen *specimen, const char *name, double gate_m, ThrongError *error);
/* A run of the scenario, on the clock of the observation that the scenario was made from. */
ThrongSubject throng_specimen_subject(const ThrongScenario *scenario, const ThrongRun *run, const char *name);
void throng_specimen_clear(ThrongSpecimen *specimen);
/* Simulates it and returns the portrait, or NULL. With `to_the_end`, the run goes on past the observed period, to show
 * whether it stalls then. Any number may run at once. */
GArray *throng_specimen_simulate(const ThrongSpecimen *specimen, const ThrongSimSettings *settings, ThrongUse use,
                                 bool to_the_end, bool *stalled, ThrongError *error);
