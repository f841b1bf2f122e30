/* Calibration: the parameters with which a model's crowds look most like the observed ones.
 *
 * Only the model's few parameters change; who comes when and wants to go where stays as the scenario has it. Some of
 * the data is kept out of the search, and the error on it is reported. Where that is a part of each run's period, the
 * last rounds then take it in, so that nothing that was observed goes to waste. */
#pragma once

#include "fit/calibrate/descent.h"
#include "fit/calibrate/effort.h"
#include "fit/calibrate/specimen.h"
#include "throng/analyze.h"

typedef struct {
    ThrongFitRange range;
    double before, value;
    double low, high; /* the values that fit about as well */
    bool pinned;      /* those span only a part of the range */
} ThrongParameter;

/* How the simulations of one specimen came out, over some seeds. */
typedef struct {
    const ThrongSpecimen *specimen;
    ThrongUse use;
    GArray *mean; /* a portrait; NULL if one could not be run */
    int stalled;  /* runs */
} ThrongShowing;

typedef struct {
    const ThrongSpecimen *specimens; /* open, with one model; the first is not held out */
    int count;
    const GPtrArray *fixed; /* of "name=value": the user's own settings, which are not fitted */
    ThrongFittingSettings settings;
    ThrongValidationSettings tolerances;
    int threads;
    ThrongProgress progress;
} ThrongFittingSetup;

typedef struct {
    ThrongFittingSetup setup;
    ThrongParameter parameters[THRONG_MOST_PARAMETERS];
    int parameter_count;
    GArray *before, *after, *held_out; /* of ThrongShowing */
    double misfit_before, misfit;      /* the root mean square of the traits' errors, in tolerances */
    GPtrArray *failed;                 /* the words for each of validate's checks that the fit fails */
    double speed_m_s; /* the mean desired speed of the first scenario, before the factor that is fitted */
    int simulations;
} ThrongFitting;

/* Fails if every set of parameters that it found stalls. The result does not depend on the threads. */
ThrongFitting *throng_fitting_new(const ThrongFittingSetup *setup, ThrongError *error);
void throng_fitting_free(ThrongFitting *fitting);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongFitting, throng_fitting_free)
