#include "pipeline/survey/cache.h"

#include "pipeline/options.h"
#include "pipeline/survey/stored.h"

/* Summed over the survey's looks. A detector that has learnt from fewer knows too few kinds of people. */
static const double LEAST_PEOPLE = 12;

bool throng_survey_cache_suits(const ThrongModel *model, const ThrongOptions *options) {
    double people = 0;
    for (guint i = 0; i < model->looks->len; i++)
        people += throng_look_count(&g_array_index(model->looks, ThrongSurveyedLook, i).look);
    return (model->is_stored || people >= LEAST_PEOPLE) && !options->settings.overlay.blur;
}

void throng_survey_cache_keep(const ThrongModel *model, const char *folder, bool replaces) {
    ThrongError ignored;
    g_autoptr(ThrongOutput) output = throng_output_folder(folder, THRONG_RUN_FILE, replaces, &ignored);
    if (output && throng_output_bytes(output, THRONG_RUN_FILE, "{}", 2, &ignored) &&
        (!model || throng_stored_survey_write(model, output, &ignored)))
        throng_output_commit(output, &ignored);
}

bool throng_survey_cache_holds(const char *folder) {
    ThrongStoredSurvey stored;
    bool holds = throng_stored_survey_read(folder, &stored, &(ThrongError){0}) && stored.perceptron;
    throng_stored_survey_clear(&stored);
    return holds;
}

bool throng_survey_option_check(const ThrongOptions *options, ThrongError *error) {
    ThrongStoredSurvey stored = {0};
    bool is_sound = !options->survey || throng_stored_survey_read(options->survey, &stored, error);
    throng_stored_survey_clear(&stored);
    return is_sound;
}

void throng_survey_cache_excuse(ThrongModel *model) {
    g_ptr_array_remove(model->warnings, g_steal_pointer(&model->misfit_warning));
}
