#include "watch/archive/run_archive.h"

#include <unistd.h>

#include "core/threads.h"
#include "pipeline/save.h"
#include "pipeline/survey/stored.h"
#include "run/summary.h"
#include "watch/archive/recovery.h"

/* A run that waits for the disk keeps its data in temporary files. Of one that is pushed out, the log stays. */
enum {
    MOST_WAITING = 24
};

void throng_live_run_free(ThrongLiveRun *live_run) {
    if (!live_run)
        return;
    throng_stream_close(live_run->stream);
    throng_live_model_release(live_run->live_model);
    throng_run_free(live_run->run);
    throng_run_log_release(live_run->log);
    g_free(live_run->name);
    g_free(live_run->left_log);
    g_free(live_run);
}

static void free_live_run(void *live_run) {
    throng_live_run_free(live_run);
}

/* A failure leaves the run to be made from its log. */
static void finish(ThrongLiveRun *live_run) {
    if (live_run->stream_origin_s == live_run->origin_s)
        live_run->run = throng_stream_finish(live_run->stream, &(ThrongError){0});
    throng_stream_close(g_steal_pointer(&live_run->stream));
    if (live_run->run && throng_live_model_caveat(live_run->live_model))
        throng_run_warn(live_run->run, "The camera's model was provisional. %s",
                        throng_live_model_caveat(live_run->live_model));
    if (live_run->run && live_run->dropped)
        throng_run_warn(live_run->run,
                        "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                        " frames were dropped, because they could not be analysed in time.",
                        live_run->dropped, live_run->frames);
}

static bool holds_run(const char *folder, const ThrongRun *run) {
    g_autofree char *path = g_build_filename(folder, THRONG_RUN_FILE, NULL);
    g_autoptr(json_t) stored = json_load_file(path, 0, NULL);
    return g_str_equal(throng_text_at(json_object_get(stored, "input"), "start_time"), run->input.start_time);
}

/* Two runs begin in the same second only if the clock was set back, or the watch was restarted at once. NULL if this
 * very run is there already, because the watch was killed before it could remove the log. */
static char *free_path(const ThrongRunArchive *archive, const char *camera, const char *name, const ThrongRun *run) {
    g_autofree char *path = g_build_filename(archive->folder, camera, name, NULL);
    for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        if (holds_run(path, run))
            return NULL;
        g_free(path);
        path = g_strdup_printf("%s/%s/%s_%d", archive->folder, camera, name, number);
    }
    return g_steal_pointer(&path);
}

/* `model` is NULL for a run that was made from its log. */
static bool save(const ThrongRunArchive *archive, const char *camera, const char *name, ThrongRun *run,
                 const ThrongModel *model, ThrongError *error) {
    g_autofree char *path = free_path(archive, camera, name, run);
    if (!path)
        return true;
    g_autoptr(ThrongOutput) output = throng_output_folder(path, THRONG_RUN_FILE, false, error);
    if (output)
        throng_output_make_durable(output);
    if (!output || (model && !run->blur_people && !throng_stored_survey_write(model, output, error)) ||
        !throng_save(run, output, error))
        return false;
    ThrongSummary summary = throng_summarize(run);
    throng_journal_event(archive->journal, "run", camera,
                         json_pack("{so so so sb}", "folder", throng_json_text(path), "duration_s",
                                   throng_json_number(summary.duration_s, 3), "observed_share",
                                   throng_json_number(summary.observed_share, 3), "recovered", !model),
                         "%s %s", model ? "wrote" : "recovered", path);
    return true;
}

static bool recover(const ThrongRunArchive *archive, const char *log_path, ThrongError *error) {
    g_auto(ThrongRecovered) recovered = {0};
    return throng_run_recover(log_path, archive->options, &recovered, error) &&
           (!recovered.run || save(archive, recovered.camera, recovered.name, recovered.run, NULL, error));
}

static ThrongDelivery write_run(const ThrongRunArchive *archive, ThrongLiveRun *live_run, ThrongError *error) {
    if (live_run->left_log) {
        if (!recover(archive, live_run->left_log, error))
            return THRONG_TRY_AGAIN;
        unlink(live_run->left_log);
        return THRONG_DELIVERED;
    }
    if (live_run->stream)
        finish(live_run);
    if (live_run->run
            ? !save(archive, archive->camera, live_run->name, live_run->run, live_run->live_model->model, error)
            : !throng_run_log_flush(live_run->log, error) ||
                  !recover(archive, throng_run_log_path(live_run->log), error))
        return THRONG_TRY_AGAIN;
    throng_run_log_discard(live_run->log);
    g_clear_pointer(&live_run->run, throng_run_free);
    return THRONG_DELIVERED;
}

static ThrongDelivery deliver_run(void *live_run, void *opaque, ThrongError *error) {
    const ThrongRunArchive *archive = opaque;
    throng_give_way();
    throng_work_alone();
    throng_heavy_work_begin(archive->heavy_work);
    ThrongDelivery delivery = write_run(archive, live_run, error);
    throng_heavy_work_end(archive->heavy_work);
    return delivery;
}

static ThrongDelivery deliver_log(void *log, G_GNUC_UNUSED void *archive, ThrongError *error) {
    return throng_run_log_flush(log, error) ? THRONG_DELIVERED : THRONG_TRY_AGAIN;
}

static void release_log(void *log) {
    throng_run_log_release(log);
}

static void add_left_logs(ThrongRunArchive *archive) {
    g_autofree char *folder = g_build_filename(archive->folder, THRONG_WATCH_STATE, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        ThrongLiveRun left = {0};
        if (!g_str_has_suffix(name, THRONG_RUN_LOG_SUFFIX))
            continue;
        left.left_log = g_build_filename(folder, name, NULL);
        throng_outbox_post(archive->runs, g_memdup2(&left, sizeof left));
    }
}

ThrongRunArchive *throng_run_archive_new(ThrongRunArchive setup) {
    ThrongRunArchive *archive = g_memdup2(&setup, sizeof setup);
    archive->runs = throng_outbox_new((ThrongDestination){deliver_run, free_live_run, archive,
                                                          setup.camera ? MOST_WAITING : G_MAXINT,
                                                          throng_journal_trouble, setup.journal});
    if (setup.camera)
        archive->logs = throng_outbox_new((ThrongDestination){deliver_log, release_log, archive, MOST_WAITING,
                                                              throng_journal_trouble, setup.journal});
    else
        add_left_logs(archive);
    return archive;
}

void throng_run_archive_flush(ThrongRunArchive *archive, ThrongRunLog *log) {
    if (!throng_outbox_state(archive->logs).waiting)
        throng_outbox_post(archive->logs, throng_run_log_hold(log));
}

void throng_run_archive_add(ThrongRunArchive *archive, ThrongLiveRun *live_run) {
    throng_outbox_post(archive->logs, throng_run_log_hold(live_run->log));
    throng_outbox_post(archive->runs, live_run);
}

bool throng_run_archive_close(ThrongRunArchive *archive, ThrongError *error) {
    throng_outbox_close(archive->logs);
    throng_outbox_close(archive->runs);
    ThrongOutboxState runs = throng_outbox_state(archive->runs);
    if (runs.lost)
        throng_fail(error,
                    "%s; %" G_GINT64_FORMAT " of the runs of %s are not written, and the next watch in this folder "
                    "finishes what was logged of them",
                    runs.fault.status ? runs.fault.message : "runs were made faster than they were written", runs.lost,
                    archive->camera ? archive->camera : "earlier watches");
    throng_outbox_free(archive->logs);
    throng_outbox_free(archive->runs);
    g_free(archive);
    return !runs.lost;
}
