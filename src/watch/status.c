#include "watch/status.h"

#include "watch/clock.h"

/* A camera is overloaded until it has dropped no frame for this long. */
static const double CALM_S = 10;
/* Figures may lag their frame by this much more than a gap. */
static const double LAG_S = 1.5;

const char *throng_camera_state_name(ThrongCameraState state) {
    static const char *const names[THRONG_CAMERA_STATES] = {"live", "connecting", "learning", "blind",
                                                            "down", "failed",     "ended"};
    return names[state];
}

typedef struct {
    ThrongCameraState state;
    const char *reason;
} Condition;

static Condition judge(const ThrongWatchedCamera *camera, const ThrongCameraWorkerState *worker,
                       const ThrongFeedState *feed, double now_s) {
    if (worker->fault.status)
        return (Condition){THRONG_CAMERA_FAILED, worker->fault.message};
    if (feed->fault.status)
        return (Condition){camera->source->is_file ? THRONG_CAMERA_FAILED : THRONG_CAMERA_DOWN, feed->fault.message};
    if (worker->is_over)
        return (Condition){THRONG_CAMERA_ENDED, "The file has ended."};
    if (!feed->frames && !camera->source->is_file)
        return (Condition){THRONG_CAMERA_CONNECTING, "Waiting for the first picture."};
    if (feed->frames && throng_is_gap(now_s - MAX(feed->arrived_s, feed->dropped_s), feed->fps))
        return (Condition){THRONG_CAMERA_DOWN, "No picture is coming; check the camera and the network."};
    if (!worker->figures)
        return (Condition){THRONG_CAMERA_LEARNING, "Learning what the place and its people look like."};
    if (worker->obstacle)
        return (Condition){THRONG_CAMERA_BLIND, worker->obstacle};
    if (throng_is_gap(now_s - MAX(worker->time_s, feed->resumed_s) - LAG_S, feed->fps))
        return (Condition){THRONG_CAMERA_BLIND, "Its frames are not being analysed in time."};
    /* After a gap it stays as it was until the first figures. */
    if (json_is_null(json_object_get(worker->figures, "count")))
        return (Condition){camera->state, camera->reason};
    return (Condition){THRONG_CAMERA_LIVE, ""};
}

static void note_condition(ThrongWatchedCamera *camera, Condition condition, double now_s, ThrongJournal *journal) {
    if (condition.state == camera->state && g_str_equal(condition.reason, camera->reason))
        return;
    camera->since_s = condition.state == camera->state && camera->since_s > 0 ? camera->since_s : now_s;
    camera->state = condition.state;
    g_strlcpy(camera->reason, condition.reason, sizeof camera->reason);
    const char *name = throng_camera_state_name(condition.state);
    throng_journal_event(journal, "camera", camera->source->name, json_pack("{ss}", "state", name), "%s%s%s", name,
                         *condition.reason ? ". " : "", condition.reason);
}

static void note_load(ThrongWatchedCamera *camera, const ThrongFeedState *feed, double now_s, ThrongJournal *journal) {
    bool is_overloaded = now_s < feed->dropped_s + CALM_S;
    if (is_overloaded == camera->is_overloaded)
        return;
    camera->is_overloaded = is_overloaded;
    throng_journal_event(journal, is_overloaded ? "overload_began" : "overload_ended", camera->source->name,
                         json_pack("{sI}", "frames_dropped", (json_int_t)feed->dropped), "%s",
                         is_overloaded ? "frames are being dropped, as they cannot be analysed in time; watch fewer "
                                         "cameras, or their smaller streams"
                                       : "frames are no longer dropped");
}

typedef struct {
    json_t *json;
    double urgency;
    int place;
} Entry;

/* Alerts come first, then cameras that show nothing, and then the densest. */
static double urgency_of(const ThrongWatchedCamera *camera, const ThrongCameraWorkerState *worker) {
    static const double of_state[THRONG_CAMERA_STATES] = {
        [THRONG_CAMERA_FAILED] = 3e3,     [THRONG_CAMERA_DOWN] = 3e3,     [THRONG_CAMERA_BLIND] = 2e3,
        [THRONG_CAMERA_CONNECTING] = 1e3, [THRONG_CAMERA_LEARNING] = 1e3, [THRONG_CAMERA_ENDED] = -1};
    double of_alerts = 1e4 * (double)json_array_size(json_object_get(worker->figures, "alerts"));
    if (camera->state != THRONG_CAMERA_LIVE)
        return of_alerts + of_state[camera->state];
    /* In steps, so that cameras which are much alike do not keep changing places. */
    return of_alerts + round(4 * log2(1 + 2 * worker->usual_density));
}

/* Open alerts stay open while nothing is measured. */
static json_t *unknown_figures(json_t *alerts) {
    return json_pack("{sn sn sn sn sn sn sn sn s[] s[] s[] s[] so sn sn}", "count", "low", "high", "density_per_m2",
                     "level_of_service", "level_meaning", "speed_m_s", "sees_motion", "blocked_alerts", "flows",
                     "zones", "lines", "alerts", alerts ? json_incref(alerts) : json_array(), "scale", "caveat");
}

static void note_alerts(ThrongWatchedCamera *camera, json_t *alerts, ThrongJournal *journal,
                        ThrongAlertHistory *history) {
    bool is_lost = json_array_size(alerts) && camera->state != THRONG_CAMERA_LIVE;
    json_t *alert = NULL, *ids = json_array();
    size_t index = 0;
    json_array_foreach(alerts, index, alert) {
        if (is_lost)
            json_object_set_new(alert, "signal_lost", json_string(throng_wall_text(camera->since_s).text));
        throng_alert_history_update(history, alert);
        json_array_append(ids, json_object_get(alert, "id"));
    }
    if (is_lost && !camera->is_lost_in_alert)
        throng_journal_event(journal, "signal_lost", camera->source->name, json_pack("{sO}", "ids", ids),
                             "signal lost during an alert, which stays open until the place is seen to be safe");
    camera->is_lost_in_alert = is_lost;
    json_decref(ids);
}

static Entry look_at(ThrongWatchedCamera *camera, int place, ThrongJournal *journal, ThrongAlertHistory *history) {
    ThrongCameraWorkerState worker = throng_camera_worker_state(camera->worker);
    g_autoptr(json_t) figures = worker.figures;
    ThrongFeedState feed = throng_feed_state(camera->feed);
    g_autoptr(ThrongLiveFrame) frame = throng_feed_latest(camera->feed);
    double now_s = throng_now_s();
    note_condition(camera, judge(camera, &worker, &feed, now_s), now_s, journal);
    note_load(camera, &feed, now_s, journal);
    json_t *alerts = json_object_get(figures, "alerts");
    note_alerts(camera, alerts, journal, history);
    camera->is_over = worker.is_over;
    json_t *raised = json_object();
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        json_object_set_new(raised, throng_alert_words(kind)->name, json_integer(worker.alerts[kind]));
    bool is_live = camera->state == THRONG_CAMERA_LIVE;
    json_t *json = json_pack(
        "{ss so ss so ss so so so sb sI sI sI so so so}", "name", camera->source->name, "source",
        throng_json_text(camera->source->label), "state", throng_camera_state_name(camera->state), "reason",
        throng_json_text(is_live ? NULL : camera->reason), "since", throng_wall_text(camera->since_s).text,
        "image_size", frame ? json_pack("[ii]", frame->picture.y.width, frame->picture.y.height) : json_null(),
        "picture_age_s", throng_json_number(now_s - feed.arrived_s, 2), "lag_s",
        throng_json_number(is_live ? now_s - worker.time_s : NAN, 2), "overloaded", camera->is_overloaded, "frames",
        (json_int_t)feed.frames, "frames_dropped", (json_int_t)feed.dropped, "connection_failures",
        (json_int_t)feed.failures, "alerts_raised", raised, "runs", throng_outbox_json(camera->archive->runs, "runs"),
        "run_log", throng_outbox_json(camera->archive->logs, "run_log"));
    json_object_update_new(json, is_live ? json_incref(figures) : unknown_figures(alerts));
    return (Entry){json, urgency_of(camera, &worker), place};
}

static int worst_first(const void *a, const void *b) {
    const Entry *one = a, *other = b;
    return one->urgency != other->urgency ? (one->urgency < other->urgency ? 1 : -1) : one->place - other->place;
}

json_t *throng_status_take(ThrongWatchedCamera *cameras, int count, ThrongJournal *journal,
                           ThrongAlertHistory *history) {
    g_autofree Entry *entries = g_new(Entry, count);
    for (int i = 0; i < count; i++)
        entries[i] = look_at(&cameras[i], i, journal, history);
    qsort(entries, count, sizeof *entries, worst_first);
    json_t *list = json_array(), *outputs = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, entries[i].json);
    throng_journal_describe(journal, outputs);
    return json_pack("{ss so so}", "time", throng_wall_text(throng_now_s()).text, "cameras", list, "outputs", outputs);
}
