/* How far a simulation is from an observation, as residuals for a least-squares fit. */
#pragma once

#include "fit/validate/comparison.h"

/* Appends doubles to `residuals`, as many for every portrait of one window and part. A trait that is off by its
 * tolerance adds about 1 to their sum of squares; less, if `doubts` says that the observation is uncertain by more. */
void throng_misfit_add(const GArray *observed, const GArray *doubts, const GArray *simulated, bool lines_drawn,
                       const ThrongValidationSettings *tolerances, GArray *residuals);
/* Whether the observed trait enters the fit. */
bool throng_misfit_uses(const ThrongTrait *observed);
