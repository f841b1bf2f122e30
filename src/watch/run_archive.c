#include "watch/run_archive.h"

#include "core/threads.h"
#include "run/summary.h"

/* A run that waits for the disk keeps its data in temporary files. */
enum {
    MOST_WAITING = 24
};

void throng_live_run_free(ThrongLiveRun *live_run) {
    if (!live_run)
        return;
    throng_stream_close(live_run->stream);
    throng_lesson_release(live_run->lesson);
    throng_run_free(live_run->run);
    g_free(live_run->name);
    g_free(live_run);
}

static void free_live_run(void *live_run) {
    throng_live_run_free(live_run);
}

static bool finish(ThrongLiveRun *live_run, ThrongError *error) {
    live_run->run = throng_stream_finish(live_run->stream, error);
    throng_stream_close(g_steal_pointer(&live_run->stream));
    if (live_run->run && throng_lesson_caveat(live_run->lesson))
        throng_run_warn(live_run->run, "The camera's model was provisional. %s",
                        throng_lesson_caveat(live_run->lesson));
    if (live_run->run && live_run->dropped)
        throng_run_warn(live_run->run,
                        "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                        " frames were dropped, because they could not be analysed in time.",
                        live_run->dropped, live_run->frames);
    throng_lesson_release(g_steal_pointer(&live_run->lesson));
    return live_run->run;
}

/* Two runs begin in the same second only if the clock was set back, or the watch was restarted at once. */
static char *free_path(const ThrongRunArchive *archive, const char *name) {
    char *path = g_build_filename(archive->folder, name, NULL);
    for (int number = 2; g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_free(path);
        path = g_strdup_printf("%s/%s_%d", archive->folder, name, number);
    }
    return path;
}

static ThrongDelivery write_live_run(ThrongLiveRun *live_run, const ThrongRunArchive *archive, ThrongError *error) {
    if (!live_run->run && !finish(live_run, error))
        return THRONG_UNDELIVERABLE;
    g_autofree char *path = free_path(archive, live_run->name);
    if (!throng_run_save(live_run->run, path, false, error))
        return THRONG_TRY_AGAIN;
    ThrongSummary summary = throng_summarize(live_run->run);
    throng_journal_event(archive->journal, "run", archive->camera,
                         json_pack("{so so so}", "folder", throng_json_text(path), "duration_s",
                                   throng_json_number(summary.duration_s, 3), "observed_share",
                                   throng_json_number(summary.observed_share, 3)),
                         "wrote %s", path);
    return THRONG_DELIVERED;
}

static ThrongDelivery deliver(void *live_run, void *opaque, ThrongError *error) {
    const ThrongRunArchive *archive = opaque;
    throng_give_way();
    throng_work_alone();
    throng_heavy_work_begin(archive->heavy_work);
    ThrongDelivery delivery = write_live_run(live_run, archive, error);
    if (delivery == THRONG_DELIVERED)
        throng_run_free(g_steal_pointer(&((ThrongLiveRun *)live_run)->run));
    throng_heavy_work_end(archive->heavy_work);
    return delivery;
}

ThrongRunArchive *throng_run_archive_new(const char *folder, const char *camera, ThrongJournal *journal,
                                         ThrongHeavyWork *heavy_work) {
    ThrongRunArchive *archive = g_new(ThrongRunArchive, 1);
    *archive = (ThrongRunArchive){g_build_filename(folder, camera, NULL), camera, journal, heavy_work, NULL};
    archive->outbox = throng_outbox_new(
        (ThrongDestination){deliver, free_live_run, archive, MOST_WAITING, throng_journal_trouble, journal});
    return archive;
}

void throng_run_archive_free(ThrongRunArchive *archive) {
    throng_outbox_free(archive->outbox);
    g_free(archive->folder);
    g_free(archive);
}
