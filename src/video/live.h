/* A live camera, by RTSP over TCP. */
#pragma once

#include "video/reader.h"

typedef struct {
    double silence_s; /* for which the camera may send nothing */
    /* Asked often while the reader waits for the network. True ends the wait, and the reading. */
    bool (*gives_up)(void *user);
    void *user;
} ThrongLiveTimeout;

/* No error repeats any of `address`, which may hold a password: they name `label`. `timeout` outlives the reader. */
ThrongReader *throng_live_open(const char *address, const char *label, ThrongReaderSettings settings,
                               ThrongLiveTimeout *timeout, ThrongError *error);
