/* The files of a batch, and what is learnt of each on the way to a plan. */
#pragma once

#include "core/limits.h"
#include "formats/times/stamp.h"

/* Clock times in names are whole seconds, so files that are less than this apart follow each other. */
#define THRONG_JOIN_S 0.999

/* What opening the video shows. */
typedef struct {
    int width, height;
    double fps, duration_s;
    double created_s; /* by its container, or NaN */
} ThrongRecordingInfo;

/* The files that describe a camera. */
typedef enum {
    THRONG_SETUP_SCENE,
    THRONG_SETUP_CALIBRATION,
    THRONG_SETUP_ROI,
    THRONG_SETUP_COUNT,
} ThrongSetupFile;

typedef struct {
    char *path;  /* absolute, like the setup files */
    char *shown; /* as in the list, or from the top of the folder */
    char *camera;
    char *setup_files[THRONG_SETUP_COUNT]; /* or NULL */
    double fps;                            /* 0: its own */
    int line;                              /* in the list; 0 for a folder */

    ThrongStamp stamp;
    GTimeZone *zone;         /* the row's own, or NULL */
    const char *time_source; /* a static phrase; NULL while it has neither stamp nor start */
    double start_s;          /* NaN if it has no clock time */

    char *content;  /* a digest of its size and of samples of its bytes */
    char *identity; /* that, when it was written, and `fps` */
    double modified_s;
    ThrongRecordingInfo facts;
    char *setup; /* a digest of the setup files */

    char *problem;    /* why it cannot be counted, or NULL */
    char *repeats;    /* the file that has all of its footage, or NULL */
    double overlap_s; /* at its start, which the file before has too */
} ThrongRecording;

/* An empty array of them. */
GPtrArray *throng_recordings_new(void);
/* Adds one. `base` is the folder from which `name` leads to it. NULL past the limit. */
ThrongRecording *throng_recordings_add(GPtrArray *recordings, const char *base, const char *name, ThrongError *error);
/* The first reason given stands. */
void throng_recording_refuse(ThrongRecording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool throng_recording_counts(const ThrongRecording *recording) {
    return !recording->problem && !recording->repeats;
}

/* The option of an analysis that takes the kind. */
const char *throng_setup_option(ThrongSetupFile kind);
