/* A camera worker watches one camera, on a thread of its own. It takes the feed's frames through one stream after
 * another, announces the alerts, and hands each stream to the archive as a run. */
#pragma once

#include "watch/archive/run_archive.h"
#include "watch/wall/alert_history.h"

/* How things stood at the last frame. */
typedef struct {
    json_t *figures;                    /* NULL while the view is being learnt; the caller releases it */
    double time_s;                      /* of the figures */
    const char *obstacle;               /* a static sentence on why nothing is measured, or NULL */
    ThrongError fault;                  /* why there is no stream, or why the last one failed */
    bool is_over;                       /* its file has ended, or cannot be read */
    double usual_density;               /* of the last seconds */
    ThrongPerspective perspective;      /* in the video's pixels */
    int64_t alerts[THRONG_ALERT_KINDS]; /* raised so far */
} ThrongCameraWorkerState;

typedef struct ThrongCameraWorker ThrongCameraWorker;

/* The others are the worker's to read, and outlive it. */
typedef struct {
    const ThrongLiveSource *source;
    int place;
    ThrongFeed *feed; /* which the worker starts */
    ThrongRunArchive *archive;
    ThrongSurveyTurns surveys;
    ThrongAlertHistory *history;
} ThrongCameraWorkerSetup;

ThrongCameraWorker *throng_camera_worker_start(ThrongCameraWorkerSetup setup);
ThrongCameraWorkerState throng_camera_worker_state(ThrongCameraWorker *worker);
/* Does not wait. */
void throng_camera_worker_stop(ThrongCameraWorker *worker);
/* Waits until the last stream is archived. Fails if the source has. */
bool throng_camera_worker_finish(ThrongCameraWorker *worker, ThrongError *error);
