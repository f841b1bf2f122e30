/* Writing a run folder: a writer for each file, listed in run_write.c. */
#pragma once

#include "core/files/output.h"
#include "run/run.h"

/* The file that makes a folder a run. */
#define THRONG_RUN_FILE "run.json"

enum {
    THRONG_RUN_VERSION = 1
};

/* Writes its file, or nothing if the run lacks what it would hold. */
typedef bool ThrongRunWriter(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);

/* Every data file, and run.json last: write the report first, so that its time is in there. */
bool throng_run_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);
