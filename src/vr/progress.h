/* The study's folder: its plan and scenario, and how far each participant has got. One program has it at a time. */
#pragma once

#include "formats/scenario/study_plan.h"
#include "formats/scenario/trial_log.h"

typedef struct ThrongStudyProgress ThrongStudyProgress;

/* Writes nothing. Fails if the folder is in use, or holds something other than a study. */
ThrongStudyProgress *throng_study_progress_open(const char *folder, ThrongError *error);
/* The folder's study.json, which belongs to the progress. NULL if there is none, or if the study is to begin `afresh`
 * and has no trials. */
const char *throng_study_progress_plan_file(const ThrongStudyProgress *progress, bool afresh);
/* Fails if trials were recorded with another scenario. */
bool throng_study_progress_check_scenario(const ThrongStudyProgress *progress, const ThrongScenario *scenario,
                                          ThrongError *error);
/* Takes into the settled `plan` those who have begun but are not in it, if it is open. Fails if it departs from what
 * has been recorded. */
bool throng_study_progress_reconcile(const ThrongStudyProgress *progress, ThrongStudyPlan *plan, ThrongError *error);
/* Makes the folder if need be, and writes the plan with its first `enrolled` participants; and its scenario, until
 * there are trials. */
bool throng_study_progress_save(ThrongStudyProgress *progress, const ThrongStudyPlan *plan, int enrolled,
                                ThrongError *error);
bool throng_study_progress_has_begun(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan, int participant);
/* The index of their first unfinished trial, or THRONG_NONE. */
int throng_study_progress_next_trial(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan, int participant);
/* The last to have begun, if they have trials left; or else the one after them. At the end of a closed study, the first
 * who has any left. THRONG_NONE if there is no such person. */
int throng_study_progress_next_participant(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan);
void throng_study_progress_close(ThrongStudyProgress *progress);
