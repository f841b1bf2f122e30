/* A post watches one camera, on a thread of its own: it takes the feed's frames through one stream after another,
 * raises the alerts, and files each stream as a run. */
#pragma once

#include "watch/run_archive.h"

/* How things stood at the last frame. */
typedef struct {
    json_t *figures;                    /* NULL while the view is being learnt; the caller releases it */
    double time_s;                      /* of the figures */
    const char *hitch;                  /* a static sentence on why nothing is measured, or NULL */
    ThrongError fault;                  /* why there is no stream, or why the last one failed */
    bool is_over;                       /* its file has ended, or cannot be read */
    double usual_density;               /* of the last seconds */
    ThrongPerspective perspective;      /* in the video's pixels */
    int64_t alerts[THRONG_ALERT_KINDS]; /* raised so far */
} ThrongPostState;

typedef struct ThrongPost ThrongPost;

/* The others are the post's to read, and outlive it. */
typedef struct {
    const ThrongLiveSource *source;
    int place;
    ThrongFeed *feed; /* which the post starts */
    ThrongRunArchive *archive;
    ThrongHeavyWork *surveys;
} ThrongPostSetup;

ThrongPost *throng_post_start(ThrongPostSetup setup);
ThrongPostState throng_post_state(ThrongPost *post);
/* Does not wait. */
void throng_post_stop(ThrongPost *post);
/* Waits until the last stream is archived. Fails if the source has. */
bool throng_post_finish(ThrongPost *post, ThrongError *error);
