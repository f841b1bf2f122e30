/* What a calibration found, in words and as JSON. */
#pragma once

#include "core/json.h"
#include "fit/calibrate/fitting.h"

/* The parameters, and the errors before, after and on what was held out. The caller frees it. */
char *throng_fitting_answer(const ThrongFitting *fitting);
/* An array of sentences on what to bear in mind, which frees them itself. */
GPtrArray *throng_fitting_notes(const ThrongFitting *fitting);
/* As docs/validation.md describes it. A new reference. */
json_t *throng_fitting_json(const ThrongFitting *fitting);
/* Whether no figure on the held-out data is off by more than its tolerance and its uncertainty, and no run stalled. */
bool throng_fitting_holds(const ThrongFitting *fitting);
/* A sentence that names the checks of a validation that the fit fails; NULL if there are none. The caller frees it. */
char *throng_fitting_failure(const ThrongFitting *fitting);
