/* seeds.csv: a row for each seed of a simulation. */
#pragma once

#include "core/files/output.h"
#include "run/run.h"

bool throng_seeds_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);
