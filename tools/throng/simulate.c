#include <stdio.h>

#include "cluster.h"

typedef struct {
    char *folder, *model, *seed, *trial, *plan, *layers;
    int runs;
    gboolean check, as_json;
    Cluster cluster;
    char **arguments; /* as they were given, for Slurm's jobs */
} Given;

static int submit(const char *scenario, Given *given, ThrongSimulateRequest request, const ThrongOptions *options) {
    ThrongError error;
    ThrongSlurmJobs jobs;
    ThrongSlurm slurm = cluster_slurm(&given->cluster, (const char *const *)given->arguments);
    if (!throng_sweep_submit(scenario, given->folder, request, options, slurm, &jobs, &error))
        return complain(&error);
    cluster_print_jobs(jobs, given->folder, given->as_json);
    return 0;
}

static int run_task(const char *scenario, const Given *given, ThrongSimulateRequest request,
                    const ThrongOptions *options) {
    Meter meter;
    ThrongError error;
    bool is_done = throng_sweep_task(scenario, given->folder, request, options, cluster_task(&given->cluster),
                                     meter_start(&meter), &error);
    meter_stop(&meter);
    return is_done ? 0 : complain(&error);
}

static int simulate(const char *scenario, Given *given, ThrongOptions *options) {
    ThrongError error;
    if ((given->model && !throng_options_set(options, "simulation.model", given->model, &error)) ||
        (given->seed && !throng_options_set(options, "simulation.seed", given->seed, &error)))
        return complain(&error);
    ThrongSimulateRequest request = {
        .trial = given->trial, .runs = given->runs, .plan = given->plan, .layers = given->layers};
    if (given->check) {
        g_autofree char *warnings = throng_check_scenario(scenario, request, options, &error);
        if (!warnings)
            return complain(&error);
        g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
        for (char **line = lines; *line; line++)
            fprintf(stderr, "warning: %s\n", *line);
        printf("%s can be simulated.\n", scenario);
        return 0;
    }
    bool gathers = cluster_is_summary(&given->cluster);
    if (given->cluster.task && !gathers)
        return run_task(scenario, given, request, options);
    if (given->cluster.is_wanted && !gathers)
        return submit(scenario, given, request, options);
    Meter meter;
    ThrongRun *run = (gathers ? throng_sweep_gather : throng_simulate)(scenario, given->folder, request, options,
                                                                       meter_start_run(&meter), &error);
    meter_stop(&meter);
    if (!run)
        return complain(&error);
    int status = print_run(run, given->as_json);
    throng_run_free(run);
    return status;
}

int command_simulate(char **arguments) {
    static const char *const accepted[] = {"unit", "align", "only", "overlay", "threads", "force", NULL};
    Given given = {.runs = 1, .arguments = arguments};
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.folder, "the run folder to write", "RUN"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.model,
         "orca or floor-field (default: the scenario's, or orca)", "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.seed, "of the random numbers (default: 1)", "N"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &given.runs, "run this many seeds, and give the spread over them", "N"},
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.trial,
         "which of the scenario's scripts to play (default: the first)", "NAME"},
        {"plan", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.plan,
         "another floor for the same people: WKT, GeoJSON or DXF", "FILE"},
        {"layers", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.layers, "the layers of a DXF plan that hold the walls",
         "A,B"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &given.check, "only look for mistakes in the scenario", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given.as_json, "print run.json instead of a summary", NULL},
        {0},
    };
    g_autofree GOptionEntry *entries = cluster_entries(&given.cluster, own);
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status =
        parse_arguments(&words, "SCENARIO -o RUN",
                        "Simulates the crowd of a scenario, and measures and reports it as if it were footage,\n"
                        "with the evacuation time and the use of each exit.",
                        entries, accepted, options);
    status = status ? status : require_one_input(words, "scenario");
    status = status || given.check ? status : require_output(words, given.folder, "the run folder");
    if (!status && given.runs < 1)
        status = complain_of_usage("simulate", "--runs cannot be %d", given.runs);
    if (!status)
        status = cluster_check(&given.cluster, "simulate");
    if (!status)
        status = simulate(words[1], &given, options);
    cluster_clear(&given.cluster);
    throng_options_free(options);
    g_free(given.folder);
    g_free(given.model);
    g_free(given.seed);
    g_free(given.trial);
    g_free(given.plan);
    g_free(given.layers);
    return status;
}
