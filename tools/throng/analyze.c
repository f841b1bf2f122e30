#include <stdio.h>
#include <stdlib.h>

#include "command.h"

enum {
    EXIT_PARTIAL = 4
};

int print_run(const ThrongRun *run, bool as_json) {
    const char *folder = throng_run_folder(run);
    int status = throng_run_partial(run) ? EXIT_PARTIAL : 0;
    if (status)
        fprintf(stderr, "throng: stopped; the partial run is in %s\n", folder);
    char *text = as_json ? throng_run_json(run) : throng_run_answer(run);
    puts(text);
    free(text);
    if (as_json)
        return status;
    const char *warning = NULL;
    for (int i = 0; (warning = throng_run_warning(run, i)); i++)
        fprintf(stderr, "warning: %s\n", warning);
    g_autofree char *report = g_build_filename(folder, "report.html", NULL);
    if (g_file_test(report, G_FILE_TEST_EXISTS))
        printf("Report: %s\n", report);
    return status;
}

static int analyze(const char *input, const char *folder, const ThrongOptions *options, bool as_json) {
    Meter meter;
    ThrongError error;
    ThrongRun *run = throng_analyze(input, folder, options, meter_start_run(&meter), &error);
    meter_stop(&meter);
    if (!run)
        return complain(&error);
    int status = print_run(run, as_json);
    throng_run_free(run);
    return status;
}

int command_analyze(char **arguments) {
    g_autofree char *folder = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&folder, "the run folder to write", "RUN"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "print run.json instead of a summary", NULL},
        {0},
    };
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status = parse_arguments(&words, "INPUT -o RUN",
                                 "Finds the flows, counts, tracks, groups and safety measures in INPUT: a video, a\n"
                                 "folder or pattern of frames, or a trajectory file.",
                                 entries, NULL, options);
    status = status ? status : require_one_input(words, "input");
    status = status ? status : require_output(words, folder, "the run folder");
    if (!status)
        status = analyze(words[1], folder, options, as_json);
    throng_options_free(options);
    return status;
}
