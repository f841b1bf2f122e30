/* The run's pictures. Each is drawn once, then written as a PNG over its backdrop, and kept as a vector drawing for
 * the page, which holds each backdrop only once. */
#pragma once

#include <jansson.h>

#include "core/files/output.h"
#include "report/draw/sheet.h"
#include "run/summary.h"

/* Writes the PNG files, and adds "pictures" and "backdrops" to the page's data. `plan` is NULL if there is none. */
bool throng_pictures_write(const ThrongRun *run, const ThrongSummary *summary, const ThrongLayout *plan,
                           const ThrongOutput *output, json_t *page, ThrongError *error);
