/* What a study found, in words and as JSON. The caller frees each result. */
#pragma once

#include "core/files/output.h"
#include "study/study.h"

#define THRONG_ANALYSIS_FILE "analysis.json"

/* A few sentences, a line each. */
char *throng_study_answer(const ThrongStudy *study);
/* What to bear in mind, likewise; may be empty. */
char *throng_study_notes(const ThrongStudy *study);
/* The trial's flaws, in a few words each. */
char *throng_trial_remarks(const ThrongTrialFigures *trial);

/* The content of THRONG_ANALYSIS_FILE. */
json_t *throng_study_json(const ThrongStudy *study);
/* `findings` are that JSON, which is left as it is. */
bool throng_study_page_write(const ThrongStudy *study, const json_t *findings, const char *name,
                             const ThrongOutput *output, ThrongError *error);
