#include "formats/scenario/study_plan.h"

#include "core/limits.h"
#include "formats/scenario/scenario_values.h"
#include "formats/version.h"

enum {
    LARGEST_SEED = 1000000000,
    BASELINES = 3
};

static const double USUAL_WALK_M_S = 1.4, USUAL_RUN_M_S = 3;
static const char TRAINING[] = "training", ONLY_TRIAL[] = "trial";
/* An id names a folder. */
static const char ID_PATTERN[] = "^[\\p{L}\\p{N}]([\\p{L}\\p{M}\\p{N} _-]{0,38}[\\p{L}\\p{M}\\p{N}])?\\z";
static const char ID_WANTED[] = "up to 40 letters and digits, with blanks, - or _ between them";

static GArray *trials_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(ThrongPlannedTrial));
}

static void clear_enrolment(void *item) {
    ThrongEnrolment *participant = item;
    g_free(participant->id);
    g_array_unref(participant->trials);
}

ThrongStudyPlan *throng_study_plan_new(const ThrongScenario *scenario) {
    ThrongStudyPlan *plan = g_new(ThrongStudyPlan, 1);
    *plan = (ThrongStudyPlan){.scenario = scenario,
                              .participants = g_array_new(FALSE, FALSE, sizeof(ThrongEnrolment)),
                              .trials = trials_new(),
                              .open = true,
                              .seed = 1,
                              .walk_m_s = USUAL_WALK_M_S,
                              .run_m_s = USUAL_RUN_M_S};
    g_array_set_clear_func(plan->participants, clear_enrolment);
    return plan;
}

void throng_study_plan_free(ThrongStudyPlan *plan) {
    if (!plan)
        return;
    g_array_unref(plan->participants);
    g_array_unref(plan->trials);
    g_free(plan->replay);
    g_free(plan->talk);
    g_free(plan);
}

static int script_count(const ThrongStudyPlan *plan) {
    return MAX((int)plan->scenario->trials->len, 1);
}

const char *throng_study_plan_name(const ThrongStudyPlan *plan, ThrongPlannedTrial trial) {
    const GPtrArray *names = plan->scenario->trials;
    return trial.script == THRONG_TRAINING ? TRAINING : names->len ? names->pdata[trial.script] : ONLY_TRIAL;
}

/* A trial of the scenario's that is called "training" takes the place of the training scene. */
static bool find_script(const ThrongStudyPlan *plan, const char *name, ThrongPlannedTrial *trial) {
    g_autofree char *bare = g_strstrip(g_strdup(name ? name : ""));
    for (trial->script = script_count(plan) - 1; trial->script >= THRONG_TRAINING; trial->script--)
        if (!g_ascii_strcasecmp(bare, throng_study_plan_name(plan, *trial)))
            return true;
    return false;
}

static char *list_scripts(const ThrongStudyPlan *plan) {
    GString *names = g_string_new("one of ");
    for (int script = THRONG_TRAINING; script < script_count(plan); script++)
        g_string_append_printf(names, "%s%s", script == THRONG_TRAINING ? "" : ", ",
                               throng_study_plan_name(plan, (ThrongPlannedTrial){.script = script}));
    return g_string_free(names, FALSE);
}

bool throng_study_plan_order(ThrongStudyPlan *plan, const char *names, ThrongError *error) {
    g_auto(GStrv) words = g_strsplit(*names ? names : " ", ",", -1);
    g_autofree char *wanted = list_scripts(plan);
    if (g_strv_length(words) > THRONG_MOST_TRIALS)
        return throng_misuse(error, "--trials lists %u; the limit is %d", g_strv_length(words), THRONG_MOST_TRIALS);
    g_array_set_size(plan->trials, 0);
    for (char **word = words; *word; word++) {
        ThrongPlannedTrial trial = {.seed = THRONG_NONE};
        if (!find_script(plan, *word, &trial))
            return throng_misuse(error, "--trials: there is no trial \"%.40s\"; give %s", *word, wanted);
        g_array_append_val(plan->trials, trial);
    }
    return true;
}

int throng_study_plan_find(const ThrongStudyPlan *plan, const char *id) {
    g_autofree char *composed = g_utf8_normalize(id, -1, G_NORMALIZE_NFC);
    for (int i = 0; composed && i < (int)plan->participants->len; i++)
        if (!g_ascii_strcasecmp(composed, throng_study_plan_participant(plan, i)->id))
            return i;
    return THRONG_NONE;
}

static bool is_id(const char *id) {
    return id && g_utf8_validate(id, -1, NULL) && g_regex_match_simple(ID_PATTERN, id, 0, 0);
}

bool throng_study_plan_enrol(ThrongStudyPlan *plan, const char *id, ThrongError *error) {
    if (id && !is_id(id))
        return throng_misuse(error, "a participant cannot be called \"%.60s\"; give %s", id, ID_WANTED);
    if (plan->participants->len >= THRONG_MOST_PARTICIPANTS)
        return throng_fail(error, "the study has %d participants, which is the limit; begin another",
                           THRONG_MOST_PARTICIPANTS);
    char made[16];
    for (guint number = plan->participants->len + 1; !id; number++) {
        g_snprintf(made, sizeof made, "P%02u", number);
        id = throng_study_plan_find(plan, made) == THRONG_NONE ? made : NULL;
    }
    ThrongEnrolment participant = {g_utf8_normalize(id, -1, G_NORMALIZE_NFC), trials_new()};
    g_array_append_val(plan->participants, participant);
    return true;
}

/* Training, and then each of the scenario's trials; three times, if it is the baseline of others. */
static void order_by_default(ThrongStudyPlan *plan) {
    ThrongPlannedTrial training = {.seed = THRONG_NONE}, baseline = training;
    find_script(plan, TRAINING, &training);
    g_array_append_val(plan->trials, training);
    bool repeats = script_count(plan) > 1 && find_script(plan, "baseline", &baseline);
    for (int i = 0; repeats && i < BASELINES; i++)
        g_array_append_val(plan->trials, baseline);
    for (ThrongPlannedTrial trial = {0, THRONG_NONE}; trial.script < script_count(plan); trial.script++)
        if (trial.script != training.script && !(repeats && trial.script == baseline.script))
            g_array_append_val(plan->trials, trial);
    g_array_set_size(plan->trials, MIN(plan->trials->len, THRONG_MOST_TRIALS));
}

void throng_study_plan_settle(ThrongStudyPlan *plan) {
    if (!plan->trials->len)
        order_by_default(plan);
    for (int i = 0; i < (int)plan->participants->len; i++) {
        GArray *trials = throng_study_plan_participant(plan, i)->trials;
        if (!trials->len)
            g_array_append_vals(trials, plan->trials->data, plan->trials->len);
        for (int n = 0; n < (int)trials->len; n++)
            if (g_array_index(trials, ThrongPlannedTrial, n).seed == THRONG_NONE)
                g_array_index(trials, ThrongPlannedTrial, n).seed = plan->seed + n;
    }
}

static bool read_trial(const ThrongStudyPlan *plan, ThrongNode node, ThrongPlannedTrial *trial) {
    bool is_object = json_is_object(node.value);
    ThrongNode name = is_object ? throng_node_key(node, "name") : node;
    if (is_object && !(throng_node_object(node, "name, seed") &&
                       throng_value_whole(node, "seed", 0, LARGEST_SEED + THRONG_MOST_TRIALS, &trial->seed)))
        return false;
    if (find_script(plan, json_string_value(name.value), trial))
        return true;
    g_autofree char *wanted = list_scripts(plan);
    return throng_node_expect(name, wanted);
}

static bool read_trials(const ThrongStudyPlan *plan, ThrongNode object, GArray *trials) {
    ThrongNode list = throng_node_key(object, "trials");
    int count = 0;
    if (!throng_node_list(list, THRONG_MOST_TRIALS, &count))
        return false;
    for (int i = 0; i < count; i++) {
        ThrongPlannedTrial trial = {.seed = THRONG_NONE};
        if (!read_trial(plan, throng_node_item(list, i), &trial))
            return false;
        g_array_append_val(trials, trial);
    }
    return count || !list.value || throng_node_expect(list, "at least one trial, or leave it out");
}

static bool read_participant(ThrongStudyPlan *plan, ThrongNode node) {
    bool is_object = json_is_object(node.value);
    ThrongNode name = is_object ? throng_node_key(node, "id") : node;
    g_autofree char *id = json_is_integer(name.value)
                              ? g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(name.value))
                              : g_strdup(json_string_value(name.value));
    if (is_object && !throng_node_object(node, "id, trials"))
        return false;
    if (!id || !is_id(g_strstrip(id)))
        return throng_node_expect(name, ID_WANTED);
    if (throng_study_plan_find(plan, id) != THRONG_NONE)
        return throng_node_expect(name, "an id that no one else has, in any letter case");
    return throng_study_plan_enrol(plan, id, node.error) &&
           read_trials(plan, node, throng_study_plan_participant(plan, (int)plan->participants->len - 1)->trials);
}

static bool read_participants(ThrongStudyPlan *plan, ThrongNode root) {
    ThrongNode list = throng_node_key(root, "participants");
    bool is_list = json_is_array(list.value);
    int count = 0;
    if (list.value && !is_list && !json_is_number(list.value))
        return throng_node_expect(list, "their number, or a list such as [\"P01\", \"P02\"]");
    bool read = is_list ? throng_node_list(list, THRONG_MOST_PARTICIPANTS, &count)
                        : throng_value_whole(root, "participants", 1, THRONG_MOST_PARTICIPANTS, &count);
    for (int i = 0; read && i < count; i++)
        read = is_list ? read_participant(plan, throng_node_item(list, i))
                       : throng_study_plan_enrol(plan, NULL, root.error);
    plan->open = !count;
    return read && throng_value_switch(root, "open", &plan->open) &&
           (count || plan->open || throng_node_expect(list, "at least one, or let the study be open"));
}

static bool read_path(ThrongNode root, const char *key, char **path) {
    g_autofree char *given = NULL;
    g_autofree char *file = g_canonicalize_filename(root.path, NULL);
    g_autofree char *folder = g_path_get_dirname(file);
    bool read = throng_value_text(root, key, &given);
    *path = given ? g_canonicalize_filename(given, folder) : NULL;
    return read;
}

ThrongStudyPlan *throng_study_plan_read(const char *path, const ThrongScenario *scenario, ThrongError *error) {
    g_autoptr(json_t) content = throng_json_load(path, THRONG_MOST_STUDY_MB, error);
    g_autoptr(ThrongStudyPlan) plan = throng_study_plan_new(scenario);
    ThrongNode root = throng_node_root(content, path, error);
    bool read =
        content && throng_node_version(root, THRONG_STUDY_VERSION) &&
        throng_node_object(root, "participants, trials, seed, open, walk_m_s, run_m_s, talk, replay, format_version") &&
        read_trials(plan, root, plan->trials) && read_participants(plan, root) &&
        throng_value_whole(root, "seed", 0, LARGEST_SEED, &plan->seed) &&
        throng_value_number(root, "walk_m_s", 0.1, 10, &plan->walk_m_s) &&
        throng_value_number(root, "run_m_s", 0.1, 10, &plan->run_m_s) && read_path(root, "talk", &plan->talk) &&
        read_path(root, "replay", &plan->replay);
    return read ? g_steal_pointer(&plan) : NULL;
}

static json_t *describe_trials(const ThrongStudyPlan *plan, const GArray *trials) {
    json_t *list = json_array();
    for (guint i = 0; i < trials->len; i++) {
        ThrongPlannedTrial trial = g_array_index(trials, ThrongPlannedTrial, i);
        json_array_append_new(list, json_pack("{ss so*}", "name", throng_study_plan_name(plan, trial), "seed",
                                              trial.seed == THRONG_NONE ? NULL : json_integer(trial.seed)));
    }
    return list;
}

json_t *throng_study_plan_json(const ThrongStudyPlan *plan) {
    json_t *participants = json_array();
    for (int i = 0; i < (int)plan->participants->len; i++) {
        const ThrongEnrolment *participant = throng_study_plan_participant(plan, i);
        json_array_append_new(participants, json_pack("{ss so}", "id", participant->id, "trials",
                                                      describe_trials(plan, participant->trials)));
    }
    return json_pack("{si sb si so so so so so so}", "format_version", THRONG_STUDY_VERSION, "open", plan->open, "seed",
                     plan->seed, "walk_m_s", throng_json_number(plan->walk_m_s, 3), "run_m_s",
                     throng_json_number(plan->run_m_s, 3), "talk", throng_json_text(plan->talk), "replay",
                     throng_json_text(plan->replay), "trials", describe_trials(plan, plan->trials), "participants",
                     participants);
}
