/* A batch's plan: each camera's stretches, cut by the clock into pieces that can be analysed apart.
 *
 * The cuts do not depend on where the recorder began its files, nor on who does the work. */
#pragma once

#include "batch/plan/settings.h"
#include "core/json.h"

typedef struct {
    /* All that the summary needs: the zone, the bin, the notes, and a row for each file and piece. */
    json_t *outline;
    /* For each piece, all that its analysis needs. Paths and options in it are percent-encoded, as JSON cannot hold
     * every name. Its "key" is a digest of its "task", which holds whatever bears on the result. */
    json_t *units;
} ThrongBatchPlan;

/* `known` is as for throng_probe_videos. */
bool throng_batch_plan(const char *list, const ThrongBatchSettings *batch, const ThrongOptions *options, json_t *known,
                       ThrongProgress progress, ThrongBatchPlan *plan, ThrongError *error);
void throng_batch_plan_clear(ThrongBatchPlan *plan);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongBatchPlan, throng_batch_plan_clear)
