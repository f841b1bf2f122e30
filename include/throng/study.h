/* The analysis of a VR study: movement, gaze, pulse and skin conductance, for each participant and pooled. */
#pragma once

#include "throng/validate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *sensors; /* the list of sensors' files; NULL for the study's own sensors.json, if it has one */
    const char *exclude; /* participants and trials that are not to be pooled, as "P03,P07/2"; or NULL */
} ThrongStudyChoices;

/* Reads `study`, a folder that `throng vr` wrote or is writing. Unless `folder` is NULL, the tables, analysis.json and
 * report.html are written there, whole or not at all. Of the options, "threads", "force" and the "study." settings
 * apply. The findings have no verdict; the caller clears them after a success. */
bool throng_study(const char *study, ThrongStudyChoices choices, const char *folder, const ThrongOptions *options,
                  ThrongFindings *findings, ThrongError *error);

#ifdef __cplusplus
}
#endif
