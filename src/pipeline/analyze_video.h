/* The analysis of one view of a video file: the survey, the stream and the overlay, with their progress. */
#pragma once

#include "core/files/output.h"
#include "pipeline/options.h"
#include "throng/analyze.h"

/* The share of the work that is done when the stream has ended. */
#define THRONG_STREAM_SHARE 0.95

typedef struct {
    const char *input;
    const ThrongOptions *options;
    const ThrongOutput *output; /* NULL if there is no run folder */
    ThrongProgress progress;
    double survey_s, stream_s; /* of footage; NaN if unknown */
    ThrongError *error;
    bool is_stopped;
} ThrongAnalysisJob;

/* Tells the progress. Fails if the user has stopped the job. */
bool throng_analysis_report(ThrongAnalysisJob *job, const char *activity, double done);
/* Whether what is done is kept, although a report failed. */
bool throng_analysis_salvages(const ThrongAnalysisJob *job);
/* The run is yet to be saved. */
ThrongRun *throng_analyze_video(ThrongAnalysisJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongRun, throng_run_free)
