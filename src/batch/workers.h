/* Work in child processes, a process a unit, so that a crash or a hang costs only that unit. */
#pragma once

#include "batch/plan/recording.h"
#include "throng/analyze.h"

/* The memory that a worker shares with its parent. */
typedef struct {
    volatile unsigned heartbeats; /* a worker that stops raising this is taken to hang */
    volatile double done;         /* of its unit, from 0 to 1 */
    volatile int part;            /* which file the decoder is at work on, or -1 */
    volatile double part_s;       /* and how far it has come */
    ThrongRecordingInfo facts;
    ThrongError error;
    bool stops_all; /* the error would be every unit's, as with a full disk */
} ThrongWorkerStatus;

typedef enum {
    THRONG_WORKER_DONE,
    THRONG_WORKER_FAILED,  /* the worker status's error says why, here and below */
    THRONG_WORKER_CRASHED, /* or hung */
    THRONG_WORKER_KILLED,  /* from outside, which says nothing against the input */
} ThrongWorkerEnd;

typedef struct {
    const char *activity;
    int count;
    const double *weights; /* the effort of each unit; NULL if they are alike */
    /* In the child, which sees the parent's memory as it was when the unit began. */
    bool (*work)(void *shared, int index, ThrongWorkerStatus *worker_status);
    /* In the parent. Returns whether to run the unit again. */
    bool (*ended)(void *shared, int index, ThrongWorkerEnd end, const ThrongWorkerStatus *worker_status);
    void *shared;
} ThrongWork;

/* Fails if the progress or a worker asks to stop, or if no process can be made. No worker outlives the call, or the
 * caller. */
bool throng_workers_run(const ThrongWork *work, int processes, ThrongProgress progress, ThrongError *error);
