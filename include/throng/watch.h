/* Watching live cameras: a wall page, alerts as they happen, and a run folder for each camera and hour. */
#pragma once

#include "throng/options.h"
#include "throng/serve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Only the address is needed. Files that are NULL are those of the options. */
typedef struct {
    const char *address; /* rtsp://..., or a video file, which is played in real time */
    const char *name;    /* on the wall, in alerts, and of its folder; by default the host's or the file's */
    const char *scene, *camera, *roi;
} ThrongWatchSource;

typedef struct {
    bool is_alert;       /* about the crowd, and not about a camera or a file */
    const char *json;    /* one line, as in alerts.jsonl or events.jsonl */
    const char *message; /* the same in a sentence */
} ThrongWatchEvent;

/* Start from {0}. The callbacks may be NULL, and what they are given lasts until they return. */
typedef struct {
    const ThrongWatchSource *sources;
    int source_count;
    const char *list;    /* a CSV file of further sources, or NULL */
    const char *folder;  /* what is in it already is kept */
    const char *webhook; /* an http:// or https:// address to which every event is posted, or NULL */
    bool loops;          /* files begin again at their end */
    ThrongServeSettings serve;
    /* Called in order, on a thread of its own: it may take its time. */
    void (*event)(const ThrongWatchEvent *event, void *user);
    /* Called four times a second on the caller's thread, with what the wall is given at /status. */
    void (*status)(const char *json, void *user);
    void *user;
} ThrongWatchJob;

/* Watches until `serve` says to stop, or every source was a file and has ended; then writes the last runs. A camera or
 * a write that fails does not end it, but it returns false afterwards if results were lost or a file was unreadable. */
bool throng_watch(const ThrongWatchJob *job, const ThrongOptions *options, ThrongError *error);

#ifdef __cplusplus
}
#endif
