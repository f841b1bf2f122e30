#include "server/slurm.h"

#include <glib/gstdio.h>

enum {
    MOST_TASKS_BY_DEFAULT = 1000
};

#define IDS_FILE "slurm-jobs.txt"

/* Everything of the user's reaches it as an argument, so none of it is ever read as shell. */
static const char SCRIPT[] = "#!/bin/sh\n"
                             "cd \"$1\" || exit\n"
                             "task=${SLURM_ARRAY_TASK_ID:-0}/$2\n"
                             "[ \"$2\" != summary ] || task=summary\n"
                             "shift 2\n"
                             "exec \"$@\" --threads \"${SLURM_CPUS_PER_TASK:-1}\" --task \"$task\"\n";

/* Returns what the program printed. */
static char *ask(const char *const *words, ThrongError *error) {
    g_autofree char *out = NULL, *complaint = NULL;
    g_autoptr(GError) failure = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &complaint, &status, &failure))
        throng_fail(error, "%s cannot be run (%s); use --slurm on a machine from which jobs are submitted", words[0],
                    failure->message);
    else if (!g_spawn_check_wait_status(status, NULL))
        throng_fail(error, "Slurm refused: %s; pass what your cluster needs with --sbatch, or fewer tasks with --tasks",
                    g_strdelimit(g_strstrip(*complaint ? complaint : out), "\n", ' '));
    else
        return g_steal_pointer(&out);
    return NULL;
}

static int limit_of(const char *configuration, const char *name) {
    const char *at = strstr(configuration, name);
    return at ? (int)g_ascii_strtoll(at + strlen(name) + strspn(at + strlen(name), " ="), NULL, 10) : G_MAXINT;
}

static bool count_tasks(ThrongSlurm slurm, int units, int *tasks, ThrongError *error) {
    g_autofree char *configuration = ask((const char *[]){"scontrol", "show", "config", NULL}, error);
    if (!configuration)
        return false;
    int allowed = MIN(limit_of(configuration, "MaxArraySize"), limit_of(configuration, "max_array_tasks"));
    int wanted = slurm.most_tasks > 0 ? slurm.most_tasks : MOST_TASKS_BY_DEFAULT;
    *tasks = MIN(units, MIN(wanted, MAX(allowed, 1)));
    return true;
}

/* Slurm expands % in the log's path, and takes a backslash to mean that it should not. */
static char *log_option(const char *work, const char *pattern) {
    GString *option = g_string_new(work);
    bool is_literal = strchr(work, '\\');
    g_string_replace(option, is_literal ? "\\" : "%", is_literal ? "\\\\" : "%%", 0);
    g_string_prepend(option, "--output=");
    g_string_append_printf(option, "/logs/%s.txt", is_literal ? "all" : pattern);
    return g_string_free(option, FALSE);
}

static void add_printf(GPtrArray *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_printf(GPtrArray *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, values));
    va_end(values);
}

static void add_all(GPtrArray *words, const char *const *more) {
    for (; more && *more; more++)
        g_ptr_array_add(words, g_strdup(*more));
}

/* The array if `is_array`, and otherwise the summary. Returns the job's id, or 0. The user's options come after those
 * that they may overrule. */
static long submit(ThrongSlurm slurm, const char *name, const char *work, const ThrongSlurmJobs *jobs, bool is_array,
                   ThrongError *error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    add_all(words, (const char *[]){"sbatch", "--parsable", "--ntasks=1", "--open-mode=append", NULL});
    add_printf(words, "--job-name=%s%s", name, is_array ? "" : "-summary");
    g_ptr_array_add(words, log_option(work, is_array ? "%A_%a" : "%j_summary"));
    add_all(words, slurm.options);
    if (is_array)
        add_printf(words, "--array=0-%d", jobs->tasks - 1);
    if (!is_array && jobs->array)
        add_printf(words, "--dependency=afterany:%ld", jobs->array);
    add_printf(words, "%s/job.sh", work);
    g_ptr_array_add(words, g_get_current_dir());
    g_ptr_array_add(words, is_array ? g_strdup_printf("%d", jobs->tasks) : g_strdup("summary"));
    add_all(words, slurm.command);
    g_autofree char *reply = ask((const char *const *)words->pdata, error);
    long id = reply ? (long)g_ascii_strtoll(reply, NULL, 10) : 0;
    if (reply && id <= 0)
        throng_fail(error, "sbatch gave no job id; leave out the --sbatch option that keeps it from submitting");
    return MAX(id, 0);
}

static bool check_options(const char *const *options, ThrongError *error) {
    for (; options && *options; options++) {
        if (**options != '-')
            return throng_misuse(error, "--sbatch cannot be \"%s\"; give one option, as --sbatch=--time=30", *options);
        if (g_regex_match_simple("^(-a|--array|--wrap)", *options, G_REGEX_RAW, 0))
            return throng_misuse(error, "--sbatch cannot be \"%s\": Throng lays out the array; limit it with --tasks",
                                 *options);
    }
    return true;
}

static bool put(const char *work, const char *name, const char *text, ThrongError *error) {
    g_autofree char *path = g_build_filename(work, name, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents(path, text, -1, &failure) || throng_fail(error, "%s", failure->message);
}

static bool submit_summary(ThrongSlurm slurm, const char *name, const char *work, ThrongSlurmJobs *jobs,
                           ThrongError *error) {
    jobs->summary = submit(slurm, name, work, jobs, false, error);
    g_autofree char *ids = g_strdup_printf("%ld\n%ld\n", jobs->array, jobs->summary);
    return jobs->summary && put(work, IDS_FILE, ids, error);
}

bool throng_slurm_submit(ThrongSlurm slurm, const char *name, const char *work, int units, ThrongSlurmJobs *jobs,
                         ThrongError *error) {
    *jobs = (ThrongSlurmJobs){0};
    g_autofree char *place = g_canonicalize_filename(work, NULL), *logs = g_build_filename(place, "logs", NULL);
    g_mkdir_with_parents(logs, 0777); /* a failure shows when the script is written */
    if (!check_options(slurm.options, error) || !count_tasks(slurm, units, &jobs->tasks, error) ||
        !put(place, "job.sh", SCRIPT, error))
        return false;
    jobs->array = jobs->tasks ? submit(slurm, name, place, jobs, true, error) : 0;
    if (jobs->tasks && !jobs->array)
        return false;
    if (submit_summary(slurm, name, place, jobs, error))
        return true;
    g_autofree char *id = g_strdup_printf("%ld", jobs->array);
    if (jobs->array)
        g_free(ask((const char *[]){"scancel", id, NULL}, &(ThrongError){0}));
    return false;
}

bool throng_slurm_check_idle(const char *work, const char *shown, ThrongError *error) {
    g_autofree char *path = g_build_filename(work, IDS_FILE, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return true;
    /* Where Slurm cannot be asked, the folder's lock still keeps running jobs and this one apart. */
    g_autofree char *queue =
        ask((const char *[]){"squeue", "--noheader", "--all", "--format=%F", NULL}, &(ThrongError){0});
    g_auto(GStrv) queued = g_strsplit(queue ? queue : "", "\n", -1), ids = g_strsplit(g_strstrip(text), "\n", -1);
    for (char **id = ids; *id; id++)
        if (g_strv_contains((const char *const *)queued, *id))
            return throng_fail(error, "%s: Slurm job %s is still to write there; wait for it, or end it with scancel",
                               shown, *id);
    if (queue)
        g_remove(path);
    return true;
}

bool throng_task_check(ThrongTask task, ThrongError *error) {
    return (task.index >= 0 && task.index < task.count) ||
           throng_misuse(error, "--task takes summary, or I/N with I from 0 to N - 1");
}
