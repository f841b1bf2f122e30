#include <stdio.h>

#include "command.h"

static int calibrate(ThrongCalibrationInput input, const char *path, const ThrongOptions *options, bool as_json) {
    Meter meter;
    ThrongFindings findings;
    ThrongError error;
    bool fitted = throng_calibrate(input, path, options, meter_start(&meter), &findings, &error);
    meter_stop(&meter);
    if (!fitted)
        return complain(&error);
    show_findings(&findings, as_json, "Fitted scenario", path);
    throng_findings_clear(&findings);
    return 0;
}

static int set_option(ThrongOptions *options, const char *name, const char *value) {
    ThrongError error;
    return !value || throng_options_set(options, name, value, &error) ? 0 : complain(&error);
}

int command_calibrate(char **arguments) {
    static const char *const accepted[] = {"threads", "force", NULL};
    g_autofree char *path = NULL;
    g_autofree char *model = NULL;
    g_auto(GStrv) observed = NULL;
    g_auto(GStrv) held_out = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"observed", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&observed, "a run to fit to; repeat it for more",
         "RUN"},
        {"hold-out", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, (void *)&held_out, "a run only to measure the error on", "RUN"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&model, "orca or floor-field", "NAME"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&path, "the scenario file to write", "FITTED"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the findings as JSON instead of a summary", NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "SCENARIO... --observed RUN -o FITTED",
                                 "Fits the model's parameters, so that the scenario's crowd behaves like the observed\n"
                                 "one. Scenarios go with the runs in order; a run without one gets its own export.",
                                 entries, accepted, options);
    if (!status && !(g_strv_length(words) > 1 && observed))
        status = complain_of_usage("calibrate", "give a scenario, and the run that it stands for with --observed");
    status = status ? status : require_output(words, path, "the fitted scenario");
    if (!status)
        status = set_option(options, "simulation.model", model);
    ThrongCalibrationInput input = {(const char *const *)words + 1, (const char *const *)observed,
                                    (const char *const *)held_out};
    if (!status)
        status = calibrate(input, path, options, as_json);
    throng_options_free(options);
    return status;
}
