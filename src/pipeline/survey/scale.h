/* How large people appear, and how many metres a pixel is: from the user's files as far as they tell, else from the
 * people themselves. */
#pragma once

#include "pipeline/survey/looks.h"

/* Completes the model's camera and sets its perspective, in the sampler's pixels. Returns by how much more the picture
 * may be shrunk. */
double throng_scale_settle(ThrongModel *model, const ThrongSampler *sampler, const ThrongSurveyLooks *looks,
                           const ThrongOptions *options);
