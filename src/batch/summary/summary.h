/* A batch's summary: its tables, summary.json and index.html, from the plan and whatever pieces are finished. */
#pragma once

#include "batch/store.h"
#include "throng/batch.h"

/* Marks the outline's files with what became of them. */
bool throng_summary_write(const ThrongBatchStore *store, json_t *outline, ThrongBatchResult *result,
                          ThrongError *error);
