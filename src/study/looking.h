/* Where the participant looked from the onset on, with the eyes or with the head. */
#pragma once

#include "study/fixations.h"
#include "study/movement.h"
#include "study/sensors/sensor_file.h"

/* Both give ThrongGaze, in the room, from ThrongRecordedPose. `readings` are on the trial's clock. */
GArray *throng_looks_of_head(const GArray *poses);
GArray *throng_looks_of_tracker(const GArray *readings, const GArray *poses);

void throng_looking_measure(ThrongTrialFigures *trial, ThrongLooker looker, const GArray *looks,
                            const ThrongBodyMotion *motion, const ThrongStudySettings *settings);
/* The horizontal angle from the fixation before; NaN if there is none, or another may have been missed between. */
double throng_fixation_turn(const GArray *fixations, guint index, ThrongLooker looker);
