/* The report: report.html, which needs nothing beside it, and its pictures as PNG files. */
#pragma once

#include "core/files/output.h"
#include "run/run.h"

bool throng_report_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error);
