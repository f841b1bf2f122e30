/* The page of a batch. */
#pragma once

#include "core/files/output.h"
#include "core/json.h"

/* `data` is what web/batch/data.ts describes. */
bool throng_batch_page_write(const json_t *data, const ThrongOutput *output, ThrongError *error);
