/* The whole job: a worker for each camera, the journal, and the wall. */
#include "throng/watch.h"

#include <glib-unix.h>

#include "report/blur.h"
#include "server/server.h"
#include "video/writer.h"
#include "watch/clock.h"
#include "watch/metrics.h"
#include "watch/status.h"

extern const char throng_wall_js[], throng_wall_css[];

enum {
    TICK_MS = 250,
    WIDEST_PICTURE_PX = 768,
};

static const double FIGURES_S = 10;

typedef struct {
    const ThrongWatchJob *job;
    ThrongServer *server;
    ThrongJournal *journal;
    ThrongWatchedCamera *cameras;
    int count;
    json_t *status;
    double figures_s; /* when the next row is due */
} Wall;

static void take_status(Wall *wall) {
    json_decref(wall->status);
    wall->status = throng_status_take(wall->cameras, wall->count, wall->journal);
}

static gboolean tick(void *opaque) {
    Wall *wall = opaque;
    take_status(wall);
    if (throng_now_s() >= wall->figures_s) {
        throng_journal_figures(wall->journal, wall->status);
        wall->figures_s = throng_next_multiple_s(throng_now_s(), FIGURES_S);
    }
    if (wall->job->status) {
        g_autofree char *text = json_dumps(wall->status, JSON_REAL_PRECISION(15));
        wall->job->status(text, wall->job->user);
    }
    int over = 0;
    for (int i = 0; i < wall->count; i++)
        over += wall->cameras[i].is_over;
    if (over == wall->count)
        throng_server_stop(wall->server);
    return G_SOURCE_CONTINUE;
}

static void serve_status(ThrongRequest *request, void *wall) {
    throng_reply_json(request, json_incref(((Wall *)wall)->status));
}

static void serve_metrics(ThrongRequest *request, void *wall) {
    g_autofree char *text = throng_metrics_text(((Wall *)wall)->status);
    throng_reply_bytes(request, THRONG_METRICS_TYPE, text, strlen(text));
}

/* NULL if there is none yet, or if faces are to be hidden and it is not known how large they are. */
static cairo_surface_t *picture_of(const ThrongWatchedCamera *camera) {
    g_autoptr(ThrongLiveFrame) frame = throng_feed_latest(camera->feed);
    ThrongCameraWorkerState worker = throng_camera_worker_state(camera->worker);
    g_autoptr(json_t) figures = worker.figures;
    bool blurs = camera->source->options.settings.overlay.blur;
    if (!frame || (blurs && !figures))
        return NULL;
    int width = frame->picture.y.width, height = frame->picture.y.height, shown = MIN(width, WIDEST_PICTURE_PX);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, shown, MAX(height * shown / width, 2));
    if (blurs)
        throng_blur_whole(surface, &frame->picture,
                          &(ThrongRun){.input = {.width = width, .height = height}, .perspective = worker.perspective});
    else
        throng_surface_fill(surface, &frame->picture);
    return surface;
}

static void serve_picture(ThrongRequest *request, void *opaque) {
    const Wall *wall = opaque;
    g_autoptr(cairo_surface_t) surface = NULL;
    for (const ThrongWatchedCamera *camera = wall->cameras; camera < wall->cameras + wall->count; camera++)
        if (!g_strcmp0(throng_request_query(request, "camera"), camera->source->name))
            surface = picture_of(camera);
    ThrongError error = {.message = "there is no picture of that camera"};
    g_autoptr(GBytes) jpeg = surface ? throng_jpeg_encode(throng_surface_raster(surface), &error) : NULL;
    if (jpeg)
        throng_reply_bytes(request, "image/jpeg", g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    else
        throng_reply_error(request, 404, "%s", error.message);
}

static void serve(Wall *wall) {
    throng_server_page(wall->server, "/", "Throng wall", throng_wall_js, throng_wall_css);
    throng_server_route(wall->server, "GET", "/status", serve_status, wall);
    throng_server_route(wall->server, "GET", "/metrics", serve_metrics, wall);
    throng_server_route(wall->server, "GET", "/picture", serve_picture, wall);
    g_autoptr(GSource) timer = g_timeout_source_new(TICK_MS);
    g_source_set_callback(timer, tick, wall, NULL);
    g_source_attach(timer, g_main_context_get_thread_default());
    take_status(wall);
    wall->figures_s = throng_next_multiple_s(throng_now_s(), FIGURES_S);
    throng_server_run(wall->server);
    g_source_destroy(timer);
    json_decref(wall->status);
}

/* Runs are written before any feed is waited for, since one may be held up by a name server. */
static bool close_cameras(Wall *wall, ThrongError *error) {
    ThrongWatchedCamera *end = wall->cameras + wall->count;
    bool is_whole = true;
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        throng_camera_worker_stop(camera->worker);
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        is_whole &= throng_camera_worker_finish(camera->worker, error);
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++) {
        throng_outbox_close(camera->archive->outbox);
        ThrongOutboxState runs = throng_outbox_state(camera->archive->outbox);
        if (runs.lost)
            is_whole =
                throng_fail(error, "%s; %" G_GINT64_FORMAT " of the runs of %s are lost",
                            runs.fault.status ? runs.fault.message : "runs were made faster than they were written",
                            runs.lost, camera->source->name);
        throng_run_archive_free(camera->archive);
    }
    for (ThrongWatchedCamera *camera = wall->cameras; camera < end; camera++)
        throng_feed_free(camera->feed);
    return is_whole;
}

static gboolean take_signal(void *server) {
    throng_server_stop(server);
    return G_SOURCE_CONTINUE;
}

static void let_go(void *source) {
    g_source_destroy(source);
    g_source_unref(source);
}

/* A second Ctrl-C, or a terminal that is closed, must not cost every camera its last hour. */
static GPtrArray *hold_signals(const ThrongServeSettings *settings, ThrongServer *server) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    GPtrArray *sources = g_ptr_array_new_with_free_func(let_go);
    for (size_t i = 0; settings->stops_on_signals && i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        if (signals[i] == SIGHUP && !sigaction(SIGHUP, NULL, &action) && action.sa_handler == SIG_IGN)
            continue;
        GSource *source = g_unix_signal_source_new(signals[i]);
        g_source_set_callback(source, take_signal, server, NULL);
        g_source_attach(source, g_main_context_get_thread_default());
        g_ptr_array_add(sources, source);
    }
    return sources;
}

static bool suits_watch(const ThrongOptions *options, ThrongError *error) {
    bool is_for_one_file = options->counts || options->detections || options->start_time || options->frames ||
                           options->start_s > 0 || isfinite(options->end_s) || !options->stages[THRONG_STAGE_MEASURES];
    return !is_for_one_file ||
           throng_misuse(error, "a watch takes none of the options counts, detections, start, end, frames and "
                                "start-time, and needs the stage measures");
}

bool throng_watch(const ThrongWatchJob *job, const ThrongOptions *options, ThrongError *error) {
    if (!job->folder || !*job->folder)
        return throng_misuse(error, "a watch needs a folder to write to");
    g_autoptr(GPtrArray) sources = suits_watch(options, error) ? throng_sources_gather(job, options, error) : NULL;
    g_autoptr(ThrongServer) server = sources ? throng_server_new(&job->serve, error) : NULL;
    ThrongJournal *journal = server ? throng_journal_open(job, error) : NULL;
    if (!journal)
        return false;
    G_GNUC_UNUSED g_autoptr(GPtrArray) signals = hold_signals(&job->serve, server);
    g_autofree ThrongWatchedCamera *cameras = g_new0(ThrongWatchedCamera, sources->len);
    Wall wall = {job, server, journal, cameras, (int)sources->len, NULL, 0};
    ThrongHeavyWork *surveys = throng_heavy_work_new(options->threads), *runs = throng_heavy_work_new(options->threads);
    for (int i = 0; i < wall.count; i++) {
        ThrongWatchedCamera *camera = &cameras[i];
        camera->source = sources->pdata[i];
        camera->feed = throng_feed_new(camera->source, job->loops);
        camera->archive = throng_run_archive_new(job->folder, camera->source->name, journal, runs);
        camera->worker = throng_camera_worker_start(
            (ThrongCameraWorkerSetup){camera->source, i, camera->feed, camera->archive, surveys});
    }
    serve(&wall);
    throng_journal_event(journal, "stopped", NULL, NULL, "the watch has stopped, and writes its last runs");
    bool is_whole = close_cameras(&wall, error);
    throng_heavy_work_free(surveys);
    throng_heavy_work_free(runs);
    return throng_journal_close(journal, error) && is_whole;
}
