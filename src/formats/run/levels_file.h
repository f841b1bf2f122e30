/* levels.json: the building of a simulated run, and where each of its levels and stairs lies on the sheet. */
#pragma once

#include "core/files/output.h"
#include "run/run.h"

#define THRONG_LEVELS_FILE "levels.json"

bool throng_levels_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);
bool throng_levels_read(const char *path, ThrongRun *run, ThrongError *error);
