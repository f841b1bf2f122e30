/* The body's response: pulse rate and skin conductance over the trial, and round its onset. */
#pragma once

#include "study/sensors/sensor_file.h"
#include "study/trial_measures.h"

/* Takes the curves that the signals hold, wherever they are better known than those that the trial has.
 * `readings` are on the trial's clock. */
void throng_arousal_take(ThrongTrialFigures *trial, const ThrongSignals *signals, const GArray *readings);
void throng_arousal_measure(ThrongTrialFigures *trial, const ThrongStudySettings *settings);
