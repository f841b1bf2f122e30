#include "watch/wall/wall.h"

#include "report/page.h"
#include "watch/wall/metrics.h"
#include "watch/wall/snapshot.h"

extern const char throng_wall_js[], throng_wall_css[];

enum {
    MOST_REPORTS = 24
};

static void serve_status(ThrongRequest *request, void *wall) {
    throng_reply_json(request, json_incref(((ThrongCameraWall *)wall)->status));
}

static void serve_metrics(ThrongRequest *request, void *wall) {
    g_autofree char *text = throng_metrics_text(((ThrongCameraWall *)wall)->status);
    throng_reply_bytes(request, THRONG_METRICS_TYPE, text, strlen(text));
}

/* The one that the request names, or NULL. */
static const ThrongWatchedCamera *camera_of(const ThrongCameraWall *wall, const ThrongRequest *request) {
    for (const ThrongWatchedCamera *camera = wall->cameras; camera < wall->cameras + wall->count; camera++)
        if (!g_strcmp0(throng_request_query(request, "camera"), camera->source->name))
            return camera;
    return NULL;
}

static void reply_picture(ThrongRequest *request, GBytes *jpeg) {
    if (jpeg)
        throng_reply_bytes(request, "image/jpeg", g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    else
        throng_reply_error(request, 404, "there is no such picture");
    g_bytes_unref(jpeg);
}

static GBytes *latest_picture(const ThrongWatchedCamera *camera) {
    g_autoptr(ThrongLiveFrame) frame = throng_feed_latest(camera->feed);
    ThrongCameraWorkerState state = throng_camera_worker_state(camera->worker);
    g_autoptr(json_t) figures = state.figures;
    return frame ? throng_snapshot(camera->source, &frame->picture, figures ? &state.perspective : NULL) : NULL;
}

static void serve_picture(ThrongRequest *request, void *opaque) {
    const ThrongCameraWall *wall = opaque;
    const char *alert = throng_request_query(request, "alert");
    const ThrongWatchedCamera *camera = camera_of(wall, request);
    reply_picture(request, alert    ? throng_alert_history_picture(wall->history, alert)
                           : camera ? latest_picture(camera)
                                    : NULL);
}

static void serve_alerts(ThrongRequest *request, void *wall) {
    throng_reply_json(request, throng_alert_history_list(((ThrongCameraWall *)wall)->history));
}

static void acknowledge(ThrongRequest *request, void *wall) {
    const json_t *body = throng_request_json(request);
    if (body && !throng_alert_history_acknowledge(((ThrongCameraWall *)wall)->history, throng_text_at(body, "id")))
        throng_reply_error(request, 404, "there is no such alert among the recent ones");
}

static int newest_first(const void *a, const void *b) {
    return strcmp(*(char *const *)b, *(char *const *)a);
}

/* Only names that the folder lists are ever opened. */
static GPtrArray *runs_of(const ThrongCameraWall *wall, const ThrongWatchedCamera *camera) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *folder = g_build_filename(wall->folder, camera->source->name, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_ascii_isdigit(*name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, newest_first);
    return names;
}

static void serve_day(ThrongRequest *request, void *opaque) {
    const ThrongCameraWall *wall = opaque;
    json_t *days = json_object();
    for (int i = 0; i < wall->count; i++) {
        g_autoptr(GPtrArray) names = runs_of(wall, &wall->cameras[i]);
        json_t *day = throng_day_curves_json(wall->curves, i), *runs = json_array();
        for (guint k = 0; k < MIN(names->len, MOST_REPORTS); k++)
            json_array_append_new(runs, throng_json_text(names->pdata[k]));
        json_object_set_new(day, "runs", runs);
        json_object_set_new(days, wall->cameras[i].source->name, day);
    }
    throng_reply_json(request, days);
}

static void serve_report(ThrongRequest *request, void *opaque) {
    const ThrongCameraWall *wall = opaque;
    const ThrongWatchedCamera *camera = camera_of(wall, request);
    const char *run = throng_request_query(request, "run");
    g_autoptr(GPtrArray) names = camera && run ? runs_of(wall, camera) : NULL;
    g_autofree char *path = names && g_ptr_array_find_with_equal_func(names, run, g_str_equal, NULL)
                                ? g_build_filename(wall->folder, camera->source->name, run, THRONG_PAGE_FILE, NULL)
                                : NULL;
    g_autofree char *html = NULL;
    gsize size = 0;
    if (path && g_file_get_contents(path, &html, &size, NULL))
        throng_reply_document(request, html, size);
    else
        throng_reply_error(request, 404, "that run has no report; a run is written when its hour is over");
}

void throng_wall_serve(ThrongCameraWall *wall, ThrongServer *server) {
    throng_server_page(server, "/", "Throng wall", throng_wall_js, throng_wall_css);
    throng_server_route(server, "GET", "/status", serve_status, wall);
    throng_server_route(server, "GET", "/metrics", serve_metrics, wall);
    throng_server_route(server, "GET", "/picture", serve_picture, wall);
    throng_server_route(server, "GET", "/alerts", serve_alerts, wall);
    throng_server_route(server, "POST", "/acknowledge", acknowledge, wall);
    throng_server_route(server, "GET", "/day", serve_day, wall);
    throng_server_route(server, "GET", "/report", serve_report, wall);
}
