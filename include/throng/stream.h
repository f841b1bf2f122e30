/* Analysis of frames that the caller supplies, in two phases: survey the scene, then stream the frames.
 *
 *     survey = throng_survey_open(footage, options, &error);
 *     for each frame, until throng_survey_wants(survey) is infinite:  throng_survey_push(survey, &frame, &error);
 *     model = throng_survey_finish(survey, &error);
 *     stream = throng_stream_open(model, options, &error);
 *     for each frame:  throng_stream_push(stream, &frame, &error);
 *     run = throng_stream_finish(stream, &error);
 *
 * Use each object from one thread at a time. Options and models outlive whatever was opened with them. */
#pragma once

#include <stdint.h>

#include "throng/options.h"
#include "throng/results.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name; /* for messages and the report; copied */
    int width, height;
    double fps;        /* the usual rate */
    double duration_s; /* 0 if unknown */
} ThrongFootage;

/* An upright picture of the footage's size: 8-bit 4:2:0, limited range. The library copies what it needs before the
 * call returns. */
typedef struct {
    const uint8_t *planes[3]; /* Y, Cb, Cr */
    int strides[3];
    int number;    /* from 1; in a stream, more than the frame before: those left out get a row in the counts */
    double time_s; /* 0 at frame 1, and later than the frame before */
} ThrongFrame;

typedef struct ThrongSurvey ThrongSurvey;
/* What a survey learnt: background, perspective, scale, and what this scene's people look like. It serves any
 * footage of the same size from the same camera. */
typedef struct ThrongModel ThrongModel;
typedef struct ThrongStream ThrongStream;

ThrongSurvey *throng_survey_open(ThrongFootage footage, const ThrongOptions *options, ThrongError *error);
/* The time before which frames are of no use and may be skipped; infinite once the survey has seen enough. */
double throng_survey_wants(const ThrongSurvey *survey);
bool throng_survey_push(ThrongSurvey *survey, const ThrongFrame *frame, ThrongError *error);
/* May be called early: a few seconds of footage will do. The caller owns the model, and still closes the survey. */
ThrongModel *throng_survey_finish(ThrongSurvey *survey, ThrongError *error);
void throng_survey_close(ThrongSurvey *survey);
void throng_model_free(ThrongModel *model);

ThrongStream *throng_stream_open(const ThrongModel *model, const ThrongOptions *options, ThrongError *error);
/* Work on a frame may go on after the call, so a failure can belong to an earlier one. After a failure, only close.
 * If more than 2 s and three frames' time have passed since the frame before, that is a gap: it is unobserved, and no
 * track or crossing reaches over it. */
bool throng_stream_push(ThrongStream *stream, const ThrongFrame *frame, ThrongError *error);
/* In place of a frame that never came. It makes a gap from the frame before to the frame after, however short, and
 * lets a run begin or end with one. */
bool throng_stream_miss(ThrongStream *stream, int number, double time_s, ThrongError *error);
/* Call once. The caller owns the run, and still closes the stream. */
ThrongRun *throng_stream_finish(ThrongStream *stream, ThrongError *error);
void throng_stream_close(ThrongStream *stream);

#ifdef __cplusplus
}
#endif
