/* Queuing a job array and its summary job, and keeping others out of the folder in which they work. */
#pragma once

#include "core/error.h"
#include "throng/slurm.h"

/* `work` is a folder for the job script, the logs and the jobs' ids. The array has at most `units` tasks. */
bool throng_slurm_submit(ThrongSlurm slurm, const char *name, const char *work, int units, ThrongSlurmJobs *jobs,
                         ThrongError *error);
/* Fails if jobs that were submitted from `work` are still queued or running. `shown` names their output. */
bool throng_slurm_check_idle(const char *work, const char *shown, ThrongError *error);
/* Fails unless the task is one of its count. */
bool throng_task_check(ThrongTask task, ThrongError *error);
