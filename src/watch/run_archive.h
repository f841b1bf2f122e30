/* A camera's run folders. A stream that has had its last frame is finished and written in the background. */
#pragma once

#include "watch/journal.h"
#include "watch/live_survey.h"

/* One run's worth of a camera. */
typedef struct {
    ThrongStream *stream;
    ThrongLesson *lesson;
    const ThrongRun *so_far; /* the stream's, with its input, camera and site */
    char *name;              /* of its folder, after its start */
    double origin_s;         /* its 0 s */
    int64_t frames, dropped; /* of the feed: at its start, and in it once it is filed */
    ThrongRun *run;
} ThrongLiveRun;

void throng_live_run_free(ThrongLiveRun *live_run);

typedef struct {
    char *folder;
    const char *camera;
    ThrongJournal *journal;
    ThrongHeavyWork *heavy_work;
    ThrongOutbox *outbox; /* of ThrongLiveRun */
} ThrongRunArchive;

/* What it is given outlives it. */
ThrongRunArchive *throng_run_archive_new(const char *folder, const char *camera, ThrongJournal *journal,
                                         ThrongHeavyWork *heavy_work);
void throng_run_archive_free(ThrongRunArchive *archive);
