/* Spending a network's time well. It looks where there is foreground or where it last saw someone, and now and then
 * everywhere, for those who have always stood still. When that costs more than its allowance it looks only at key
 * frames, and the flow carries its boxes between them. The allowance is in pixels, so results are the same on any
 * machine. */
#pragma once

#include "core/settings.h"
#include "detect/model/convention.h"
#include "detect/view.h"

typedef struct {
    int input; /* a ThrongNetworkInput */
    int person_class;
    double megapixels_per_s;
    double least_person_px;
} ThrongSchedulerSettings;

/* To be listed under "model". */
extern const ThrongSetting throng_scheduler_settings[];

/* In the view's pixels. */
typedef struct {
    double elapsed_s; /* since the frame before */
    ThrongNetworkFrame view;
    const ThrongMotion *motion; /* NULL if it is unknown */
} ThrongSchedulerFrame;

typedef struct ThrongScheduler ThrongScheduler;

/* It borrows the network, and carries on the trial in place of the settings' `input`. */
ThrongScheduler *throng_scheduler_new(ThrongNetwork *network, ThrongTrackerView view, ThrongSchedulerSettings settings,
                                      ThrongConventionTrial trial);
/* The people in the next frame, as an array of ThrongDetection that is valid until the next call. */
const GArray *throng_scheduler_push(ThrongScheduler *scheduler, const ThrongSchedulerFrame *frame, ThrongError *error);
/* The settings in effect: `input` is the convention that won, or THRONG_INPUT_AUTO if none has found anyone. */
ThrongSchedulerSettings throng_scheduler_settled(const ThrongScheduler *scheduler);
void throng_scheduler_free(ThrongScheduler *scheduler);
