/* The wall's side of the server: the page, the status behind it, pictures, the alert history and the runs' reports. */
#pragma once

#include "server/server.h"
#include "watch/status.h"
#include "watch/wall/day_curves.h"

/* What the wall is made from. */
typedef struct {
    const char *folder;
    ThrongWatchedCamera *cameras;
    int count;
    json_t *status; /* the latest */
    ThrongAlertHistory *history;
    ThrongDayCurves *curves;
} ThrongCameraWall;

/* The wall outlives the server's run. */
void throng_wall_serve(ThrongCameraWall *wall, ThrongServer *server);
