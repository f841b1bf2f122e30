/* Many recorder files, as one stream a camera, summed into flows by the clock.
 *
 * The work is done in child processes, so that a file that crashes the decoder stops nothing else. They are forked:
 * call these functions while the program has no other thread at work. */
#pragma once

#include "throng/analyze.h"
#include "throng/slurm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Its texts last until throng_batch_result_clear. */
typedef struct {
    char *answer;   /* a few sentences, a line each */
    char *notes;    /* what to bear in mind, likewise; may be empty */
    char *problems; /* each file that was not counted in full, with the reason, likewise */
    char *json;     /* the content of summary.json, or of the plan */
    int bad_files;  /* the lines of `problems` */
} ThrongBatchResult;

/* Start from {0}. Lengths of time are written as "90s", "15min", "1h" or "1d"; a bare number is minutes. */
typedef struct {
    const char *time_zone;  /* such as "Europe/Berlin" or "+01:00"; NULL: the list's, or this machine's */
    const char *date_order; /* "dmy" or "mdy", for dates such as 01/05/2026; NULL: as the other dates show */
    const char *bin;        /* of the table; NULL: 15 minutes */
    const char *piece;      /* how much of a camera's footage makes one run; NULL: 15 minutes */
    const char *lead;       /* how much earlier a run begins, to see who is on a line already; NULL: 30 seconds */
    const char *keep;       /* of each run: "counts", "report" or "all"; NULL: "report" */
    /* Hears the plan, as throng_batch_check gives it, before the work begins; `user` is the progress's. May be NULL. */
    void (*planned)(const ThrongBatchResult *plan, void *user);
} ThrongBatchRequest;

/* `list` is a CSV file or a folder. Does what `folder` does not hold yet, on "threads" cores, and writes the summary
 * there. Finished runs stay, however the call ends. A bad video is no error: see `bad_files`.
 *
 * Of the options, "scene", "camera", "roi" and "fps" serve files that have none of their own; "model", "survey" and the
 * settings serve all; and "force" does finished work again. */
bool throng_batch(const char *list, const char *folder, ThrongBatchRequest request, const ThrongOptions *options,
                  ThrongProgress progress, ThrongBatchResult *result, ThrongError *error);
/* Says which cameras, times and scenes the batch would take, and writes nothing. */
bool throng_batch_check(const char *list, ThrongBatchRequest request, const ThrongOptions *options,
                        ThrongProgress progress, ThrongBatchResult *result, ThrongError *error);

/* Plans the same work here, and queues it. `result` is that of throng_batch_check. */
bool throng_batch_submit(const char *list, const char *folder, ThrongBatchRequest request, const ThrongOptions *options,
                         ThrongProgress progress, ThrongSlurm slurm, ThrongSlurmJobs *jobs, ThrongBatchResult *result,
                         ThrongError *error);
/* What the jobs call. Only "threads" of the options applies: the rest is in the folder. */
bool throng_batch_task(const char *folder, ThrongTask task, const ThrongOptions *options, ThrongProgress progress,
                       ThrongError *error);
bool throng_batch_summarize(const char *folder, ThrongBatchResult *result, ThrongError *error);

void throng_batch_result_clear(ThrongBatchResult *result);

#ifdef __cplusplus
}
#endif
