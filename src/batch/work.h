/* Getting a batch's units done. */
#pragma once

#include "batch/store.h"
#include "throng/analyze.h"

/* A piece that fails has its reason in the store, and counts in `failed`. The call itself fails only if it is stopped,
 * or cannot write.
 */
bool throng_units_work(const ThrongBatchStore *store, json_t *units, int threads, ThrongProgress progress, int *failed,
                       ThrongError *error);
