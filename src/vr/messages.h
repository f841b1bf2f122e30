/* The larger messages of web/vr/protocol.ts. Each call that makes one gives a new reference. */
#pragma once

#include "formats/json_read.h"
#include "vr/trial.h"

json_t *throng_message_trial(const ThrongLiveTrial *trial);
json_t *throng_message_correction(const ThrongLiveTrial *trial);
GByteArray *throng_message_frame(const ThrongLiveTrial *trial);
bool throng_message_read_pose(ThrongNode node, ThrongPoseSample *pose);
