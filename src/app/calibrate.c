#include "throng/calibrate.h"

#include "fit/calibrate/fitting_report.h"
#include "fit/validate/subjects.h"
#include "formats/json.h"
#include "formats/scenario/scenario_file.h"
#include "pipeline/options.h"
#include "run/wording.h"

typedef struct {
    const ThrongOptions *options;
    GArray *subjects;
    GPtrArray *scenarios;
    GArray *specimens;
} Material;

static void clear_material(Material *material) {
    g_array_unref(material->specimens);
    g_ptr_array_unref(material->scenarios);
    g_array_unref(material->subjects);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Material, clear_material)

static void clear_specimen(void *specimen) {
    throng_specimen_clear(specimen);
}

static guint length_of(const char *const *list) {
    return list ? g_strv_length((char **)list) : 0;
}

static bool read_runs(Material *material, const char *const *folders, ThrongError *error) {
    for (guint i = 0; i < length_of(folders); i++)
        if (!throng_subjects_read_one(material->subjects, folders[i], error))
            return false;
    return true;
}

/* `path` may be NULL. */
static ThrongScenario *scenario_for(const ThrongSubject *subject, const char *path, const ThrongOptions *options,
                                    ThrongError *error) {
    if (path)
        return throng_scenario_read(path, error);
    ThrongError cause;
    ThrongScenario *scenario = throng_scenario_derive(subject->run, 0, INFINITY, options->settings.scenario, &cause);
    if (!scenario)
        throng_fail(error, "%s: %s", subject->name, cause.message);
    return scenario;
}

/* All share the first scenario's settings, for those are what the fitted file will hold. */
static bool add_specimen(Material *material, const char *path, bool held_out, ThrongError *error) {
    const ThrongOptions *options = material->options;
    const ThrongSubject *subject = &g_array_index(material->subjects, ThrongSubject, material->specimens->len);
    ThrongScenario *scenario = scenario_for(subject, path, options, error);
    if (!scenario)
        return false;
    g_ptr_array_add(material->scenarios, scenario);
    const ThrongScenario *first = material->scenarios->pdata[0];
    ThrongSpecimen specimen = {
        .scenario = scenario, .observed = subject, .settings = throng_sim_defaults(), .held_out = held_out};
    bool opened =
        throng_sim_apply(&specimen.settings, first->settings, error) &&
        throng_sim_apply(&specimen.settings, options->simulation, error) &&
        throng_specimen_open(&specimen, path ? path : subject->name, options->settings.scenario.gate_m, error);
    g_array_append_val(material->specimens, specimen);
    return opened;
}

static bool gather(Material *material, ThrongCalibrationInput input, ThrongError *error) {
    guint given = length_of(input.scenarios), fitted = length_of(input.observed);
    guint runs = fitted + length_of(input.held_out);
    if (!given || !fitted || given > runs)
        return throng_misuse(error, "give a scenario and an observed run, and no more scenarios than runs");
    if (!read_runs(material, input.observed, error) || !read_runs(material, input.held_out, error) ||
        !throng_subjects_differ(material->subjects, 0, (int)length_of(input.observed), (int)material->subjects->len,
                                error))
        return false;
    for (guint i = 0; i < runs; i++)
        if (!add_specimen(material, i < given ? input.scenarios[i] : NULL, i >= fitted, error))
            return false;
    return true;
}

/* The seed was the search's, and is not the scenario's to keep. */
static void enter_fit(ThrongScenario *scenario, const ThrongFitting *fitting, const GPtrArray *notes) {
    for (guint i = 0; i < fitting->setup.fixed->len; i++) {
        g_auto(GStrv) sides = g_strsplit(fitting->setup.fixed->pdata[i], "=", 2);
        if (g_ascii_strcasecmp(sides[0], "simulation.seed"))
            throng_scenario_set(scenario, sides[0], sides[1]);
    }
    for (int i = 0; i < fitting->parameter_count; i++)
        throng_scenario_set(scenario, fitting->parameters[i].range.name,
                            throng_words_number(fitting->parameters[i].value, 3).text);
    g_free(scenario->origin.failed_fit);
    scenario->origin.failed_fit = throng_fitting_failure(fitting);
    for (guint i = 0; i < notes->len; i++)
        throng_scenario_note(scenario, "From the calibration: %s", (const char *)notes->pdata[i]);
}

bool throng_calibrate(ThrongCalibrationInput input, const char *path, const ThrongOptions *options,
                      ThrongProgress progress, ThrongFindings *findings, ThrongError *error) {
    g_autoptr(ThrongOutput) output = path ? throng_output_file(path, options->force, error) : NULL;
    g_auto(Material) material = {options, throng_subjects_new(),
                                 g_ptr_array_new_with_free_func((GDestroyNotify)throng_scenario_free),
                                 g_array_new(FALSE, FALSE, sizeof(ThrongSpecimen))};
    g_array_set_clear_func(material.specimens, clear_specimen);
    if ((path && !output) || !throng_output_spare_all(output, input.scenarios, error) ||
        !throng_output_spare_all(output, input.observed, error) ||
        !throng_output_spare_all(output, input.held_out, error) || !gather(&material, input, error))
        return false;
    ThrongFittingSetup setup = {.specimens = (const ThrongSpecimen *)material.specimens->data,
                                .count = (int)material.specimens->len,
                                .fixed = options->simulation,
                                .settings = options->settings.calibration,
                                .tolerances = options->settings.validation,
                                .threads = options->threads,
                                .progress = progress};
    g_autoptr(ThrongFitting) fitting = throng_fitting_new(&setup, error);
    if (!fitting)
        return false;
    g_autoptr(GPtrArray) notes = throng_fitting_notes(fitting);
    enter_fit(material.scenarios->pdata[0], fitting, notes);
    if (output &&
        !(throng_scenario_write(material.scenarios->pdata[0], output, error) && throng_output_commit(output, error)))
        return false;
    g_autoptr(json_t) json = throng_fitting_json(fitting);
    g_ptr_array_add(notes, NULL);
    *findings = (ThrongFindings){throng_fitting_holds(fitting), throng_fitting_answer(fitting),
                                 g_strjoinv("\n", (char **)notes->pdata), throng_json_format(json)};
    return true;
}
