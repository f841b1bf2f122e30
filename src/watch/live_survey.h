/* The live survey keeps a camera's model right. It starts from the survey that the last watch kept, if that fits.
 * Otherwise it surveys the first seconds, so that figures come soon, and then for longer. It surveys again while it has
 * seen no one, and before each new run. Surveys are finished in the background. A model is never replaced by one that
 * saw less. */
#pragma once

#include "pipeline/stream.h"
#include "pipeline/survey/file.h"
#include "watch/feed.h"
#include "watch/heavy_work.h"

/* A model, shared with the streams that use it. */
typedef struct {
    ThrongModel *model;
    bool is_brief; /* of the first seconds only */
    int view;      /* differs from that of the one before if the picture has another size or shows another place */
    atomic_int holders;
} ThrongLiveModel;

void throng_live_model_release(ThrongLiveModel *live_model);
/* A static sentence on why its figures are rougher than they may become, or NULL. */
const char *throng_live_model_caveat(const ThrongLiveModel *live_model);

/* So many cameras hold the samples of a survey at once. One of these turns is kept for a camera that has no figures. */
#define THRONG_SAMPLING_TURNS 4

/* The turns that all cameras share. */
typedef struct {
    ThrongHeavyWork *sampling, *finishing;
} ThrongSurveyTurns;

typedef struct ThrongLiveSurvey ThrongLiveSurvey;

/* `place` is the camera's among the others, so that they do not all survey at once. `folder` is the watch's. */
ThrongLiveSurvey *throng_live_survey_new(const ThrongLiveSource *source, int place, const char *folder,
                                         ThrongSurveyTurns turns);
/* Surveys a source that is a file, before it is played. */
bool throng_live_survey_look_ahead(ThrongLiveSurvey *live_survey, ThrongSurveyProgress *progress, void *user,
                                   ThrongError *error);
/* Shows it the next frame, after the stream has had it. `stream` may be NULL. Fails if a survey has. */
bool throng_live_survey_offer(ThrongLiveSurvey *live_survey, const ThrongLiveFrame *live_frame, ThrongStream *stream,
                              const ThrongLiveFigures *now, double roll_s, ThrongError *error);
/* The camera is silent, and must not keep the others from their surveys. */
void throng_live_survey_yield(ThrongLiveSurvey *live_survey);
/* Whether it has a model that is too much better to wait for the roll. */
bool throng_live_survey_is_urgent(const ThrongLiveSurvey *live_survey);
/* The best for a new stream of pictures of that size, or NULL. The caller releases it. */
ThrongLiveModel *throng_live_survey_model(ThrongLiveSurvey *live_survey, int width, int height);
void throng_live_survey_free(ThrongLiveSurvey *live_survey);
