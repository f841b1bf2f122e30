/* A feed decodes one source on a thread of its own, and hands over its frames on the watch's clock. It connects again
 * when the source drops out, and drops frames that are not taken in time. */
#pragma once

#include <stdatomic.h>

#include "watch/sources.h"

/* A frame. It is shared, and never changes. */
typedef struct {
    ThrongPicture picture;
    double time_s; /* later than the one before */
    double fps;    /* at which they have been coming */
    const char *codec;
    bool resumes; /* it does not follow on from the one before */
    atomic_int holders;
} ThrongLiveFrame;

void throng_live_frame_release(ThrongLiveFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongLiveFrame, throng_live_frame_release)

typedef struct {
    bool is_over;      /* a file has ended, and its last frame was taken */
    ThrongError fault; /* why there are no frames now; the status is 0 if nothing is known to be wrong */
    double fps;
    double arrived_s, dropped_s; /* when a frame last did; -INFINITY if never */
    double resumed_s;            /* when one last came after a gap */
    int64_t frames, dropped, failures;
} ThrongFeedState;

typedef struct ThrongFeed ThrongFeed;

/* The source outlives it. */
ThrongFeed *throng_feed_new(const ThrongLiveSource *source, bool loops);
void throng_feed_start(ThrongFeed *feed);
/* NULL if none comes in that time. The caller releases it. */
ThrongLiveFrame *throng_feed_take(ThrongFeed *feed, double timeout_s);
/* The last frame that came, for a picture; or NULL. The caller releases it. */
ThrongLiveFrame *throng_feed_latest(ThrongFeed *feed);
ThrongFeedState throng_feed_state(ThrongFeed *feed);
/* Does not wait. */
void throng_feed_stop(ThrongFeed *feed);
void throng_feed_free(ThrongFeed *feed);
