/* The analysis of one piece, from its unit to its run folder. */
#pragma once

#include "batch/store.h"
#include "batch/workers.h"

/* Fails with the worker status's error. A part of the unit's task may have been given a "stop_s", and the "crash" that
 * led to it. */
bool throng_piece_analyze(const ThrongBatchStore *store, const json_t *unit, int threads,
                          ThrongWorkerStatus *worker_status);
