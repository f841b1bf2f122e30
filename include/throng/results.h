/* The results of an analysis. Lengths are metres on the ground; whatever is unknown is NaN.
 *
 * Each list is read from index 0 until its call returns false or 0. */
#pragma once

#include "throng/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ThrongRun ThrongRun;

typedef struct {
    int frame;
    double time_s;
    double count, low, high; /* the people in view, with a 90 % interval */
} ThrongCountResult;

typedef struct {
    int id;
    int first_frame, frames;
} ThrongPersonResult;

typedef struct {
    int id;
    double people; /* in it, on average */
    double share;  /* of all moving people */
    double speed_m_s, width_m, people_per_s;
    bool closed;
    int point_count;
    const double *path_m; /* x and y of each point, in walking order; the run's */
} ThrongFlowResult;

bool throng_run_count(const ThrongRun *run, int index, ThrongCountResult *count);
bool throng_run_person(const ThrongRun *run, int index, ThrongPersonResult *person);
/* Writes x and y for each of the person's frames to `path_m`, which has room for twice that many numbers. */
bool throng_run_path(const ThrongRun *run, int index, double *path_m);
bool throng_run_flow(const ThrongRun *run, int index, ThrongFlowResult *flow);
/* Returns the group's size, and points `ids` at its members, which are the run's. */
int throng_run_group(const ThrongRun *run, int index, const int **ids);
/* NULL past the last. The text is the run's. */
const char *throng_run_warning(const ThrongRun *run, int index);
/* How far a run got before it was stopped, as a sentence; NULL if it is whole. The text is the run's. */
const char *throng_run_partial(const ThrongRun *run);
/* Where it was last saved, or NULL. The text is the run's. */
const char *throng_run_folder(const ThrongRun *run);

/* The findings in a few sentences, and the content of run.json. The caller passes either to free(). */
char *throng_run_answer(const ThrongRun *run);
char *throng_run_json(const ThrongRun *run);

/* Writes the run folder with its report, whole or not at all. `force` allows it to replace an earlier run, which a
 * partial one never does: it goes beside it, with ".partial" added to the name. */
bool throng_run_save(ThrongRun *run, const char *folder, bool force, ThrongError *error);
void throng_run_free(ThrongRun *run);

#ifdef __cplusplus
}
#endif
