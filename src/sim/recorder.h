/* Turns the positions of each frame into tracks, in memory that does not grow with time. */
#pragma once

#include "core/tracks.h"

typedef struct ThrongRecorder ThrongRecorder;

ThrongRecorder *throng_recorder_new(int agents, double fps);
/* An agent's frames come in order, with none left out. */
void throng_recorder_add(ThrongRecorder *recorder, int agent, int frame, ThrongPoint at);
/* Their track is complete. Does nothing if they have none. What is added later is a further part (core/levels.h). */
void throng_recorder_end(ThrongRecorder *recorder, int agent, int id);
/* The tracks that were ended, which the caller now owns. */
ThrongTracks *throng_recorder_take(ThrongRecorder *recorder, ThrongError *error);
void throng_recorder_free(ThrongRecorder *recorder);
