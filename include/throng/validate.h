/* Holding simulated runs against an observed one, and two runs against each other.
 *
 * A run is named by its folder; a folder of runs, as `simulate --runs` writes, stands for all of them. Of the options,
 * "start", "end", "threads", "force", "scenario.gate_m" and the "validation." settings apply. */
#pragma once

#include "throng/options.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its texts last until throng_findings_clear. */
typedef struct {
    bool passed;  /* false for a comparison, which has no verdict */
    char *answer; /* a few sentences, a line each */
    char *notes;  /* what to bear in mind, likewise; may be empty */
    char *json;   /* the content of validation.json or comparison.json */
} ThrongFindings;

/* `simulated` ends with NULL. Unless `folder` is NULL, validation.json and report.html are written there, whole or not
 * at all. A simulation that does not match is no error: see `passed`. Runs that hardly overlap are one. */
bool throng_validate(const char *observed, const char *const *simulated, const char *folder,
                     const ThrongOptions *options, ThrongFindings *findings, ThrongError *error);
/* Likewise, with comparison.json. The two may have different floor plans. */
bool throng_compare(const char *before, const char *after, const char *folder, const ThrongOptions *options,
                    ThrongFindings *findings, ThrongError *error);
void throng_findings_clear(ThrongFindings *findings);

#ifdef __cplusplus
}
#endif
