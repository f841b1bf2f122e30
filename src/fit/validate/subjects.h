/* Run folders as the subjects of a comparison. */
#pragma once

#include "fit/validate/window.h"

/* An array of ThrongSubject that owns their runs and names. */
GArray *throng_subjects_new(void);
/* Adds the run in the folder, if it is one, and those in the folders within it. */
bool throng_subjects_read(GArray *subjects, const char *folder, ThrongError *error);
/* Only the folder's own run. */
bool throng_subjects_read_one(GArray *subjects, const char *folder, ThrongError *error);
/* Shifts the clocks so that all alarms sound at once. The start of a run without an alarm stands for one. */
void throng_subjects_align_alarms(GArray *subjects);
/* Of the runs from `first` to before `end`, fails if one from `first_new` on repeats an earlier, under any name. */
bool throng_subjects_differ(const GArray *subjects, int first, int first_new, int end, ThrongError *error);
