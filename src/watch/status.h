/* The state of every camera, worst first: what the wall, the metrics and figures.csv are all made from. */
#pragma once

#include "watch/camera_worker.h"

typedef enum {
    THRONG_CAMERA_LIVE,
    THRONG_CAMERA_CONNECTING,
    THRONG_CAMERA_LEARNING,
    THRONG_CAMERA_BLIND,
    THRONG_CAMERA_DOWN,
    THRONG_CAMERA_FAILED,
    THRONG_CAMERA_ENDED,
    THRONG_CAMERA_STATES,
} ThrongCameraState;

const char *throng_camera_state_name(ThrongCameraState state);

/* One camera, as the main thread knows it. */
typedef struct {
    const ThrongLiveSource *source;
    ThrongFeed *feed;
    ThrongRunArchive *archive;
    ThrongCameraWorker *worker;
    ThrongCameraState state;
    char reason[1024];
    double since_s;
    bool is_overloaded, is_over, is_lost_in_alert;
} ThrongWatchedCamera;

/* Looks at each camera, and tells the journal of those whose state has changed, and the history of their open alerts.
 */
json_t *throng_status_take(ThrongWatchedCamera *cameras, int count, ThrongJournal *journal,
                           ThrongAlertHistory *history);
