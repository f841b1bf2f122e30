/* The folder of `throng count`: marked pictures, tables and a page. */
#pragma once

#include "app/count_photo.h"
#include "core/files/output.h"

#define THRONG_PHOTO_COUNTS_FILE "counts.csv"

typedef struct ThrongCountReport ThrongCountReport;

/* `output` must outlast it. */
ThrongCountReport *throng_count_report_new(const ThrongOutput *output);
/* Writes the marked picture. Call it for each photograph that was counted, in their order. */
bool throng_count_report_add(ThrongCountReport *report, const ThrongPhoto *photo, const ThrongPhotoCount *result,
                             ThrongError *error);
/* Writes the tables and the page, whose heading is `name`. */
bool throng_count_report_finish(const ThrongCountReport *report, const ThrongCounts *counts, const char *name,
                                ThrongError *error);
void throng_count_report_free(ThrongCountReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongCountReport, throng_count_report_free)
