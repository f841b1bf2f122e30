/* Tracking by generalised minimum cliques (GMCP; Zamir, Dehghan and Shah, 2012), as a stream.
 *
 * Detections of a short window are joined into tracklets (tracklets.h). Tracklets of the last few seconds are joined
 * into people (linker.h), and those that leave that time go to a spill. At the end each person's detections become a
 * smooth box for every frame (smoothing.h). */
#pragma once

#include "core/image.h"
#include "core/settings.h"
#include "core/tracks.h"
#include "detect/detection.h"
#include "detect/view.h"
#include "tracking/quality.h"

typedef struct {
    double window_s;
    double look_ahead_s;
    double occlusion_s;
    double least_seen_s;
    double appearance_weight;
} ThrongTrackerSettings;

extern const ThrongSetting throng_tracker_settings[];
ThrongTrackerSettings throng_tracker_defaults(void);

typedef struct {
    int frame;
    double time_s;
    bool unobserved;
    const ThrongPicture *picture; /* NULL to track by motion alone */
    const ThrongImagePlane *mask; /* the foreground, or NULL */
    const ThrongDetection *detections;
    int count;
    bool after_gap; /* frames are missing before it, and no one is followed across them */
} ThrongTrackerFrame;

typedef struct ThrongTracker ThrongTracker;

ThrongTracker *throng_tracker_new(ThrongTrackerView view, ThrongTrackerSettings settings);
/* Frames come in order, and may be skipped. Nothing that `frame` points to is kept. */
void throng_tracker_push(ThrongTracker *tracker, const ThrongTrackerFrame *frame);
/* Adds the tracks to `boxes` and finishes it, with pixels multiplied by `scale` and ids from 1 in order of arrival.
 * `last_frame` is the footage's last, which may not have been pushed. */
bool throng_tracker_finish(ThrongTracker *tracker, int last_frame, float scale, ThrongTracks *boxes,
                           ThrongTrackQuality *quality, ThrongError *error);
void throng_tracker_free(ThrongTracker *tracker);
