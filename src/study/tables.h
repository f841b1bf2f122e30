/* A study's CSV files, as docs/study.md lists them. */
#pragma once

#include "core/files/output.h"
#include "study/study.h"

bool throng_study_tables_write(const ThrongStudy *study, const ThrongOutput *output, ThrongError *error);
