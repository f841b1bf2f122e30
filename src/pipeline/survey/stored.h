/* survey.npz: what a run's survey learnt of its camera, so that --survey can start from it. */
#pragma once

#include "core/files/output.h"
#include "detect/size_fit.h"
#include "pipeline/model.h"

/* Pixels are the model's working pixels. */
typedef struct {
    int width, height, shrink; /* of the footage */
    double picture_frames, covered;
    ThrongSizeFit size;
    ThrongVerticals verticals;
    ThrongBackground background;
    ThrongVacancy vacancy;
    ThrongPerceptron *perceptron; /* NULL if nothing is stored */
} ThrongStoredSurvey;

/* Writes nothing for a model that saw no one, or a split screen. */
bool throng_stored_survey_write(const ThrongModel *model, const ThrongOutput *output, ThrongError *error);
/* A run without a survey, or with another release's, has nothing stored. Fails if `folder` is no run, or is damaged. */
bool throng_stored_survey_read(const char *folder, ThrongStoredSurvey *stored, ThrongError *error);
/* Whether a frame shows the stored view in the stored light. */
bool throng_stored_survey_fits(const ThrongStoredSurvey *stored, const ThrongPicture *frame,
                               ThrongForegroundSettings settings);
void throng_stored_survey_clear(ThrongStoredSurvey *stored);
