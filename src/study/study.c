#include "study/study.h"

#include "core/threads.h"
#include "formats/scenario/scenario_file.h"

typedef struct {
    ThrongStudy *study;
    ThrongError *errors; /* for each participant */
} Job;

static void arrange(ThrongStudy *study) {
    study->trial_count = (int)study->records->len;
    study->trials = g_new0(ThrongTrialFigures, study->trial_count);
    study->participants = g_new0(ThrongParticipant, study->trial_count);
    for (int i = 0; i < study->trial_count; i++) {
        const char *id = (study->trials[i].record = study->records->pdata[i])->participant;
        if (!i || !g_str_equal(id, study->trials[i - 1].record->participant))
            study->participants[study->participant_count++] =
                (ThrongParticipant){.id = id, .trials = study->trials + i};
        study->participants[study->participant_count - 1].count++;
    }
}

static bool exclude(ThrongStudy *study, const char *list, ThrongError *error) {
    g_auto(GStrv) words = g_strsplit(list ? list : "", ",", -1);
    for (char **word = words; *word; word++) {
        bool found = false;
        for (int i = 0; i < study->trial_count; i++) {
            const ThrongRecord *record = study->trials[i].record;
            g_autofree char *one = g_strdup_printf("%s/%d", record->participant, record->number);
            if (!g_str_equal(g_strstrip(*word), record->participant) && !g_str_equal(*word, one))
                continue;
            study->trials[i].status = THRONG_TRIAL_EXCLUDED;
            found = true;
        }
        if (!found)
            return throng_misuse(
                error, "--exclude: the study has no \"%.40s\"; name participants or trials, as %s,%s/%d", *word,
                study->participants[0].id, study->participants[0].id, study->trials[0].record->number);
    }
    return true;
}

static void analyse_one(void *shared, int index) {
    Job *job = shared;
    ThrongStudy *study = job->study;
    throng_participant_analyse(&study->participants[index], &study->sensors, &study->settings, &job->errors[index]);
}

/* An entry that is used for nothing holds a slip, such as a misspelt id. */
static bool check_sensors_are_used(const ThrongStudy *study, ThrongError *error) {
    g_autofree bool *used = g_new0(bool, study->sensors.count + 1);
    for (int i = 0; i < study->participant_count; i++)
        for (guint k = 0; k < study->participants[i].uses->len; k++)
            used[g_array_index(study->participants[i].uses, ThrongSensorUse, k).sensor] = true;
    for (int i = 0; i < study->sensors.count; i++)
        if (!used[i])
            return throng_fail(
                error,
                "%s: sensors[%d] (\"%s\") fits no recorded trial; check its file, participant and trial, "
                "or remove it",
                study->sensors.path, i, study->sensors.sensors[i].file);
    return true;
}

static bool analyse(ThrongStudy *study, int threads, ThrongError *error) {
    g_autofree ThrongError *errors = g_new0(ThrongError, study->participant_count);
    throng_for_each(threads, study->participant_count, analyse_one, &(Job){study, errors});
    for (int i = 0; i < study->participant_count; i++)
        if (errors[i].status) {
            *error = errors[i];
            return false;
        }
    return check_sensors_are_used(study, error);
}

ThrongStudy *throng_study_new(const ThrongStudySetup *setup, ThrongError *error) {
    g_autoptr(ThrongStudy) study = g_new0(ThrongStudy, 1);
    g_autofree char *sensors = g_build_filename(setup->folder, "sensors.json", NULL);
    g_autofree char *scenario = g_build_filename(setup->folder, "scenario.json", NULL);
    study->settings = setup->settings;
    if (!(study->records = throng_records_read(setup->folder, error)))
        return NULL;
    if (g_file_test(scenario, G_FILE_TEST_EXISTS) && !(study->scenario = throng_scenario_read(scenario, error)))
        return NULL;
    if ((setup->sensors || g_file_test(sensors, G_FILE_TEST_EXISTS)) &&
        !throng_sensor_list_read(setup->sensors ? setup->sensors : sensors, &study->sensors, error))
        return NULL;
    arrange(study);
    if (!exclude(study, setup->exclude, error) || !analyse(study, setup->threads, error))
        return NULL;
    throng_study_pool(study);
    return g_steal_pointer(&study);
}

void throng_study_free(ThrongStudy *study) {
    if (!study)
        return;
    for (int i = 0; i < study->trial_count; i++)
        throng_trial_figures_clear(&study->trials[i]);
    for (int i = 0; i < study->participant_count; i++)
        throng_participant_clear(&study->participants[i]);
    for (int i = 0; i < study->condition_count; i++) {
        g_free(study->conditions[i].means);
        g_free(study->conditions[i].own_trials);
    }
    g_clear_pointer(&study->doors, g_ptr_array_unref);
    g_clear_pointer(&study->records, g_ptr_array_unref);
    throng_scenario_free(study->scenario);
    throng_sensor_list_clear(&study->sensors);
    g_free(study->conditions);
    g_free(study->participants);
    g_free(study->trials);
    g_free(study);
}
