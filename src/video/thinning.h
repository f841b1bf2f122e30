/* Temporal subsampling at the decoder: which packets hold frames that the caller does not want, and how many of those
 * were left out. */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* All zero wants every frame. Times are in the stream's ticks. */
typedef struct {
    int stride;
    double first, frame_ticks;
    GArray *unwanted; /* of int64_t: the timestamps of such packets, until a later frame has come */
} ThrongThinning;

void throng_thinning_start(ThrongThinning *thinning, int stride, double first, double frame_ticks);
/* Whether the packet need not be decoded for its own sake. Ask once for each. */
bool throng_thinning_passes_over(ThrongThinning *thinning, const AVPacket *packet);
/* A frame with this timestamp has come. Returns how many were left out since the one before. */
int throng_thinning_take_omitted(ThrongThinning *thinning, int64_t stamp);
void throng_thinning_clear(ThrongThinning *thinning);
