/* A study file, as data/schemas/study.schema.json describes it: who does which trials, and under what conditions. A
 * study folder's study.json is one too, with every default filled in. */
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "core/scenario.h"

enum {
    THRONG_STUDY_VERSION = 1,
    THRONG_TRAINING = -1, /* in place of the index of one of the scenario's trials */
};

typedef struct {
    int script; /* an index into the scenario's trials, 0 if it has none; or THRONG_TRAINING */
    int seed;   /* THRONG_NONE until the plan is settled, unless it was given */
} ThrongPlannedTrial;

typedef struct {
    char *id;
    GArray *trials; /* of ThrongPlannedTrial; empty until the plan is settled, unless they have their own */
} ThrongEnrolment;

/* Owns everything but the scenario. */
typedef struct {
    const ThrongScenario *scenario;
    GArray *participants; /* of ThrongEnrolment */
    GArray *trials;       /* the order for those who have none of their own */
    bool open;            /* a new participant is added whenever the last has finished */
    int seed;             /* of the first trial; each later one has the next */
    double walk_m_s, run_m_s;
    char *replay, *talk; /* absolute paths, or NULL */
} ThrongStudyPlan;

/* With no participants, and open. */
ThrongStudyPlan *throng_study_plan_new(const ThrongScenario *scenario);
ThrongStudyPlan *throng_study_plan_read(const char *path, const ThrongScenario *scenario, ThrongError *error);
/* Replaces the order with that of a list such as "training,baseline". */
bool throng_study_plan_order(ThrongStudyPlan *plan, const char *names, ThrongError *error);
/* The index of that participant, in any letter case; or THRONG_NONE. */
int throng_study_plan_find(const ThrongStudyPlan *plan, const char *id);
/* Adds a participant; with NULL, under the next free id such as "P07". */
bool throng_study_plan_enrol(ThrongStudyPlan *plan, const char *id, ThrongError *error);
/* Gives everyone their trials, and each trial its seed. */
void throng_study_plan_settle(ThrongStudyPlan *plan);
const char *throng_study_plan_name(const ThrongStudyPlan *plan, ThrongPlannedTrial trial);
/* A new reference. */
json_t *throng_study_plan_json(const ThrongStudyPlan *plan);
void throng_study_plan_free(ThrongStudyPlan *plan);

static inline ThrongEnrolment *throng_study_plan_participant(const ThrongStudyPlan *plan, int index) {
    return &g_array_index(plan->participants, ThrongEnrolment, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongStudyPlan, throng_study_plan_free)
