/* Legs: a trajectory cut where the person turns back or completes a lap, so that each part belongs to one flow. */
#pragma once

#include "core/tracks.h"
#include "flow/paths/trail.h"

/* Appends the legs to `trails`, with stations `step_m` apart. Someone seen walking too briefly to show a way has a leg
 * of no weight; someone who stays put has one with no stations. */
void throng_track_legs(const ThrongTrack *track, ThrongClock clock, double step_m, GArray *trails);
