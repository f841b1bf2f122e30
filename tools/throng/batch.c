#include <stdio.h>
#include <unistd.h>

#include "cluster.h"

enum {
    MOST_PROBLEMS_SHOWN = 20
};

typedef struct {
    char *folder, *time_zone, *date_order, *bin, *piece, *lead, *keep;
    gboolean check, as_json;
    Cluster cluster;
} Given;

static void print_lines(const char *prefix, const char *text, int most) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int count = (int)g_strv_length(lines);
    for (int i = 0; i < MIN(count, most); i++)
        fprintf(stderr, "%s: %s\n", prefix, lines[i]);
    if (count > most)
        fprintf(stderr, "%s: and %d more, which files.csv and --json list\n", prefix, count - most);
}

/* The work may take days, so whoever is watching should see a wrong zone or a missing scene at once. */
static void show_plan(const ThrongBatchResult *plan, void *meter) {
    meter_stop(meter);
    fprintf(stderr, "%s\n", plan->answer);
    print_lines("warning", plan->notes, G_MAXINT);
    print_lines("throng", plan->problems, MOST_PROBLEMS_SHOWN);
    fputc('\n', stderr);
}

/* Returns the exit code, which says whether any file was bad. */
static int show(ThrongBatchResult *result, bool as_json) {
    if (as_json)
        fputs(result->json, stdout);
    else
        puts(result->answer);
    fflush(stdout);
    print_lines("warning", result->notes, G_MAXINT);
    print_lines("throng", result->problems, MOST_PROBLEMS_SHOWN);
    int status = result->bad_files ? THRONG_FAILED : 0;
    throng_batch_result_clear(result);
    return status;
}

static int submit(const char *list, Given *given, ThrongBatchRequest request, const ThrongOptions *options,
                  const char *page) {
    Meter meter;
    ThrongError error;
    ThrongBatchResult result;
    ThrongSlurmJobs jobs;
    ThrongSlurm slurm = cluster_slurm(&given->cluster, (const char *[]){"batch", "--output", given->folder, NULL});
    bool is_queued =
        throng_batch_submit(list, given->folder, request, options, meter_start(&meter), slurm, &jobs, &result, &error);
    meter_stop(&meter);
    if (!is_queued)
        return complain(&error);
    if (given->as_json)
        *result.json = 0;
    show(&result, given->as_json);
    cluster_print_jobs(jobs, page, given->as_json);
    return 0;
}

static int batch(const char *list, Given *given, const ThrongOptions *options) {
    ThrongBatchRequest request = {given->time_zone,
                                  given->date_order,
                                  given->bin,
                                  given->piece,
                                  given->lead,
                                  given->keep,
                                  isatty(STDERR_FILENO) ? show_plan : NULL};
    const Cluster *cluster = &given->cluster;
    g_autofree char *page = given->check ? NULL : g_build_filename(given->folder, "index.html", NULL);
    if (cluster->is_wanted && !given->check && !cluster->task)
        return submit(list, given, request, options, page);
    Meter meter;
    ThrongError error;
    ThrongBatchResult result = {0};
    ThrongProgress progress = meter_start(&meter);
    bool is_done = cluster_is_summary(cluster) ? throng_batch_summarize(given->folder, &result, &error)
                   : cluster->task ? throng_batch_task(given->folder, cluster_task(cluster), options, progress, &error)
                   : given->check  ? throng_batch_check(list, request, options, progress, &result, &error)
                                   : throng_batch(list, given->folder, request, options, progress, &result, &error);
    meter_stop(&meter);
    if (!is_done || !result.answer)
        return is_done ? 0 : complain(&error);
    int status = show(&result, given->as_json);
    if (page && !given->as_json)
        printf("Summary: %s\n", page);
    return status;
}

static int check_usage(const Given *given, guint lists) {
    if (lists != (given->cluster.task ? 0 : 1))
        return complain_of_usage("batch", "give one list or folder, not %u", lists);
    if ((!given->check || given->cluster.task) && !(given->folder && *given->folder))
        return complain_of_usage("batch", "name the folder for the results with -o");
    return cluster_check(&given->cluster, "batch");
}

int command_batch(char **arguments) {
    static const char *const accepted[] = {"scene", "camera",  "roi",   "model", "survey",
                                           "fps",   "threads", "force", NULL};
    Given given = {0};
    const GOptionEntry own[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&given.folder, "the folder for the runs and the summary",
         "DIR"},
        {"time-zone", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.time_zone,
         "of the site, as Europe/Berlin or +01:00 (default: this machine's)", "ZONE"},
        {"date-order", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.date_order,
         "dmy or mdy, for dates such as 01/05/2026", "ORDER"},
        {"bin", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.bin, "of the table, as 5min or 1h (default: 15min)",
         "LENGTH"},
        {"keep", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.keep,
         "of each run: counts, report or all (default: report)", "WHAT"},
        {"piece", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.piece,
         "how much of a camera's footage makes one run (default: 15min)", "LENGTH"},
        {"lead", 0, 0, G_OPTION_ARG_FILENAME, (void *)&given.lead,
         "how early a run begins, to see who is on a line already (default: 30s)", "LENGTH"},
        {"check", 0, 0, G_OPTION_ARG_NONE, &given.check, "only show the cameras, times and scenes that were found",
         NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &given.as_json, "print summary.json instead of the answer", NULL},
        {0},
    };
    g_autofree GOptionEntry *entries = cluster_entries(&given.cluster, own);
    g_auto(GStrv) words = g_strdupv(arguments);
    ThrongOptions *options = throng_options_new();
    g_autofree char *cores = g_strdup_printf("%u", g_get_num_processors());
    throng_options_set(options, "threads", cores, &(ThrongError){0});
    int status =
        parse_arguments(&words, "LIST -o DIR",
                        "Counts the people over each line in many recorder files, on all cores, and gives the\n"
                        "flows by the clock, the peak hour and the coverage. LIST is a folder of videos, or a\n"
                        "CSV file with the columns video, scene, camera and start. Run it again to go on after\n"
                        "a stop, or to take in what has changed.",
                        entries, accepted, options);
    if (!status)
        status = check_usage(&given, g_strv_length(words) - 1);
    if (!status)
        status = batch(words[1], &given, options);
    throng_options_free(options);
    cluster_clear(&given.cluster);
    char *texts[] = {given.folder, given.time_zone, given.date_order, given.bin, given.piece, given.lead, given.keep};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    return status;
}
