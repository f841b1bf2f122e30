/* A batch's request, checked and in numbers. */
#pragma once

#include "formats/times/stamp.h"
#include "throng/batch.h"

/* What stays of each run. Each has all that the one before has. */
typedef enum {
    THRONG_KEEP_COUNTS,
    THRONG_KEEP_REPORT,
    THRONG_KEEP_ALL,
} ThrongKeep;

typedef struct {
    GTimeZone *zone; /* NULL if none was given */
    ThrongDateOrder order;
    int bin_s, piece_s, lead_s;
    ThrongKeep keep;
} ThrongBatchSettings;

bool throng_batch_settings_read(ThrongBatchRequest request, ThrongBatchSettings *batch, ThrongError *error);
void throng_batch_settings_clear(ThrongBatchSettings *batch);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongBatchSettings, throng_batch_settings_clear)
