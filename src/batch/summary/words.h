/* A batch in words. */
#pragma once

#include "batch/summary/calendar.h"
#include "throng/batch.h"

/* The first keys of summary.json: what was given, over which period, and what became of the files. */
json_t *throng_batch_overview(const json_t *outline, const ThrongCalendar *calendar);
/* Sets the "answer" of a complete summary, and adds to its "notes". `warnings` has each camera's, as they are tallied.
 */
void throng_batch_tell(json_t *site, json_t *warnings);
/* The same for an overview, with what the plan takes each camera's files to be. `pending` lists the work to do, or is
 * NULL. */
void throng_batch_preview(json_t *overview, const json_t *outline, const ThrongCalendar *calendar,
                          const json_t *pending);
ThrongBatchResult throng_batch_result_of(const json_t *site);
