#include "command.h"

static int run(const char *study, ThrongStudyChoices choices, const char *folder, const ThrongOptions *options,
               bool as_json) {
    ThrongFindings findings;
    ThrongError error;
    if (!throng_study(study, choices, folder, options, &findings, &error))
        return complain(&error);
    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    show_findings(&findings, as_json, "Report", report);
    throng_findings_clear(&findings);
    return 0;
}

int command_study(char **arguments) {
    static const char *const accepted[] = {"threads", "force", NULL};
    g_autofree char *folder = NULL, *sensors = NULL, *exclude = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&folder, "the folder for the tables and the report", "DIR"},
        {"sensors", 0, 0, G_OPTION_ARG_FILENAME, (void *)&sensors,
         "the list of sensors' CSV files (default: STUDY/sensors.json)", "FILE"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME, (void *)&exclude, "participants and trials not to pool, as P03,P07/2",
         "LIST"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print the findings as JSON instead of a summary", NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status =
        parse_arguments(&words, "STUDY -o DIR",
                        "Analyses the trials that `throng vr` recorded: delay, speed, door and gaze, and pulse\n"
                        "and skin conductance from sensors' files. Gives each participant's figures, the pooled\n"
                        "ones, and the baseline against the emergency.",
                        entries, accepted, options);
    status = status ? status : require_one_input(words, "study folder");
    status = status ? status : require_output(words, folder, "the folder for the report");
    if (!status)
        status = run(words[1], (ThrongStudyChoices){sensors, exclude}, folder, options, as_json);
    throng_options_free(options);
    return status;
}
