/* What the analysis of a file, and of a live camera, needs of the stream, beyond the public calls. */
#pragma once

#include "core/files/output.h"
#include "pipeline/live_measures.h"
#include "throng/stream.h"

/* As throng_stream_open, with a run folder for the files that are written frame by frame. `output` may be NULL. */
ThrongStream *throng_stream_open_into(const ThrongModel *model, const ThrongOptions *options,
                                      const ThrongOutput *output, ThrongError *error);
/* A stream that does all the work on a frame within the push, and tells the live measures. `options` give one thread.
 * `origin_s` is its 0 s on the live measures's clock. Unless `before` is NULL, it goes on from that stream of the same
 * view, which may then only be finished. */
ThrongStream *throng_stream_open_live(const ThrongModel *model, const ThrongOptions *options, ThrongLiveMeasures *live,
                                      double origin_s, ThrongStream *before, ThrongError *error);
/* Lets a live stream learn from a later survey of the same view. */
void throng_stream_refresh(ThrongStream *stream, const ThrongModel *later);
/* The run so far, which has its input, camera and site; NULL once the stream has ended. */
ThrongRun *throng_stream_run(const ThrongStream *stream);
/* The stream needs only one frame in so many. */
int throng_stream_stride(const ThrongStream *stream);
/* False once the frame at that time, and every later one, is past what the options ask for. */
bool throng_stream_wants(const ThrongStream *stream, double time_s);
