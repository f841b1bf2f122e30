/* The review of each finished track: whether it is a person, and when they came and went. */
#pragma once

#include "core/tracks.h"
#include "detect/view.h"
#include "tracking/archive.h"
#include "tracking/quality.h"

/* A time without a break in which the scene was observed. */
typedef struct {
    int first_frame, last_frame;
    double start_s, end_s;
} ThrongSpell;

typedef struct {
    GArray *spells;        /* of ThrongSpell, in order */
    double confidence_sum; /* over all detections */
} ThrongObservedTime;

/* The time of sure detections that a track needs. It is halved for each of its ends that the footage cuts off. */
double throng_review_least_s(double least_seen_s, int cut_ends);
/* Adds the people to `boxes`, with pixels multiplied by `scale` and ids from 1. */
ThrongTrackQuality throng_review_tracks(ThrongArchive *archive, const ThrongTrackerView *view,
                                        const ThrongObservedTime *footage, double least_seen_s, float scale,
                                        ThrongTracks *boxes);
