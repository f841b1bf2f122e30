/* Who is in the survey's samples. The reference looks at a few of them, the busiest first, until people's size has
 * settled. The network of --model takes its place, once it has earned trust. Without the reference's
 * weights, the boxes of --detections or --model stand in unchecked. */
#pragma once

#include "detect/size_fit.h"
#include "pipeline/model.h"
#include "pipeline/options.h"

/* In the sampler's pixels. Start from zero. */
typedef struct {
    ThrongReferenceLook looks[THRONG_MOST_SAMPLES]; /* one for each sample; zeroed where none was taken */
    ThrongSizeFit fit;
    bool has_begun;
} ThrongSurveyLooks;

/* Gives the model its reference or, if there are no weights, a first warning that says so. */
bool throng_survey_open_reference(ThrongModel *model, ThrongError *error);
/* Replaces the looks with some at the sampler's window. `covered` is each sample's share of foreground. Gives the
 * model its reference, and tells it whether there are people. */
bool throng_survey_look(ThrongSurveyLooks *looks, ThrongModel *model, const ThrongSampler *sampler,
                        const ThrongBackground *background, const double *covered, const ThrongOptions *options,
                        ThrongError *error);
bool throng_survey_looks_any(const ThrongSurveyLooks *looks);
/* Appends those that cost the reference any work to an array of ThrongSurveyedLook. */
void throng_survey_looks_copy(const ThrongSurveyLooks *looks, const ThrongSampler *sampler, GArray *copies);
/* For a picture that is smaller by that factor. */
void throng_survey_looks_shrink(ThrongSurveyLooks *looks, int factor);
void throng_survey_looks_clear(ThrongSurveyLooks *looks);
