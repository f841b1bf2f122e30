/* Filling a run folder. */
#pragma once

#include "core/files/output.h"
#include "pipeline/options.h"

/* Writes the report and the data files, and commits the folder. The report's time is added to the run. */
bool throng_save(ThrongRun *run, ThrongOutput *output, ThrongError *error);
