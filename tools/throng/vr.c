#include <stdio.h>

#include "command.h"

enum {
    USUAL_PORT = 8750
};

typedef struct {
    char *folder, *study, *participant, *trials, *model, *seed, *replay, *talk;
} Given;

static void print_end(const ThrongVrNews *news) {
    if (news->exit)
        printf("left by %s after %.1f s\n", news->exit, news->time_s);
    else if (!strcmp(news->reason, "interrupted"))
        printf("interrupted after %.1f s; it is kept, and will be repeated\n", news->time_s);
    else
        printf("%s after %.1f s\n",
               !strcmp(news->reason, "time")      ? "the time ran out"
               : !strcmp(news->reason, "targets") ? "reached every marker"
                                                  : "stopped",
               news->time_s);
}

static void print_news(const ThrongVrNews *news, G_GNUC_UNUSED void *user) {
    if (news->phase == THRONG_VR_DONE)
        printf("%s has finished. Press \"Next participant\" on the page, or stop with Ctrl-C.\n", news->participant);
    else
        printf("%s, trial %d of %d, %s: ", news->participant, news->number, news->count, news->trial);
    if (news->phase == THRONG_VR_WAITING)
        puts("ready");
    else if (news->phase == THRONG_VR_STARTED)
        printf("recording to %s\n", news->folder);
    else if (news->phase == THRONG_VR_ENDED)
        print_end(news);
    fflush(stdout);
}

static void print_warning(const char *sentence, G_GNUC_UNUSED void *user) {
    fprintf(stderr, "warning: %s\n", sentence);
}

static int serve(const char *scenario, const Given *given, const ThrongServeSettings *settings,
                 ThrongOptions *options) {
    ThrongError error;
    ThrongVrRequest request = {.study = given->study,
                               .participant = given->participant,
                               .trials = given->trials,
                               .replay = given->replay,
                               .talk = given->talk,
                               .news = print_news,
                               .warn = print_warning};
    bool served = (!given->model || throng_options_set(options, "simulation.model", given->model, &error)) &&
                  (!given->seed || throng_options_set(options, "simulation.seed", given->seed, &error)) &&
                  throng_vr(scenario, given->folder, request, settings, options, &error);
    return served ? 0 : complain(&error);
}

int command_vr(char **arguments) {
    static const char *const accepted[] = {"threads", "force", NULL};
    Given given = {0};
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.folder, "the study's folder, to begin or go on with",
         "STUDY"},
        {"study", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.study, "participants, the order of trials and seeds",
         "FILE"},
        {"participant", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.participant,
         "serve only this one (default: each in turn)", "ID"},
        {"trials", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.trials,
         "their order (default: training, three baselines, then the others)", "A,B"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.model,
         "orca or floor-field (default: the scenario's, or orca)", "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.seed,
         "of the first trial; the others count up (default: 1)", "N"},
        {"replay", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.replay,
         "show the people of this run, and simulate no one", "RUN"},
        {"talk", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.talk,
         "a recording of the talk: WAV, MP3, Ogg, FLAC or M4A", "FILE"},
        {0},
    };
    Serving serving;
    serving_init(&serving, USUAL_PORT);
    g_autofree GOptionEntry *entries = serving_entries(&serving, own);
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status =
        parse_arguments(&words, "SCENARIO -o STUDY",
                        "Serves a page in which participants stand in the scenario's crowd, with a headset or a\n"
                        "keyboard, and records their trials. Not even --force replaces a trial.",
                        entries, accepted, options);
    status = status ? status : require_one_input(words, "scenario");
    status = status ? status : require_output(words, given.folder, "the study's folder");
    if (!status)
        status = serve(words[1], &given, &serving.settings, options);
    throng_options_free(options);
    serving_clear(&serving);
    for (const GOptionEntry *entry = own; entry->long_name; entry++)
        g_free(*(char **)entry->arg_data);
    return status;
}
