/* How the participant moved: their start, their speed and their way. */
#pragma once

#include "study/trial_measures.h"

/* On the clock of the trial's curves. */
typedef struct {
    ThrongCurve x, y;
    ThrongCurve heading_deg; /* the body's, without jumps at 180° */
    ThrongCurve along_x, along_y;
} ThrongBodyMotion;

/* Needs the trial's onset, crowd start and end. `poses` are of ThrongRecordedPose. The caller clears the result. */
ThrongBodyMotion throng_movement_measure(ThrongTrialFigures *trial, const GArray *poses,
                                         const ThrongStudySettings *settings);
void throng_body_motion_clear(ThrongBodyMotion *motion);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongBodyMotion, throng_body_motion_clear)
