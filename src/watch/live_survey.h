/* The live survey keeps a camera's model right. It surveys the first seconds, so that figures come soon; then for
 * longer, and again as long as it has seen no one; and afresh before each roll. Surveys are
 * finished in the background. A model is never replaced by one that saw less. */
#pragma once

#include "pipeline/stream.h"
#include "watch/feed.h"
#include "watch/heavy_work.h"

/* A model, shared with the streams that use it. */
typedef struct {
    ThrongModel *model;
    bool is_brief; /* of the first seconds only */
    int view;      /* differs from that of the lesson before if the picture has another size or shows another place */
    atomic_int holders;
} ThrongLesson;

void throng_lesson_release(ThrongLesson *lesson);
/* A static sentence on why its figures are rougher than they may become, or NULL. */
const char *throng_lesson_caveat(const ThrongLesson *lesson);

typedef struct ThrongLiveSurvey ThrongLiveSurvey;

/* `place` is the camera's among the others, so that they do not all survey at once. */
ThrongLiveSurvey *throng_live_survey_new(const ThrongLiveSource *source, int place, ThrongHeavyWork *heavy_work);
/* Takes over the model of a file that was surveyed beforehand. */
void throng_live_survey_teach(ThrongLiveSurvey *live_survey, ThrongModel *model, double time_s);
/* Shows it the next frame, after the stream has had it. `stream` may be NULL. Fails if a survey has. */
bool throng_live_survey_offer(ThrongLiveSurvey *live_survey, const ThrongLiveFrame *shot, ThrongStream *stream,
                              const ThrongLiveFigures *now, double roll_s, ThrongError *error);
/* Whether it has a model that is too much better to wait for the roll. */
bool throng_live_survey_is_urgent(const ThrongLiveSurvey *live_survey);
/* The best for a new stream of pictures of that size, or NULL. The caller releases it. */
ThrongLesson *throng_live_survey_lesson(ThrongLiveSurvey *live_survey, int width, int height);
void throng_live_survey_free(ThrongLiveSurvey *live_survey);
