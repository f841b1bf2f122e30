/* The survey of a video file. */
#pragma once

#include "throng/stream.h"
#include "video/reader.h"

/* Returning false ends the survey; the error is then the callee's to fill. */
typedef bool ThrongSurveyProgress(void *user, const ThrongVideoInfo *info, double surveyed_s);

ThrongModel *throng_survey_file(const char *path, const ThrongOptions *options, ThrongSurveyProgress *progress,
                                void *user, ThrongError *error);

/* A view of the picture, as the survey and the stream take it. */
ThrongFrame throng_frame_of(const ThrongDecoded *decoded);
