#include "watch/run_archive.h"

#include "core/threads.h"
#include "run/summary.h"

/* A run that waits for the disk keeps its data in temporary files. */
enum {
    MOST_WAITING = 24
};

void throng_stint_free(ThrongStint *stint) {
    if (!stint)
        return;
    throng_stream_close(stint->stream);
    throng_lesson_release(stint->lesson);
    throng_run_free(stint->run);
    g_free(stint->name);
    g_free(stint);
}

static void free_stint(void *stint) {
    throng_stint_free(stint);
}

static bool finish(ThrongStint *stint, ThrongError *error) {
    stint->run = throng_stream_finish(stint->stream, error);
    throng_stream_close(g_steal_pointer(&stint->stream));
    if (stint->run && throng_lesson_caveat(stint->lesson))
        throng_run_warn(stint->run, "The camera's model was provisional. %s", throng_lesson_caveat(stint->lesson));
    if (stint->run && stint->dropped)
        throng_run_warn(stint->run,
                        "%" G_GINT64_FORMAT " of %" G_GINT64_FORMAT
                        " frames were dropped, because they could not be analysed in time.",
                        stint->dropped, stint->frames);
    throng_lesson_release(g_steal_pointer(&stint->lesson));
    return stint->run;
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

static ThrongDelivery write_stint(ThrongStint *stint, const ThrongRunArchive *archive, ThrongError *error) {
    if (!stint->run && !finish(stint, error))
        return THRONG_UNDELIVERABLE;
    g_autofree char *path = free_path(archive, stint->name);
    if (!throng_run_save(stint->run, path, false, error))
        return THRONG_TRY_AGAIN;
    ThrongSummary summary = throng_summarize(stint->run);
    throng_journal_tell(archive->journal, "run", archive->camera,
                        json_pack("{so so so}", "folder", throng_json_text(path), "duration_s",
                                  throng_json_number(summary.duration_s, 3), "observed_share",
                                  throng_json_number(summary.observed_share, 3)),
                        "wrote %s", path);
    return THRONG_DELIVERED;
}

static ThrongDelivery deliver(void *stint, void *opaque, ThrongError *error) {
    const ThrongRunArchive *archive = opaque;
    throng_give_way();
    throng_work_alone();
    throng_heavy_work_begin(archive->heavy_work);
    ThrongDelivery delivery = write_stint(stint, archive, error);
    if (delivery == THRONG_DELIVERED)
        throng_run_free(g_steal_pointer(&((ThrongStint *)stint)->run));
    throng_heavy_work_end(archive->heavy_work);
    return delivery;
}

ThrongRunArchive *throng_run_archive_new(const char *folder, const char *camera, ThrongJournal *journal,
                                         ThrongHeavyWork *heavy_work) {
    ThrongRunArchive *archive = g_new(ThrongRunArchive, 1);
    *archive = (ThrongRunArchive){g_build_filename(folder, camera, NULL), camera, journal, heavy_work, NULL};
    archive->outbox =
        throng_outbox_new((ThrongCourier){deliver, free_stint, archive, MOST_WAITING, throng_journal_trouble, journal});
    return archive;
}

void throng_run_archive_free(ThrongRunArchive *archive) {
    throng_outbox_free(archive->outbox);
    g_free(archive->folder);
    g_free(archive);
}
