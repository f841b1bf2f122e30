/* A study in session: one page at a time is led through a participant's trials. web/vr/protocol.ts has the messages. */
#include "throng/vr.h"

#include "core/limits.h"
#include "formats/scenario/scenario_values.h"
#include "server/server.h"
#include "vr/messages.h"
#include "vr/programme.h"

extern const char throng_vr_js[], throng_vr_css[];

enum {
    TICK_MS = 20,
};

/* A trial starts this long after it is asked to, so that the first frames are there. */
static const double COUNTDOWN_S = 0.3;
/* A page that is silent for the first gives way to another. A trial without a pose for the second is interrupted. */
static const double SILENCE_S = 10, ABSENCE_S = 30;
/* A pose from further in the future comes from a broken clock. */
static const double CLOCK_SLACK_S = 5;

typedef struct {
    ThrongProgramme programme;
    ThrongVrRequest request;
    ThrongServer *server;
    ThrongSocket *page; /* or NULL */
    double heard_s;     /* from the page, on the server's clock, as is the origin */
    int participant;
    ThrongLiveTrial *trial; /* waiting, running, or ended and taking notes; NULL when there is none */
    bool recording;
    double origin_s;
    ThrongError failure; /* its status is 0 while all is well */
} Session;

static double now_s(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static bool is_running(const Session *session) {
    return session->trial && session->recording;
}

static double trial_time_s(const Session *session) {
    return now_s() - session->origin_s;
}

static void send_json(json_t *message, void *user) {
    const Session *session = user;
    if (session->page)
        throng_socket_send_json(session->page, message);
    else
        json_decref(message);
}

static void send_frame(const GByteArray *frame, void *user) {
    const Session *session = user;
    if (session->page && (!is_running(session) || throng_socket_keeps_up(session->page)))
        throng_socket_send_bytes(session->page, frame->data, frame->len);
}

static void report(const Session *session, ThrongVrPhase phase) {
    const ThrongLiveTrial *trial = session->trial;
    ThrongVrNews news = {phase, throng_study_plan_participant(session->programme.plan, session->participant)->id,
                         .trial = NULL};
    if (trial) {
        news.trial = trial->setup.heading.name;
        news.number = trial->setup.heading.number;
        news.count = trial->setup.count;
        news.folder = trial->log ? throng_trial_log_folder(trial->log) : NULL;
        news.reason = trial->reason;
        news.exit = trial->exit;
        news.time_s = trial->end_s;
        news.origin_unix_s = trial->setup.heading.origin_unix_s;
    }
    if (session->request.news)
        session->request.news(&news, session->request.user);
}

static void turn_away(ThrongSocket *socket, const char *type, const char *words) {
    throng_socket_send_json(socket, json_pack("{ss so}", "type", type, "message", throng_json_text(words)));
    throng_socket_close(socket, words);
}

/* Puts the last of a trial on the disc. A failure shows at the next flush too. */
static void store(Session *session) {
    session->recording = false;
    ThrongError error;
    if (throng_trial_log_flush(session->trial->log, true, &error))
        report(session, THRONG_VR_ENDED);
    else if (!session->failure.status)
        session->failure = error;
}

/* Lets go of the page, and of its trial. `words` tell it why, unless it has gone. */
static void dismiss(Session *session, const char *type, const char *words) {
    if (is_running(session)) {
        throng_trial_end(session->trial, trial_time_s(session), "interrupted");
        store(session);
    }
    if (session->page && words)
        turn_away(session->page, type, words);
    session->page = NULL;
    g_clear_pointer(&session->trial, throng_trial_close);
}

static void tell_end(Session *session) {
    const ThrongLiveTrial *trial = session->trial;
    send_json(json_pack("{ss so ss ss? sb}", "type", "end", "time_s", throng_json_number(trial->end_s, 4), "reason",
                        trial->reason, "exit", trial->exit, "may_repeat", throng_trial_may_repeat(trial)),
              session);
}

/* Follows whatever may have ended the trial, or failed. */
static void take_stock(Session *session) {
    const ThrongLiveTrial *trial = session->trial;
    if (is_running(session) && trial->reason) {
        store(session);
        if (!session->failure.status)
            tell_end(session);
    }
    if (session->failure.status) {
        dismiss(session, "fault", session->failure.message);
        throng_server_stop(session->server);
    }
}

static void offer_next(Session *session) {
    const ThrongProgramme *programme = &session->programme;
    g_clear_pointer(&session->trial, throng_trial_close);
    int next = session->participant == THRONG_NONE
                   ? THRONG_NONE
                   : throng_study_progress_next_trial(programme->progress, programme->plan, session->participant);
    if (next == THRONG_NONE) {
        send_json(json_pack("{ss sb}", "type", "done", "has_next", throng_programme_has_next(programme)), session);
        if (session->participant != THRONG_NONE)
            report(session, THRONG_VR_DONE);
        return;
    }
    session->trial = throng_programme_trial(programme, session->participant, next, &session->failure);
    if (!session->trial)
        return;
    throng_trial_show(session->trial, (ThrongPageLink){send_json, send_frame, session});
    report(session, THRONG_VR_WAITING);
}

static void call_participant(Session *session) {
    if (!session->failure.status &&
        throng_programme_call(&session->programme, &session->participant, &session->failure))
        offer_next(session);
}

/* Each of these returns false if the message is malformed, and ignores one that comes at the wrong time: it may have
 * crossed ours. */
typedef bool Hear(Session *session, ThrongNode message);

static bool hear_ping(Session *session, ThrongNode message) {
    ThrongNode sent = throng_node_key(message, "page_ms");
    if (!json_is_number(sent.value))
        return throng_node_expect(sent, "a number");
    send_json(json_pack("{ss sO sf}", "type", "pong", "page_ms", sent.value, "server_s", now_s()), session);
    return true;
}

static bool hear_begin(Session *session, ThrongNode message) {
    static const char *const devices[] = {"headset", "desktop", NULL};
    const char *device = NULL;
    ThrongProgramme *programme = &session->programme;
    if (!throng_value_required(message, "device", "headset or desktop") ||
        !throng_value_word(message, "device", devices, &device))
        return false;
    if (!session->trial || session->trial->log ||
        !throng_study_progress_save(programme->progress, programme->plan,
                                    MAX(programme->enrolled, session->participant + 1), &session->failure))
        return true;
    session->origin_s = now_s() + COUNTDOWN_S;
    double origin_unix_s = (double)g_get_real_time() / G_USEC_PER_SEC + COUNTDOWN_S;
    session->recording =
        throng_trial_begin(session->trial, programme->folder, device, origin_unix_s, &session->failure);
    if (session->recording) {
        send_json(json_pack("{ss sf}", "type", "start", "origin_s", session->origin_s), session);
        report(session, THRONG_VR_STARTED);
    }
    return true;
}

static bool hear_poses(Session *session, ThrongNode message) {
    ThrongNode list = throng_node_key(message, "poses");
    int count = 0, correction = 0;
    if (!throng_value_whole(message, "correction", 0, INT_MAX, &correction) ||
        !throng_node_list(list, THRONG_MOST_POSES, &count))
        return false;
    for (int i = 0; i < count; i++) {
        ThrongNode node = throng_node_item(list, i);
        ThrongPoseSample pose;
        if (!throng_message_read_pose(node, &pose))
            return false;
        if (!is_running(session))
            continue;
        if (pose.time_s > trial_time_s(session) + CLOCK_SLACK_S)
            return throng_node_fail(node, "is of %.1f s, which is yet to come; reload the page", pose.time_s);
        throng_trial_pose(session->trial, &pose, correction);
    }
    return true;
}

static bool hear_note(Session *session, ThrongNode message) {
    static const char *const names[] = {"motion sickness", "note", "marker", "hidden", "visible", "draft", NULL};
    const char *name = NULL;
    g_autofree char *text = NULL;
    if (!throng_value_required(message, "name", "the kind of note") ||
        !throng_value_word(message, "name", names, &name) || !throng_value_text(message, "text", &text))
        return false;
    if (text && g_utf8_strlen(text, -1) > THRONG_LONGEST_NOTE)
        return throng_node_fail(message, "has a note of over %d characters, which is the limit", THRONG_LONGEST_NOTE);
    ThrongTrialLog *log = session->trial ? session->trial->log : NULL;
    if (log && g_str_equal(name, "draft")) {
        throng_trial_log_draft(log, text, &session->failure);
    } else if (log) {
        throng_trial_log_event(log, fmax(trial_time_s(session), 0), "note", name, text);
        if (throng_trial_log_flush(log, false, &session->failure) && g_str_equal(name, "note"))
            throng_trial_log_draft(log, NULL, &session->failure);
    }
    return true;
}

static bool hear_stop(Session *session, G_GNUC_UNUSED ThrongNode message) {
    if (is_running(session))
        throng_trial_end(session->trial, trial_time_s(session), "stopped");
    return true;
}

static bool hear_next(Session *session, G_GNUC_UNUSED ThrongNode message) {
    if (session->trial && session->trial->reason)
        offer_next(session);
    return true;
}

static bool hear_repeat(Session *session, G_GNUC_UNUSED ThrongNode message) {
    if (!session->trial || !throng_trial_may_repeat(session->trial))
        return true;
    throng_trial_log_event(session->trial->log, fmax(trial_time_s(session), 0), "repeat", NULL, NULL);
    if (throng_trial_log_flush(session->trial->log, true, &session->failure))
        offer_next(session);
    return true;
}

static bool hear_newcomer(Session *session, G_GNUC_UNUSED ThrongNode message) {
    if (!session->trial)
        call_participant(session);
    return true;
}

static bool hear(Session *session, ThrongNode message) {
    static const struct {
        const char *type;
        Hear *hear;
    } kinds[] = {{"poses", hear_poses}, {"ping", hear_ping}, {"begin", hear_begin},   {"note", hear_note},
                 {"stop", hear_stop},   {"next", hear_next}, {"repeat", hear_repeat}, {"newcomer", hear_newcomer}};
    ThrongNode type = throng_node_key(message, "type");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (!g_strcmp0(kinds[i].type, json_string_value(type.value)))
            return kinds[i].hear(session, message);
    return throng_node_expect(type, "poses, ping, begin, note, stop, next, repeat or newcomer");
}

static void on_json(ThrongSocket *socket, json_t *message, void *user) {
    Session *session = user;
    ThrongError error;
    if (socket != session->page)
        return;
    session->heard_s = now_s();
    if (!hear(session, throng_node_root(message, "The page's message", &error)))
        dismiss(session, "fault", error.message);
    take_stock(session);
}

static void on_opened(ThrongSocket *socket, void *user) {
    Session *session = user;
    if (session->page && now_s() - session->heard_s < SILENCE_S) {
        turn_away(socket, "busy", "The study is open in another tab or headset. Close it there, and reload this page.");
        return;
    }
    if (session->page)
        dismiss(session, "busy", "The study has been opened in another tab or headset.");
    session->page = socket;
    session->heard_s = now_s();
    if (session->trial) {
        throng_trial_show(session->trial, (ThrongPageLink){send_json, send_frame, session});
        tell_end(session);
    } else {
        call_participant(session);
    }
    take_stock(session);
}

/* A trial that has ended is kept, so that a reload shows its last card again. */
static void on_closed(ThrongSocket *socket, void *user) {
    Session *session = user;
    if (socket == session->page && session->trial && session->trial->reason)
        session->page = NULL;
    else if (socket == session->page)
        dismiss(session, NULL, NULL);
    take_stock(session);
}

static gboolean tick(void *user) {
    Session *session = user;
    if (!is_running(session))
        return G_SOURCE_CONTINUE;
    double time_s = trial_time_s(session);
    if (time_s - session->trial->visitor.time_s > ABSENCE_S)
        dismiss(session, "fault", "The page stopped drawing, so the trial was interrupted. Reload it to try again.");
    else
        throng_trial_advance(session->trial, time_s, &session->failure);
    take_stock(session);
    return G_SOURCE_CONTINUE;
}

static void serve_talk(ThrongRequest *request, void *talk) {
    throng_reply_bytes(request, "application/octet-stream", g_bytes_get_data(talk, NULL), g_bytes_get_size(talk));
}

static void serve_picture(ThrongRequest *request, void *picture) {
    throng_reply_bytes(request, "image/jpeg", g_bytes_get_data(picture, NULL), g_bytes_get_size(picture));
}

bool throng_vr(const char *scenario, const char *folder, ThrongVrRequest request, const ThrongServeSettings *serve,
               const ThrongOptions *options, ThrongError *error) {
    g_autoptr(ThrongServer) server = throng_server_new(serve, error);
    if (!server)
        return false;
    Session session = {.request = request, .server = server};
    ThrongProgramme *programme = &session.programme;
    if (throng_programme_open(programme, scenario, folder, request, options, &session.failure) &&
        throng_study_progress_save(programme->progress, programme->plan, programme->enrolled, &session.failure)) {
        throng_server_page(server, "/", "Throng VR", throng_vr_js, throng_vr_css);
        if (programme->talk)
            throng_server_route(server, "GET", "/" THRONG_TALK_PATH, serve_talk, programme->talk);
        if (programme->floor_picture)
            throng_server_route(server, "GET", "/" THRONG_FLOOR_PATH, serve_picture, programme->floor_picture);
        throng_server_socket(server, "/socket",
                             (ThrongSocketHandlers){.opened = on_opened, .json = on_json, .closed = on_closed},
                             &session);
        g_autoptr(GSource) timer = g_timeout_source_new(TICK_MS);
        g_source_set_callback(timer, tick, &session, NULL);
        g_source_attach(timer, g_main_context_get_thread_default());
        throng_server_run(server);
        g_source_destroy(timer);
    }
    throng_trial_close(session.trial);
    throng_programme_clear(programme);
    if (session.failure.status)
        *error = session.failure;
    return !session.failure.status;
}
