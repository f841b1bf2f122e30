/* The whole job: a worker for each camera, the journal, and the wall. */
#include "throng/watch.h"

#include "net/net.h"
#include "pipeline/survey/cache.h"
#include "watch/clock.h"
#include "watch/wall/wall.h"

enum {
    TICK_MS = 250,
    MOST_AT_ONCE = 2, /* of the surveys that are being finished, and of the runs */
};

static const double FIGURES_S = 10;

typedef struct {
    const ThrongWatchJob *job;
    ThrongServer *server;
    ThrongJournal *journal;
    ThrongRunArchive *interrupted; /* the runs that earlier watches left unfinished */
    ThrongCameraWall wall;
    double figures_s; /* when the next row is due */
} Watch;

static void take_status(Watch *watch) {
    ThrongCameraWall *wall = &watch->wall;
    json_decref(wall->status);
    wall->status = throng_status_take(wall->cameras, wall->count, watch->journal, wall->history);
    json_array_append_new(json_object_get(wall->status, "outputs"),
                          throng_outbox_json(watch->interrupted->runs, "interrupted runs"));
}

static gboolean tick(void *opaque) {
    Watch *watch = opaque;
    const ThrongCameraWall *wall = &watch->wall;
    take_status(watch);
    throng_alert_history_save(wall->history);
    throng_day_curves_add(wall->curves, wall->status);
    if (throng_now_s() >= watch->figures_s) {
        throng_journal_figures(watch->journal, wall->status);
        watch->figures_s = throng_next_multiple_s(throng_now_s(), FIGURES_S);
    }
    if (watch->job->status) {
        g_autofree char *text = json_dumps(wall->status, JSON_REAL_PRECISION(15));
        watch->job->status(text, watch->job->user);
    }
    int over = 0;
    for (int i = 0; i < wall->count; i++)
        over += wall->cameras[i].is_over;
    if (over == wall->count)
        throng_server_stop(watch->server);
    return G_SOURCE_CONTINUE;
}

static void serve(Watch *watch) {
    throng_wall_serve(&watch->wall, watch->server);
    g_autoptr(GSource) timer = g_timeout_source_new(TICK_MS);
    g_source_set_callback(timer, tick, watch, NULL);
    g_source_attach(timer, g_main_context_get_thread_default());
    take_status(watch);
    watch->figures_s = throng_next_multiple_s(throng_now_s(), FIGURES_S);
    throng_server_run(watch->server);
    g_source_destroy(timer);
    json_decref(watch->wall.status);
}

/* Runs are written before any feed is waited for, since one may be held up by a name server. */
static bool close_cameras(const ThrongCameraWall *wall, ThrongError *error) {
    ThrongWatchedCamera *end = wall->cameras + wall->count;
    bool is_whole = true;
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        throng_camera_worker_stop(camera->worker);
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        is_whole &= throng_camera_worker_finish(camera->worker, error);
    throng_alert_history_close(wall->history);
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        is_whole &= throng_run_archive_close(camera->archive, error);
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        throng_feed_free(camera->feed);
    return is_whole;
}

static bool suits_watch(const ThrongOptions *options, ThrongError *error) {
    bool is_for_one_file = options->counts || options->detections || options->start_time || options->frames ||
                           options->start_s > 0 || isfinite(options->end_s) || !options->stages[THRONG_STAGE_MEASURES];
    if (is_for_one_file)
        return throng_misuse(error, "a watch takes none of the options counts, detections, start, end, frames and "
                                    "start-time, and needs the stage measures");
    return throng_survey_option_check(options, error);
}

bool throng_watch(const ThrongWatchJob *job, const ThrongOptions *options, ThrongError *error) {
    if (!job->folder || !*job->folder)
        return throng_misuse(error, "a watch needs a folder to write to");
    g_autoptr(GPtrArray) sources = suits_watch(options, error) ? throng_sources_gather(job, options, error) : NULL;
    g_autoptr(ThrongServer) server = sources ? throng_server_new(&job->serve, error) : NULL;
    ThrongJournal *journal = server ? throng_journal_open(job, error) : NULL;
    if (!journal)
        return false;
    throng_net_allow_copies(false);
    g_autofree ThrongWatchedCamera *cameras = g_new0(ThrongWatchedCamera, sources->len);
    ThrongSurveyTurns surveys = {throng_heavy_work_new(THRONG_SAMPLING_TURNS),
                                 throng_heavy_work_new(MIN(options->threads, MOST_AT_ONCE))};
    ThrongHeavyWork *runs = throng_heavy_work_new(MIN(options->threads, MOST_AT_ONCE));
    ThrongRunArchive archive = {.folder = job->folder, .options = options, .journal = journal, .heavy_work = runs};
    ThrongAlertHistory *history = throng_alert_history_open(job->folder, journal);
    ThrongDayCurves *curves = throng_day_curves_open(job->folder, sources);
    Watch watch = {job, server, journal, throng_run_archive_new(archive),
                   .wall = {job->folder, cameras, (int)sources->len, NULL, history, curves}};
    for (int i = 0; i < watch.wall.count; i++) {
        ThrongWatchedCamera *camera = &cameras[i];
        camera->source = sources->pdata[i];
        camera->feed = throng_feed_new(camera->source, job->loops);
        archive.camera = camera->source->name;
        archive.options = &camera->source->options;
        camera->archive = throng_run_archive_new(archive);
        camera->worker = throng_camera_worker_start(
            (ThrongCameraWorkerSetup){camera->source, i, camera->feed, camera->archive, surveys, history});
    }
    serve(&watch);
    throng_journal_event(journal, "stopped", NULL, NULL, "the watch has stopped, and writes its last runs");
    bool is_whole = close_cameras(&watch.wall, error);
    is_whole &= throng_run_archive_close(watch.interrupted, error);
    throng_net_allow_copies(true);
    throng_day_curves_free(curves);
    throng_heavy_work_free(surveys.sampling);
    throng_heavy_work_free(surveys.finishing);
    throng_heavy_work_free(runs);
    return throng_journal_close(journal, error) && is_whole;
}
