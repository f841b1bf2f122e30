/* How many of the people in a field have trajectories. */
#pragma once

#include "core/field.h"
#include "core/tracks.h"

/* Tracks that hold fewer of the people than this would understate every density and count. */
#define THRONG_LEAST_TRACKED_SHARE 0.7

/* Of the time that people spent in the field; 1 if no one did. `trajectories` may be NULL. */
double throng_tracked_share(const ThrongTracks *trajectories, const ThrongField *field);
/* Whether the trajectories hold most of the field's people. */
bool throng_tracks_account_for(const ThrongTracks *trajectories, const ThrongField *field);
/* Whether they do so in nearly every part of the ground that is in use. */
bool throng_tracks_cover(const ThrongTracks *trajectories, const ThrongField *field);
