/* Getting a batch's tickets done. */
#pragma once

#include "batch/store.h"
#include "throng/analyze.h"

/* A piece that fails has its reason in the store, and counts in `failed`. The call itself fails only if it is stopped,
 * or cannot write.
 */
bool throng_tickets_work(const ThrongBatchStore *store, json_t *tickets, int threads, ThrongProgress progress,
                         int *failed, ThrongError *error);
