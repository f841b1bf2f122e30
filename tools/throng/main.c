#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

#include "command.h"

static const struct {
    const char *name, *purpose;
    int (*run)(char **arguments);
} COMMANDS[] = {
    {"analyze", "measure the crowd in a video or a trajectory file, and write a report", command_analyze},
    {"count", "count the people in photographs", command_count},
    {"scene", "mark ground points, walls, lines, zones and counts by clicking on the footage", command_scene},
    {"watch", "measure live cameras, with a wall page, alerts and a run for each hour", command_watch},
    {"export", "turn a run into a scenario for a crowd simulator", command_export},
    {"simulate", "run a scenario, and measure and report it as if it were footage", command_simulate},
    {"calibrate", "fit a simulation model to observed runs", command_calibrate},
    {"validate", "judge whether simulated runs match an observed one", command_validate},
    {"compare", "show what changed between two runs, or two sets of seeds", command_compare},
    {"vr", "put participants into a scenario's crowd, in a headset or a browser, and record them", command_vr},
    {"study", "analyse the trials of a VR study, with gaze, pulse and skin conductance", command_study},
    {"batch", "count a whole site's recorder files, here or on Slurm, and give the peak hour", command_batch},
    {"models", "list the pretrained weights, or fetch them ahead of time", command_models},
    {"settings", "list what --set can change", command_settings},
};

static void print_help(FILE *to) {
    fputs("Throng: crowd analysis from fixed-camera footage.\n\nUsage: throng COMMAND [OPTION...]\n\n", to);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        fprintf(to, "  %-10s %s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    fputs("\nStart with `throng analyze VIDEO -o RUN`. `throng COMMAND --help` lists a command's options.\n", to);
}

static int dispatch(char **arguments) {
    const char *word = arguments[0];
    if (!word || !strcmp(word, "--help") || !strcmp(word, "-h") || !strcmp(word, "help")) {
        print_help(word ? stdout : stderr);
        return word ? 0 : THRONG_MISUSED;
    }
    if (!strcmp(word, "--version")) {
        puts("throng " THRONG_VERSION);
        return 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        if (!strcmp(word, COMMANDS[i].name))
            return COMMANDS[i].run(arguments);
    return complain_of_usage("", "there is no command \"%s\"", word);
}

int main(int count, char **arguments) {
    setlocale(LC_CTYPE, "");
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is a failed write like any other */
    /* Under OpenVINO's cache of kernels, this second one only grows: by 90 MB over a video's audits. The library leaves
     * the environment alone, since its host may use oneDNN too. */
    g_setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0", FALSE);
    int status = dispatch(arguments + (count > 0));
    if (!status && (fflush(stdout) || ferror(stdout))) {
        fprintf(stderr, "throng: cannot write to the standard output (%s)\n", g_strerror(errno));
        return THRONG_FAILED;
    }
    return status;
}
