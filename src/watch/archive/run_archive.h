/* A camera's run folders. A run is logged while it lasts, and finished and written in the background once it has had
 * its last frame. */
#pragma once

#include "watch/archive/run_log.h"
#include "watch/journal.h"
#include "watch/live_survey.h"

/* A run that is under way, or waits to be written. */
typedef struct {
    char *name;      /* of its folder, after its start */
    double origin_s; /* its 0 s */
    ThrongRunLog *log;
    ThrongLiveModel *live_model;
    ThrongStream *stream;
    const ThrongRun *so_far; /* the stream's, with its input, camera and site */
    double stream_origin_s;  /* later than `origin_s` if a stream has failed; the run is then made from the log */
    int64_t frames, dropped; /* of the feed: at its start, and in it once it has ended */
    ThrongRun *run;
    char *left_log; /* the path of a log that an earlier watch left, in place of all the above */
} ThrongLiveRun;

void throng_live_run_free(ThrongLiveRun *live_run);

/* What it points to outlives it. */
typedef struct {
    const char *folder; /* the watch's */
    const char *camera; /* NULL for the archive of interrupted runs */
    const ThrongOptions *options;
    ThrongJournal *journal;
    ThrongHeavyWork *heavy_work;
    ThrongOutbox *runs; /* of ThrongLiveRun */
    ThrongOutbox *logs; /* of ThrongRunLog to flush */
} ThrongRunArchive;

/* The outboxes of `setup` are left out. Without a camera, it sets about the runs that earlier watches left unfinished,
 * so it must be made before any camera starts. */
ThrongRunArchive *throng_run_archive_new(ThrongRunArchive setup);
/* Has the log written to the disk soon. */
void throng_run_archive_flush(ThrongRunArchive *archive, ThrongRunLog *log);
/* Takes a run that has had its last frame. */
void throng_run_archive_add(ThrongRunArchive *archive, ThrongLiveRun *live_run);
/* Gives what waits one more try, and frees the archive. Fails if a run was not written. */
bool throng_run_archive_close(ThrongRunArchive *archive, ThrongError *error);
