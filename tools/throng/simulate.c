#include <stdio.h>

#include "cluster.h"

typedef struct {
    char *folder, *model, *seed, *trial, *plan, *layers;
    int runs;
    gboolean check, as_json;
    Cluster cluster;
    char **arguments; /* as they were given, for Slurm's jobs */
} Wishes;

static int submit(const char *scenario, Wishes *wishes, ThrongSimulateRequest request, const ThrongOptions *options) {
    ThrongError error;
    ThrongSlurmJobs jobs;
    ThrongSlurm slurm = cluster_slurm(&wishes->cluster, (const char *const *)wishes->arguments);
    if (!throng_sweep_submit(scenario, wishes->folder, request, options, slurm, &jobs, &error))
        return complain(&error);
    cluster_print_jobs(jobs, wishes->folder, wishes->as_json);
    return 0;
}

static int run_task(const char *scenario, const Wishes *wishes, ThrongSimulateRequest request,
                    const ThrongOptions *options) {
    Meter meter;
    ThrongError error;
    bool is_done = throng_sweep_task(scenario, wishes->folder, request, options, cluster_task(&wishes->cluster),
                                     meter_start(&meter), &error);
    meter_stop(&meter);
    return is_done ? 0 : complain(&error);
}

static int simulate(const char *scenario, Wishes *wishes, ThrongOptions *options) {
    ThrongError error;
    if ((wishes->model && !throng_options_set(options, "simulation.model", wishes->model, &error)) ||
        (wishes->seed && !throng_options_set(options, "simulation.seed", wishes->seed, &error)))
        return complain(&error);
    ThrongSimulateRequest request = {
        .trial = wishes->trial, .runs = wishes->runs, .plan = wishes->plan, .layers = wishes->layers};
    if (wishes->check) {
        g_autofree char *warnings = throng_check_scenario(scenario, request, options, &error);
        if (!warnings)
            return complain(&error);
        g_auto(GStrv) lines = g_strsplit(warnings, "\n", -1);
        for (char **line = lines; *line; line++)
            fprintf(stderr, "warning: %s\n", *line);
        printf("%s can be simulated.\n", scenario);
        return 0;
    }
    bool gathers = cluster_is_summary(&wishes->cluster);
    if (wishes->cluster.task && !gathers)
        return run_task(scenario, wishes, request, options);
    if (wishes->cluster.is_wanted && !gathers)
        return submit(scenario, wishes, request, options);
    Meter meter;
    ThrongRun *run = (gathers ? throng_sweep_gather : throng_simulate)(scenario, wishes->folder, request, options,
                                                                       meter_start_run(&meter), &error);
    meter_stop(&meter);
    if (!run)
        return complain(&error);
    int status = print_run(run, wishes->as_json);
    throng_run_free(run);
    return status;
}

int command_simulate(char **arguments) {
    static const char *const accepted[] = {"unit", "align", "only", "overlay", "threads", "force", NULL};
    Wishes wishes = {.runs = 1, .arguments = arguments};
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&wishes.folder, "the run folder to write", "RUN"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, (void *)&wishes.model,
         "orca or floor-field (default: the scenario's, or orca)", "NAME"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, (void *)&wishes.seed, "of the random numbers (default: 1)", "N"},
        {"runs", 0, 0, G_OPTION_ARG_INT, &wishes.runs, "run this many seeds, and give the spread over them", "N"},
        {"trial", 0, 0, G_OPTION_ARG_FILENAME, (void *)&wishes.trial,
         "which of the scenario's scripts to play (default: the first)", "NAME"},
        {"plan", 0, 0, G_OPTION_ARG_FILENAME, (void *)&wishes.plan,
         "another floor for the same people: WKT, GeoJSON or DXF", "FILE"},
        {"layers", 0, 0, G_OPTION_ARG_FILENAME, (void *)&wishes.layers, "the layers of a DXF plan that hold the walls",
         "A,B"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &wishes.check, "only look for mistakes in the scenario", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &wishes.as_json, "print run.json instead of a summary", NULL},
        {0},
    };
    g_autofree GOptionEntry *entries = cluster_entries(&wishes.cluster, own);
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    int status =
        parse_arguments(&words, "SCENARIO -o RUN",
                        "Simulates the crowd of a scenario, and measures and reports it as if it were footage,\n"
                        "with the evacuation time and the use of each exit.",
                        entries, accepted, options);
    if (!status && g_strv_length(words) != 2)
        status = complain_of_usage("simulate", "give one scenario, not %u", g_strv_length(words) - 1);
    if (!status && !wishes.check && !(wishes.folder && *wishes.folder))
        status = complain_of_usage("simulate", "name the run folder with -o");
    if (!status && wishes.runs < 1)
        status = complain_of_usage("simulate", "--runs cannot be %d", wishes.runs);
    if (!status)
        status = cluster_check(&wishes.cluster, "simulate");
    if (!status)
        status = simulate(words[1], &wishes, options);
    cluster_clear(&wishes.cluster);
    throng_options_free(options);
    g_free(wishes.folder);
    g_free(wishes.model);
    g_free(wishes.seed);
    g_free(wishes.trial);
    g_free(wishes.plan);
    g_free(wishes.layers);
    return status;
}
