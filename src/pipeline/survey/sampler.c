#include "pipeline/survey/sampler.h"

#include "foreground/light.h"
#include "foreground/masks.h"

const ThrongSetting throng_survey_settings[] = {
    THRONG_NUMBER(ThrongSurveySettings, window_s, 60, 2, 3600,
                  "How much footage the empty scene is learnt from. Larger values see behind people who stand for "
                  "longer, and take longer."),
    THRONG_NUMBER(ThrongSurveySettings, person_px, 24, 12, 400,
                  "The picture is shrunk until far people are about this tall. Larger values part close people a "
                  "little better, and are slower."),
    THRONG_NUMBER(ThrongSurveySettings, crowd_px, 16, 8, 400,
                  "The same in a crowd in which most people cannot be told apart."),
    {0},
};

/* The frames of a pair are far enough apart to show a slow walk. */
static const double PAIR_S = 0.1;

void throng_sampler_start(ThrongSampler *sampler, double start_s, double end_s, bool is_open_ended) {
    throng_sampler_clear(sampler);
    sampler->wanted_s = start_s;
    sampler->end_s = end_s;
    sampler->interval_s = (end_s - start_s) / THRONG_MOST_SAMPLES;
    while (is_open_ended && sampler->interval_s > 4 * PAIR_S)
        sampler->interval_s /= 2;
}

static void clear_sample(ThrongSample *sample) {
    throng_picture_clear(&sample->picture);
    throng_plane_clear(&sample->later);
    throng_plane_clear(&sample->mask);
}

void throng_sampler_drop(ThrongSampler *sampler, const bool *drops) {
    int kept = 0;
    for (int i = 0; i < sampler->count; i++) {
        ThrongSample sample = sampler->samples[i];
        sampler->samples[i] = (ThrongSample){0};
        sampler->digests[kept] = sampler->digests[i];
        if (drops[i])
            clear_sample(&sample);
        else
            sampler->samples[kept++] = sample;
    }
    sampler->count = kept;
}

static void thin_out(ThrongSampler *sampler) {
    bool drops[THRONG_MOST_SAMPLES];
    for (int i = 0; i < THRONG_MOST_SAMPLES; i++)
        drops[i] = i % 2;
    throng_sampler_drop(sampler, drops);
    sampler->interval_s *= 2;
}

/* Moves the picture onto the first sample. False if it shows another view, or nothing. */
static bool bring_into_view(ThrongSampler *sampler, ThrongPicture *picture) {
    double contrast = throng_contrast(&picture->y);
    /* The first view gives way if it was blind, or has proved to be a passing one. */
    if (sampler->contrast < THRONG_BLIND_SHARE * contrast || sampler->strangers > 2 * sampler->count + 2)
        throng_sampler_clear(sampler);
    if (!sampler->steady) {
        sampler->steady = throng_steady_new(&picture->y);
        sampler->contrast = contrast;
        return true; /* sought in itself, even a picture of mere noise would seem a clear view */
    }
    if (contrast < THRONG_BLIND_SHARE * sampler->contrast)
        return false;
    ThrongView view = throng_steady_measure(sampler->steady, &picture->y);
    if (view.state == THRONG_VIEW_SHAKEN)
        throng_steady_apply(sampler->steady, picture, view.shake);
    sampler->strangers += view.state == THRONG_VIEW_LOST;
    return view.state != THRONG_VIEW_LOST;
}

void throng_sampler_offer(ThrongSampler *sampler, const ThrongPicture *frame, int number, double time_s) {
    if (time_s < sampler->wanted_s || throng_sampler_is_full(sampler))
        return;
    if (sampler->count == THRONG_MOST_SAMPLES)
        thin_out(sampler);
    ThrongPicture picture = throng_picture_new(frame->y.width / sampler->shrink, frame->y.height / sampler->shrink);
    throng_picture_shrink(&picture, frame, sampler->shrink);
    bool is_in_view = bring_into_view(sampler, &picture);
    ThrongSample *sample = &sampler->samples[sampler->count];
    double early_s = sampler->frame_s / 2;
    if (is_in_view && !sampler->awaits_later) {
        *sample = (ThrongSample){.picture = picture, .frame = number, .time_s = time_s};
        sampler->digests[sampler->count] = throng_picture_digest(frame);
        sampler->awaits_later = true;
        sampler->wanted_s = time_s + MAX(PAIR_S - early_s, early_s);
        return;
    }
    if (is_in_view) {
        sample->later = picture.y;
        picture.y = (ThrongImagePlane){0};
        sampler->count++;
    } else {
        clear_sample(sample);
    }
    throng_picture_clear(&picture);
    sampler->awaits_later = false;
    double first_s = sampler->samples[0].time_s;
    double next_s = (floor((time_s + early_s - first_s) / sampler->interval_s) + 1) * sampler->interval_s;
    /* On a frame that the stream will analyse, so that a look at it can serve as an audit. */
    sampler->wanted_s = first_s + ceil((next_s - early_s) / sampler->step_s) * sampler->step_s - early_s;
}

bool throng_sampler_is_full(const ThrongSampler *sampler) {
    return sampler->count && !sampler->awaits_later && sampler->wanted_s + sampler->interval_s / 2 > sampler->end_s;
}

void throng_sampler_shrink(ThrongSampler *sampler, int factor) {
    for (int i = 0; i < sampler->count && factor > 1; i++) {
        ThrongSample *sample = &sampler->samples[i], large = *sample;
        sample->picture = throng_picture_new(large.later.width / factor, large.later.height / factor);
        sample->later = throng_plane_new(sample->picture.y.width, sample->picture.y.height);
        throng_picture_shrink(&sample->picture, &large.picture, factor);
        throng_plane_shrink(&sample->later, &large.later, factor);
        sample->mask = throng_mask_shrunk(&large.mask, factor);
        clear_sample(&large);
    }
    sampler->shrink *= factor;
}

void throng_sampler_clear(ThrongSampler *sampler) {
    for (int i = 0; i < THRONG_MOST_SAMPLES; i++)
        clear_sample(&sampler->samples[i]);
    throng_steady_free(g_steal_pointer(&sampler->steady));
    sampler->count = sampler->strangers = 0;
    sampler->contrast = 0;
    sampler->awaits_later = false;
}
