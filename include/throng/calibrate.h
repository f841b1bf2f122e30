/* Fitting a simulation model's parameters to observed runs. */
#pragma once

#include "throng/analyze.h"
#include "throng/validate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each list holds paths and ends with NULL. */
typedef struct {
    /* One or more. They belong to the observed runs and then the held-out ones, in order; a run that is left over gets
     * the scenario that `export` would make of it. */
    const char *const *scenarios;
    const char *const *observed; /* one or more run folders to fit to */
    const char *const *held_out; /* runs to measure the error on; with NULL or none, part of each observed run is */
} ThrongCalibrationInput;

/* Writes the first scenario with the fitted parameters to `path`, whole or not at all, unless that is NULL. Of the
 * options, "threads", "force", and the "calibration.", "validation." and simulation settings apply; a parameter that
 * is set there is not fitted. In `findings`, `passed` says that the fit holds on the held-out data. */
bool throng_calibrate(ThrongCalibrationInput input, const char *path, const ThrongOptions *options,
                      ThrongProgress progress, ThrongFindings *findings, ThrongError *error);

#ifdef __cplusplus
}
#endif
