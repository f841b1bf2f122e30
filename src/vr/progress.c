#include "vr/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/files/durable.h"
#include "formats/json.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scene/scene_file.h"
#include "formats/scene/site_json.h"

/* Tells a study without trials from a folder in which the user keeps files of the same names. */
static const char MARK[] = ".throng-study";

struct ThrongStudyProgress {
    char *folder, *plan_file, *scenario_file;
    int lock; /* the folder's descriptor; -1 until it exists */
    bool has_plan, has_trials;
    bool has_scenario; /* which is not to be written again */
};

static bool take_folder(ThrongStudyProgress *progress, ThrongError *error) {
    progress->lock = throng_lock_folder(progress->folder);
    if (progress->lock < 0 && errno == EWOULDBLOCK)
        return throng_fail(error, "%s: another `throng vr` is recording there; stop it, or name another folder with -o",
                           progress->folder);
    return progress->lock >= 0 || throng_fail(error, "%s: cannot be opened as a folder (%s); name another with -o",
                                              progress->folder, g_strerror(errno));
}

static bool holds_trial(const char *participant) {
    g_autoptr(GDir) listing = g_dir_open(participant, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *heading = g_build_filename(participant, name, "trial.json", NULL);
        if (g_file_test(heading, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static bool look_inside(ThrongStudyProgress *progress, ThrongError *error) {
    g_autoptr(GDir) listing = g_dir_open(progress->folder, 0, NULL);
    bool is_empty = true;
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(progress->folder, name, NULL);
        is_empty = is_empty && *name == '.';
        progress->has_trials = progress->has_trials || holds_trial(path);
    }
    progress->has_plan = !is_empty;
    progress->has_scenario = progress->has_trials;
    g_autofree char *mark = g_build_filename(progress->folder, MARK, NULL);
    return is_empty ||
           (g_file_test(progress->plan_file, G_FILE_TEST_EXISTS) &&
            g_file_test(progress->scenario_file, G_FILE_TEST_EXISTS) &&
            (progress->has_trials || g_file_test(mark, G_FILE_TEST_EXISTS))) ||
           throng_fail(error,
                       "%s: holds something other than a study, which is never replaced; name a new folder with -o",
                       progress->folder);
}

ThrongStudyProgress *throng_study_progress_open(const char *folder, ThrongError *error) {
    ThrongStudyProgress *progress = g_new(ThrongStudyProgress, 1);
    *progress = (ThrongStudyProgress){.folder = g_strdup(folder),
                                      .plan_file = g_build_filename(folder, "study.json", NULL),
                                      .scenario_file = g_build_filename(folder, "scenario.json", NULL),
                                      .lock = -1};
    if (g_file_test(folder, G_FILE_TEST_EXISTS) && !(take_folder(progress, error) && look_inside(progress, error)))
        g_clear_pointer(&progress, throng_study_progress_close);
    return progress;
}

const char *throng_study_progress_plan_file(const ThrongStudyProgress *progress, bool afresh) {
    return progress->has_trials || (!afresh && progress->has_plan) ? progress->plan_file : NULL;
}

static bool is_same(const json_t *a, const json_t *b) {
    const size_t flags = JSON_ENCODE_ANY | JSON_SORT_KEYS | JSON_REAL_PRECISION(12);
    g_autofree char *first = json_dumps(a, flags), *second = json_dumps(b, flags);
    return !g_strcmp0(first, second);
}

/* A key of `a` whose value is another in `b`, or NULL. */
static const char *first_difference(json_t *a, const json_t *b) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(a, key, value) {
        if (!is_same(value, json_object_get(b, key)))
            return key;
    }
    return NULL;
}

bool throng_study_progress_check_scenario(const ThrongStudyProgress *progress, const ThrongScenario *scenario,
                                          ThrongError *error) {
    if (!progress->has_trials)
        return true;
    g_autoptr(ThrongScenario) stored = throng_scenario_read(progress->scenario_file, error);
    if (!stored)
        return false;
    g_autoptr(json_t) then = throng_scenario_json(stored);
    g_autoptr(json_t) now = throng_scenario_json(scenario);
    const char *key = first_difference(then, now);
    key = key ? key : first_difference(now, then);
    return !key || throng_fail(error,
                               "%s: its trials were recorded with a scenario that differs in \"%s\"; go on with %s as "
                               "the scenario, or name a new folder with -o",
                               progress->folder, key, progress->scenario_file);
}

static ThrongTrialProgress progress_of(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan,
                                       int participant, int trial) {
    const ThrongEnrolment *enrolment = throng_study_plan_participant(plan, participant);
    ThrongTrialHeading heading = {
        .participant = enrolment->id,
        .number = trial + 1,
        .name = throng_study_plan_name(plan, g_array_index(enrolment->trials, ThrongPlannedTrial, trial))};
    return throng_trial_log_progress(progress->folder, &heading);
}

/* How many trials there are up to the last that they have tried. */
static int count_begun(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan, int participant) {
    int count = (int)throng_study_plan_participant(plan, participant)->trials->len;
    while (count && progress_of(progress, plan, participant, count - 1) == THRONG_PROGRESS_UNTRIED)
        count--;
    return count;
}

bool throng_study_progress_has_begun(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan,
                                     int participant) {
    return count_begun(progress, plan, participant) > 0;
}

static bool keep_participant(const ThrongStudyProgress *progress, const ThrongEnrolment *then, int begun,
                             ThrongStudyPlan *plan, ThrongError *error) {
    if (plan->open && throng_study_plan_find(plan, then->id) == THRONG_NONE) {
        ThrongEnrolment copy = {g_strdup(then->id), g_array_copy(then->trials)};
        g_array_append_val(plan->participants, copy);
    }
    int index = throng_study_plan_find(plan, then->id);
    const ThrongEnrolment *now = index == THRONG_NONE ? NULL : throng_study_plan_participant(plan, index);
    return (now && g_str_equal(now->id, then->id) && (int)now->trials->len >= begun &&
            !memcmp(now->trials->data, then->trials->data, begun * sizeof(ThrongPlannedTrial))) ||
           throng_fail(error,
                       "%s: %s has begun, and the study no longer has them with the same trials and seeds; restore "
                       "those from %s, or name a new folder with -o",
                       progress->folder, then->id, progress->plan_file);
}

bool throng_study_progress_reconcile(const ThrongStudyProgress *progress, ThrongStudyPlan *plan, ThrongError *error) {
    if (!progress->has_trials)
        return true;
    g_autoptr(ThrongStudyPlan) stored = throng_study_plan_read(progress->plan_file, plan->scenario, error);
    if (!stored)
        return false;
    throng_study_plan_settle(stored);
    g_autoptr(json_t) then = throng_study_plan_json(stored);
    g_autoptr(json_t) now = throng_study_plan_json(plan);
    static const char *const conditions[] = {"walk_m_s", "run_m_s", "talk", "replay"};
    for (size_t i = 0; i < G_N_ELEMENTS(conditions); i++)
        if (!is_same(json_object_get(then, conditions[i]), json_object_get(now, conditions[i])))
            return throng_fail(error,
                               "%s: its trials were recorded with another \"%s\"; give the one in %s, or name a new "
                               "folder with -o",
                               progress->folder, conditions[i], progress->plan_file);
    for (int i = 0; i < (int)stored->participants->len; i++) {
        int begun = count_begun(progress, stored, i);
        if (begun && !keep_participant(progress, throng_study_plan_participant(stored, i), begun, plan, error))
            return false;
    }
    return true;
}

static bool replace(const char *path, json_t *content, ThrongError *error) {
    g_autoptr(json_t) value = content;
    g_autoptr(ThrongOutput) output = throng_output_file(path, true, error);
    return output && throng_json_write(output, NULL, json_incref(value), error) && throng_output_commit(output, error);
}

/* The walls, lines and zones of one level are a scene too, with which a trial's trajectories can be analysed. */
static bool save_scenario(const ThrongStudyProgress *progress, const ThrongScenario *scenario, ThrongError *error) {
    g_autofree char *scene_file = g_build_filename(progress->folder, THRONG_SCENE_FILE, NULL);
    g_autoptr(json_t) scene = json_object();
    throng_site_to_json(&scenario->site, scene);
    return (scenario->site.levels || replace(scene_file, json_incref(scene), error)) &&
           replace(progress->scenario_file, throng_scenario_json(scenario), error);
}

bool throng_study_progress_save(ThrongStudyProgress *progress, const ThrongStudyPlan *plan, int enrolled,
                                ThrongError *error) {
    g_autofree char *mark = g_build_filename(progress->folder, MARK, NULL);
    if (g_mkdir_with_parents(progress->folder, 0777) || !g_file_set_contents(mark, "", 0, NULL))
        return throng_fail(error, "%s: cannot be written (%s); name another folder with -o", progress->folder,
                           g_strerror(errno));
    if ((progress->lock < 0 && !take_folder(progress, error)) ||
        (!progress->has_scenario && !save_scenario(progress, plan->scenario, error)))
        return false;
    progress->has_scenario = true;
    json_t *content = throng_study_plan_json(plan);
    for (int i = (int)plan->participants->len; i-- > enrolled;)
        json_array_remove(json_object_get(content, "participants"), i);
    return replace(progress->plan_file, content, error);
}

int throng_study_progress_next_trial(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan,
                                     int participant) {
    for (int trial = 0; trial < (int)throng_study_plan_participant(plan, participant)->trials->len; trial++)
        if (progress_of(progress, plan, participant, trial) != THRONG_PROGRESS_FINISHED)
            return trial;
    return THRONG_NONE;
}

int throng_study_progress_next_participant(const ThrongStudyProgress *progress, const ThrongStudyPlan *plan) {
    int count = (int)plan->participants->len, last = count - 1;
    while (last > 0 && !count_begun(progress, plan, last))
        last--;
    for (int i = 0; i < (plan->open ? count - last : count) && count; i++)
        if (throng_study_progress_next_trial(progress, plan, (last + i) % count) != THRONG_NONE)
            return (last + i) % count;
    return THRONG_NONE;
}

void throng_study_progress_close(ThrongStudyProgress *progress) {
    if (!progress)
        return;
    if (progress->lock >= 0)
        close(progress->lock);
    g_free(progress->folder);
    g_free(progress->plan_file);
    g_free(progress->scenario_file);
    g_free(progress);
}
