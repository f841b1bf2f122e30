/* From one person's detections to a box for every frame. The middle, the height and the shape of the box each go
 * through a Rauch-Tung-Striebel smoother, and then through it again with outliers weighed down. The optical flow
 * tells the smoother the velocity of the middle. */
#pragma once

#include "core/tracks.h"
#include "detect/view.h"
#include "tracking/course.h"

/* Fills the samples of `track`, whose frames must take in those of all the observations. */
void throng_smooth_track(const ThrongObservation *observations, int count, const ThrongTrackerView *view,
                         ThrongTrack *track);
