/* When people cannot be followed singly, or not even counted. A run then says so, and keeps to what still holds. */
#pragma once

#include "pipeline/stage.h"

/* Whether nothing in the survey told how large people are. */
bool throng_size_is_guessed(const struct ThrongModel *model);
/* Whether anything moved in the survey. */
bool throng_saw_motion(const struct ThrongModel *model);
/* A static sentence if things moved in the survey, and yet nothing told how large people are; or NULL. */
const char *throng_obstacle_to_counts(const struct ThrongModel *model);
/* Whether the detector can find this scene's people one by one. */
bool throng_can_tell_apart(const struct ThrongModel *model);
/* What the survey already shows to stand in the way, as a static sentence; or NULL. */
const char *throng_obstacle_to_tracks(const ThrongContext *context);
/* The same once the tracks are there to be judged. */
const char *throng_doubt_of_tracks(const ThrongContext *context, const ThrongRun *run);
/* Drops any tracks, and skips what builds on them. */
void throng_give_up_tracks(ThrongRun *run, const char *reason);
