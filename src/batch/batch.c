/* A whole batch: the plan, the work here or on Slurm, and the summary. */
#include "throng/batch.h"

#include "batch/plan/plan.h"
#include "batch/summary/summary.h"
#include "batch/summary/words.h"
#include "batch/work.h"
#include "pipeline/options.h"
#include "pipeline/survey/cache.h"
#include "server/slurm.h"

typedef struct {
    ThrongBatchSettings settings;
    ThrongBatchStore *store; /* NULL for a check */
    ThrongBatchPlan plan;
    ThrongCalendar calendar;
    json_t *pending; /* the units whose work the store lacks */
} Batch;

static void clear_batch(Batch *batch) {
    json_decref(batch->pending);
    throng_calendar_clear(&batch->calendar);
    throng_batch_plan_clear(&batch->plan);
    throng_batch_store_close(batch->store);
    throng_batch_settings_clear(&batch->settings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batch, clear_batch)

static bool make_plan(Batch *batch, const char *list, const ThrongOptions *options, ThrongProgress progress,
                      ThrongError *error) {
    g_autoptr(json_t) stored = batch->store ? throng_batch_store_load(batch->store, THRONG_VIDEOS_FILE) : NULL;
    g_autoptr(json_t) known = json_is_object(stored) && !options->force ? json_incref(stored) : json_object();
    bool planned = throng_batch_plan(list, &batch->settings, options, known, progress, &batch->plan, error);
    if (batch->store && json_object_size(known))
        throng_batch_store_save(batch->store, THRONG_VIDEOS_FILE, known, &(ThrongError){0}); /* it only saves time */
    return planned && throng_calendar_make(batch->plan.outline, &batch->calendar, error);
}

/* A list may grow, change or move, but one that shares nothing with the last is another site's. */
static bool is_same_site(const json_t *earlier, const json_t *outline) {
    if (json_equal(json_object_get(earlier, "list"), json_object_get(outline, "list")))
        return true;
    g_autoptr(GHashTable) contents = g_hash_table_new(g_str_hash, g_str_equal);
    const json_t *before = json_object_get(earlier, "files"), *now = json_object_get(outline, "files");
    for (size_t i = 0; i < json_array_size(before); i++)
        g_hash_table_add(contents, (char *)throng_text_at(json_array_get(before, i), "content"));
    g_hash_table_remove(contents, "");
    for (size_t i = 0; i < json_array_size(now); i++)
        if (g_hash_table_contains(contents, throng_text_at(json_array_get(now, i), "content")))
            return true;
    return !g_hash_table_size(contents);
}

static bool adopt_plan(const Batch *batch, const char *folder, bool force, ThrongError *error) {
    g_autoptr(json_t) earlier = throng_batch_store_load(batch->store, THRONG_PLAN_FILE);
    if (earlier && !force && !is_same_site(earlier, batch->plan.outline))
        return throng_fail(error,
                           "%s: holds the batch of %s, which has none of these videos; choose another folder, or "
                           "add --force to replace its summary",
                           folder, throng_text_at(earlier, "list"));
    g_autoptr(json_t) marker = json_pack("{si sO}", "format_version", THRONG_BATCH_VERSION, "list",
                                         json_object_get(batch->plan.outline, "list"));
    return throng_batch_store_save(batch->store, THRONG_BATCH_FILE, marker, error) &&
           throng_batch_store_save(batch->store, THRONG_PLAN_FILE, batch->plan.outline, error);
}

static bool is_finished(const ThrongBatchStore *store, const json_t *unit) {
    g_autoptr(json_t) record = throng_batch_store_record(store, unit);
    return throng_number_at(record, "keep") >= throng_number_at(unit, "keep");
}

/* Pieces whose surveys others start from come first. */
static void find_pending(Batch *batch, bool force) {
    g_autoptr(json_t) others = json_array();
    batch->pending = json_array();
    for (size_t i = 0; i < json_array_size(batch->plan.units); i++) {
        json_t *unit = json_array_get(batch->plan.units, i);
        if (!force && is_finished(batch->store, unit))
            continue;
        if (force)
            throng_batch_store_forget(batch->store, unit);
        throng_batch_store_set_failure(batch->store, unit, NULL);
        json_array_append(json_object_get(unit, "survey_kept") ? batch->pending : others, unit);
    }
    json_array_extend(batch->pending, others);
    g_clear_pointer(&batch->plan.units, json_decref);
}

static bool prepare(Batch *batch, const char *list, const char *folder, ThrongBatchRequest request,
                    const ThrongOptions *options, ThrongProgress progress, ThrongError *error) {
    if (!throng_batch_settings_read(request, &batch->settings, error) || !throng_survey_option_check(options, error))
        return false;
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        return throng_fail(error, "%s: there is no such file or folder; give a CSV list or a folder of videos", list);
    if (!(batch->store = throng_batch_store_open(folder, THRONG_BATCH_STORE_PLAN, error)) ||
        !make_plan(batch, list, options, progress, error) || !adopt_plan(batch, folder, options->force, error))
        return false;
    find_pending(batch, options->force);
    return true;
}

static ThrongBatchResult preview(const Batch *batch) {
    g_autoptr(json_t) overview = throng_batch_overview(batch->plan.outline, &batch->calendar);
    throng_batch_preview(overview, batch->plan.outline, &batch->calendar, batch->pending);
    return throng_batch_result_of(overview);
}

bool throng_batch(const char *list, const char *folder, ThrongBatchRequest request, const ThrongOptions *options,
                  ThrongProgress progress, ThrongBatchResult *result, ThrongError *error) {
    g_auto(Batch) batch = {0};
    if (!prepare(&batch, list, folder, request, options, progress, error))
        return false;
    if (request.planned) {
        ThrongBatchResult plan = preview(&batch);
        request.planned(&plan, progress.user);
        throng_batch_result_clear(&plan);
    }
    int failed = 0;
    return throng_units_work(batch.store, batch.pending, options->threads, progress, &failed, error) &&
           throng_summary_write(batch.store, batch.plan.outline, result, error);
}

bool throng_batch_check(const char *list, ThrongBatchRequest request, const ThrongOptions *options,
                        ThrongProgress progress, ThrongBatchResult *result, ThrongError *error) {
    g_auto(Batch) batch = {0};
    if (!throng_batch_settings_read(request, &batch.settings, error) ||
        !make_plan(&batch, list, options, progress, error))
        return false;
    *result = preview(&batch);
    return true;
}

/* A line each, so that a task parses only its own. */
static bool write_units(const Batch *batch, ThrongError *error) {
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(batch->pending); i++) {
        g_autofree char *line = json_dumps(json_array_get(batch->pending, i), JSON_COMPACT);
        g_string_append_printf(lines, "%s\n", line);
    }
    return throng_batch_store_write(batch->store, THRONG_UNITS_FILE, lines->str, error);
}

bool throng_batch_submit(const char *list, const char *folder, ThrongBatchRequest request, const ThrongOptions *options,
                         ThrongProgress progress, ThrongSlurm slurm, ThrongSlurmJobs *jobs, ThrongBatchResult *result,
                         ThrongError *error) {
    g_auto(Batch) batch = {0};
    if (!prepare(&batch, list, folder, request, options, progress, error) || !write_units(&batch, error))
        return false;
    g_autofree char *work = throng_batch_store_path(batch.store, "work");
    if (!throng_slurm_submit(slurm, "throng-batch", work, (int)json_array_size(batch.pending), jobs, error))
        return false;
    *result = preview(&batch);
    return true;
}

/* What is finished is passed over, for a task that Slurm starts again. */
static json_t *read_units(const ThrongBatchStore *store, ThrongTask task, ThrongError *error) {
    g_autofree char *path = throng_batch_store_path(store, THRONG_UNITS_FILE), *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file) {
        throng_fail(error, "%s: is missing; tasks are for a batch that was submitted with --slurm", path);
        return NULL;
    }
    json_t *units = json_array();
    size_t room = 0;
    for (int i = 0; getline(&line, &room, file) > 0; i++) {
        g_autoptr(json_t) unit = i % task.count == task.index ? json_loads(line, 0, NULL) : NULL;
        if (unit && !is_finished(store, unit))
            json_array_append(units, unit);
    }
    fclose(file);
    return units;
}

bool throng_batch_task(const char *folder, ThrongTask task, const ThrongOptions *options, ThrongProgress progress,
                       ThrongError *error) {
    if (!throng_task_check(task, error))
        return false;
    g_autoptr(ThrongBatchStore) store = throng_batch_store_open(folder, THRONG_BATCH_STORE_TASK, error);
    g_autoptr(json_t) units = store ? read_units(store, task, error) : NULL;
    int failed = 0;
    return units && throng_units_work(store, units, options->threads, progress, &failed, error) &&
           (!failed || throng_fail(error, "%s: %d of this task's %zu runs failed; the summary gives the reasons",
                                   folder, failed, json_array_size(units)));
}

bool throng_batch_summarize(const char *folder, ThrongBatchResult *result, ThrongError *error) {
    g_autoptr(ThrongBatchStore) store = throng_batch_store_open(folder, THRONG_BATCH_STORE_SUMMARY, error);
    if (!store)
        return false;
    g_autoptr(json_t) outline = throng_batch_store_load(store, THRONG_PLAN_FILE);
    return outline ? throng_summary_write(store, outline, result, error)
                   : throng_fail(error, "%s: its plan is damaged; run `throng batch LIST` on it again", folder);
}

void throng_batch_result_clear(ThrongBatchResult *result) {
    g_free(result->answer);
    g_free(result->notes);
    g_free(result->problems);
    g_free(result->json);
    *result = (ThrongBatchResult){0};
}
