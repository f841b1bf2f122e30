/* overlay.mp4: the footage with its boxes, trails, groups and segments drawn on it. */
#pragma once

#include "core/files/output.h"
#include "core/settings.h"
#include "run/run.h"
#include "video/reader.h"

#define THRONG_OVERLAY_FILE "overlay.mp4"

typedef struct {
    bool blur;
} ThrongOverlaySettings;

extern const ThrongSetting throng_overlay_settings[];

/* Told how much of the video is written, 0 to 1. Returning false, having filled the error, stops the writing. */
typedef bool ThrongOverlayProgress(void *user, double share);

/* `reader` is at the start of the run's footage, and numbers its frames as the run does. */
bool throng_overlay_write(const ThrongRun *run, ThrongReader *reader, const ThrongOutput *output,
                          ThrongOverlayProgress *progress, void *user, ThrongError *error);
