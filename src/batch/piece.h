/* The analysis of one piece, from its ticket to its run folder. */
#pragma once

#include "batch/store.h"
#include "batch/workers.h"

/* Fails with the slate's error. A part of the ticket's task may have been given a "stop_s", and the "crash" that led
 * to it. */
bool throng_piece_analyze(const ThrongBatchStore *store, const json_t *ticket, int threads, ThrongSlate *slate);
