/* Surveys that `batch` and `watch` keep for a camera's later footage. Each is a folder that the option "survey" takes.
 */
#pragma once

#include "pipeline/model.h"

/* False if the model has seen too few people to serve other footage, or if people are to be blurred, as its background
 * may show some. */
bool throng_survey_cache_suits(const ThrongModel *model, const ThrongOptions *options);
/* Without a model, the folder records that there is no survey to be had. A failure only costs a later survey, so it is
 * not reported. */
void throng_survey_cache_keep(const ThrongModel *model, const char *folder, bool replaces);
/* Whether the folder holds a survey that can be read. */
bool throng_survey_cache_holds(const char *folder);
/* Fails if the option "survey" names no run, so that a long job can say so before it begins. */
bool throng_survey_option_check(const ThrongOptions *options, ThrongError *error);
/* Takes from the model the warning that a stored survey did not fit, which is for users who asked for one. */
void throng_survey_cache_excuse(ThrongModel *model);
