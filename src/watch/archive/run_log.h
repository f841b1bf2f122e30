/* A write-ahead log of a live run: what the camera has measured so far, on the disk within seconds. It is removed once
 * the run's folder is written. If that never happens, recovery.h makes the run from it.
 *
 * The file is a series of records, each with its length and a CRC, so that a torn end is recognised. */
#pragma once

#include "counting/reading.h"
#include "measure/coverage.h"
#include "pipeline/model.h"
#include "pipeline/stage.h"

/* In the watch's folder. It also holds the wall's state. No camera's name begins with a dot. */
#define THRONG_WATCH_STATE ".throng-watch"
#define THRONG_RUN_LOG_SUFFIX ".runlog"

enum {
    THRONG_RUN_LOG_VERSION = 1
};

/* Numbers are in the machine's byte order, and times are on the run's clock. */
typedef enum {
    THRONG_RECORD_HEAD,    /* JSON: the names, input, camera, site and warnings. It comes first. */
    THRONG_RECORD_GROUND,  /* JSON: the field's grid. It comes before the first slice that was observed. */
    THRONG_RECORD_SLICE,   /* a ThrongLoggedSlice, and a ThrongLoggedParcel for each parcel */
    THRONG_RECORD_PICTURE, /* a ThrongLoggedPicture, and the rows of its Y, Cb and Cr planes */
    THRONG_RECORD_VIEW,   /* a ThrongLoggedView, and the rows of the region's mask. It comes before the first people. */
    THRONG_RECORD_PEOPLE, /* a ThrongLoggedFrame, and a ThrongLoggedPerson for each detection */
} ThrongRecordKind;

typedef struct {
    uint32_t kind, size, crc; /* the last two are of what follows */
} ThrongRecordHead;

/* One with no length says only that the run has lasted until then. */
typedef struct {
    double start_s, end_s;
    double count, low, high;
} ThrongLoggedSlice;

typedef struct {
    float x, y; /* from the grid's origin */
    float vx, vy, people;
    int32_t segment;
} ThrongLoggedParcel;

typedef struct {
    double time_s;
    int32_t width, height;
} ThrongLoggedPicture;

/* The working picture, in whose pixels people are logged. */
typedef struct {
    double step_s;
    int32_t width, height, shrink, unused;
} ThrongLoggedView;

typedef struct {
    double time_s;
    int32_t unobserved, after_gap;
} ThrongLoggedFrame;

typedef struct {
    ThrongBox box;
    float confidence, vx, vy;
} ThrongLoggedPerson;

/* Reads the next record. False at the end of what is whole. */
bool throng_run_log_read(FILE *file, ThrongRecordKind *kind, GByteArray *bytes);

typedef struct ThrongRunLog ThrongRunLog;

/* `run` has its input, camera and site. Nothing touches the disk until the first flush. */
ThrongRunLog *throng_run_log_new(const char *folder, const char *camera, const char *name, const ThrongRun *run);
/* These four are for one thread, and never wait for the disk. `parcels` are ThrongParcel. */
void throng_run_log_slice(ThrongRunLog *log, const ThrongField *field, ThrongPeriod period, ThrongCountEstimate count,
                          const GArray *parcels);
void throng_run_log_people(ThrongRunLog *log, const ThrongModel *model, const ThrongPacket *packet, double time_s);
void throng_run_log_time(ThrongRunLog *log, double time_s);
void throng_run_log_picture(ThrongRunLog *log, const ThrongPicture *picture, double time_s);

/* The rest is for any thread. What a flush cannot write is kept for the next. */
bool throng_run_log_flush(ThrongRunLog *log, ThrongError *error);
const char *throng_run_log_path(const ThrongRunLog *log);
/* Removes the file; later flushes do nothing. */
void throng_run_log_discard(ThrongRunLog *log);
ThrongRunLog *throng_run_log_hold(ThrongRunLog *log);
void throng_run_log_release(ThrongRunLog *log);
