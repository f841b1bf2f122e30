/* A batch's CSV tables, which docs/batch.md describes. */
#pragma once

#include "batch/summary/series.h"

typedef enum {
    THRONG_TABLE_FLOWS,
    THRONG_TABLE_PEAKS,
    THRONG_TABLE_CROSSINGS,
    THRONG_TABLE_FILES,
    THRONG_BATCH_TABLES,
} ThrongBatchTable;

typedef struct {
    const char *name, *header;
} ThrongTableKind;

extern const ThrongTableKind throng_batch_tables[THRONG_BATCH_TABLES];

/* Each writes rows. */
void throng_flows_rows(FILE *file, const ThrongCalendar *calendar, const char *camera, const char *line,
                       const ThrongTallyCell *cells);
void throng_untimed_rows(FILE *file, const json_t *untimed);
/* `peak` is that of throng_series_peak. */
void throng_peak_row(FILE *file, const char *camera, const char *line, ThrongWay way, const json_t *peak);
/* Of a file of the outline. */
void throng_file_row(FILE *file, const ThrongCalendar *calendar, const json_t *video);

/* "counted", "partly counted", "duplicate" or "failed". Before the work, a file that is to be counted is "counted". */
const char *throng_file_status(const json_t *video);
/* Why it is not counted in full, or "". */
const char *throng_file_trouble(const json_t *video);
