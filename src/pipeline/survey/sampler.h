/* Which frames the survey keeps: pairs, evenly spread over a window of the footage. */
#pragma once

#include "core/settings.h"
#include "flow/optical/steady.h"
#include "foreground/background.h"
#include "formats/scene/scene_counts.h"

typedef struct {
    double window_s;
    double person_px, crowd_px;
} ThrongSurveySettings;

extern const ThrongSetting throng_survey_settings[];

typedef struct {
    ThrongSample samples[THRONG_MOST_SAMPLES];
    ThrongDigest digests[THRONG_MOST_SAMPLES]; /* of the frames as they came */
    int count;                                 /* of complete pairs */
    int shrink;
    double frame_s, step_s; /* between frames, and between those that a stream analyses */
    double end_s, interval_s, wanted_s;
    ThrongSteady *steady; /* on the first sample */
    double contrast;      /* of the first sample */
    int strangers;        /* frames that showed another view, or nothing */
    bool awaits_later;    /* samples[count] has its first frame only */
} ThrongSampler;

/* Begins a window, dropping any samples. If the footage may end sooner than `end_s`, `is_open_ended` makes it sample
 * densely at first and thin out as it goes. `shrink`, `frame_s` and `step_s` are set by the caller. */
void throng_sampler_start(ThrongSampler *sampler, double start_s, double end_s, bool is_open_ended);
/* Keeps the frame, steadied, if it is wanted and shows the view of the others. */
void throng_sampler_offer(ThrongSampler *sampler, const ThrongPicture *frame, int number, double time_s);
bool throng_sampler_is_full(const ThrongSampler *sampler);
/* `drops` has an entry for each sample. */
void throng_sampler_drop(ThrongSampler *sampler, const bool *drops);
/* Brings the samples down by a further factor. */
void throng_sampler_shrink(ThrongSampler *sampler, int factor);
void throng_sampler_clear(ThrongSampler *sampler);
