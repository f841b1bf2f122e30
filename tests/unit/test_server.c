/* The server, through libsoup's client on loopback. tests/e2e/test_server.py has the options and the browser. */
#include <libsoup/soup.h>

#include "server/server.h"
#include "support/check.h"

#define UNTIL(condition)                                                                                               \
    for (int64_t until_us = g_get_monotonic_time() + 120 * G_TIME_SPAN_SECOND; !(condition); g_usleep(200)) {          \
        assert_true(g_get_monotonic_time() < until_us);                                                                \
        g_main_context_iteration(NULL, FALSE);                                                                         \
    }

typedef struct {
    ThrongServeSettings settings;
    ThrongServer *server;
    GThread *thread;
    GUri *url;
    SoupSession *session;
    int is_ready, opened, closed;
} Bench;

typedef struct {
    SoupWebsocketConnection *connection;
    bool is_answered, is_closed;
    char *heard;
} Visitor;

static void echo(ThrongRequest *request, G_GNUC_UNUSED void *user) {
    json_t *body = throng_request_json(request);
    if (body)
        throng_reply_json(request, json_incref(body));
}

static void tell_rest(ThrongRequest *request, G_GNUC_UNUSED void *user) {
    throng_reply_json(request, json_pack("[ss?]", throng_request_rest(request), throng_request_query(request, "q")));
}

static void count_opened(G_GNUC_UNUSED ThrongSocket *socket, void *user) {
    g_atomic_int_inc(&((Bench *)user)->opened);
}

static void count_closed(G_GNUC_UNUSED ThrongSocket *socket, void *user) {
    g_atomic_int_inc(&((Bench *)user)->closed);
}

static void obey(ThrongSocket *socket, json_t *message, G_GNUC_UNUSED void *user) {
    static char load[1 << 16];
    for (int i = 0; json_object_get(message, "flood") && i < 1000; i++)
        throng_socket_send_bytes(socket, load, sizeof load);
    if (json_object_get(message, "close"))
        throng_socket_close(socket, "as you wish");
    throng_socket_send_json(socket, json_pack("[O]", message));
}

static void note_address(const ThrongServeAddress *address, void *user) {
    Bench *bench = user;
    bench->url = g_uri_parse(address->url, SOUP_HTTP_URI_FLAGS, NULL);
    g_atomic_int_set(&bench->is_ready, true);
}

static void *serve(void *user) {
    Bench *bench = user;
    g_autoptr(GMainContext) context = g_main_context_new();
    g_main_context_push_thread_default(context);
    ThrongError error;
    bench->server = throng_server_new(&bench->settings, &error);
    throng_server_page(bench->server, "/", "<b>", "script", "styles");
    throng_server_route(bench->server, "POST", "/echo", echo, NULL);
    throng_server_route(bench->server, "GET", "/rest/*", tell_rest, NULL);
    throng_server_socket(bench->server, "/socket",
                         (ThrongSocketHandlers){.opened = count_opened, .json = obey, .closed = count_closed}, bench);
    throng_server_run(bench->server);
    g_main_context_pop_thread_default(context);
    return NULL;
}

static void start(Bench *bench, const char *listen) {
    *bench = (Bench){.settings = {.listen = listen, .ready = note_address, .user = bench}};
    bench->session = soup_session_new_with_options("proxy-resolver", NULL, NULL);
    bench->thread = g_thread_new("server", serve, bench);
    UNTIL(g_atomic_int_get(&bench->is_ready));
}

static void stop(Bench *bench) {
    throng_server_stop(bench->server);
    g_thread_join(bench->thread);
    assert_int_equal(bench->opened, bench->closed);
    throng_server_free(bench->server);
    g_object_unref(bench->session);
    g_uri_unref(bench->url);
}

static gboolean trust(void) {
    return TRUE;
}

static SoupMessage *compose(const Bench *bench, const char *method, const char *path, const char *header,
                            const char *value) {
    g_autoptr(GUri) url = g_uri_parse_relative(bench->url, path, SOUP_HTTP_URI_FLAGS, NULL);
    SoupMessage *message = soup_message_new_from_uri(method, url);
    g_signal_connect(message, "accept-certificate", G_CALLBACK(trust), NULL);
    if (header)
        soup_message_headers_replace(soup_message_get_request_headers(message), header, value);
    return message;
}

static void expect_reply(const Bench *bench, const char *method, const char *path, const char *body, guint status,
                         const char *part) {
    g_autoptr(SoupMessage) message = compose(bench, method, path, NULL, NULL);
    g_autoptr(GBytes) sent = g_bytes_new_static(body, strlen(body));
    soup_message_set_request_body_from_bytes(message, "application/json", sent);
    g_autoptr(GBytes) reply = soup_session_send_and_read(bench->session, message, NULL, NULL);
    assert_int_equal(soup_message_get_status(message), status);
    assert_non_null(g_strstr_len(g_bytes_get_data(reply, NULL), (gssize)g_bytes_get_size(reply), part));
}

static void hear(G_GNUC_UNUSED void *connection, int type, GBytes *message, Visitor *visitor) {
    if (type == SOUP_WEBSOCKET_DATA_TEXT) {
        g_free(visitor->heard);
        visitor->heard = g_strndup(g_bytes_get_data(message, NULL), g_bytes_get_size(message));
    }
}

static void note_closed(G_GNUC_UNUSED void *connection, Visitor *visitor) {
    visitor->is_closed = true;
}

static void note_answer(GObject *session, GAsyncResult *result, void *user) {
    Visitor *visitor = user;
    visitor->connection = soup_session_websocket_connect_finish(SOUP_SESSION(session), result, NULL);
    visitor->is_answered = true;
    if (visitor->connection) {
        g_signal_connect(visitor->connection, "message", G_CALLBACK(hear), visitor);
        g_signal_connect(visitor->connection, "closed", G_CALLBACK(note_closed), visitor);
    }
}

/* Returns the status of the handshake. */
static guint arrive(const Bench *bench, Visitor *visitor, const char *path, const char *header, const char *value) {
    *visitor = (Visitor){0};
    g_autoptr(SoupMessage) message = compose(bench, "GET", path, header, value);
    soup_session_websocket_connect_async(bench->session, message, NULL, NULL, 0, NULL, note_answer, visitor);
    UNTIL(visitor->is_answered);
    return soup_message_get_status(message);
}

static void see_off(Visitor *visitor, int code) {
    UNTIL(visitor->is_closed);
    assert_int_equal(soup_websocket_connection_get_close_code(visitor->connection), code);
    g_object_unref(visitor->connection);
    g_free(visitor->heard);
}

static void routes_answer_and_everything_else_is_refused(G_GNUC_UNUSED void **state) {
    Bench bench;
    start(&bench, NULL);
    expect_reply(&bench, "GET", "/", "", 200, "<title>&lt;b&gt;</title>");
    expect_reply(&bench, "GET", "/page.js", "", 200, "script");
    expect_reply(&bench, "GET", "/rest/a%20b?q=1%262", "", 200, "[\"a b\",\"1&2\"]");
    expect_reply(&bench, "POST", "/echo", "{\"a\": [1]}", 200, "{\"a\":[1]}");
    expect_reply(&bench, "POST", "/echo", "{\"a\": ", 400, "not JSON");
    expect_reply(&bench, "GET", "/echo", "", 405, "error");
    expect_reply(&bench, "GET", "/other", "", 404, "error");
    g_autofree char *huge = g_strnfill(THRONG_MAX_BODY_BYTES + 1, ' ');
    expect_reply(&bench, "POST", "/echo", huge, 413, "8 MB");
    stop(&bench);
}

static void a_socket_carries_replies_until_the_server_stops(G_GNUC_UNUSED void **state) {
    Bench bench;
    Visitor visitor;
    start(&bench, NULL);
    assert_int_equal(arrive(&bench, &visitor, "/socket", NULL, NULL), 101);
    soup_websocket_connection_send_text(visitor.connection, "[1]");
    UNTIL(!g_strcmp0(visitor.heard, "[[1]]"));
    throng_server_stop(bench.server);
    see_off(&visitor, SOUP_WEBSOCKET_CLOSE_GOING_AWAY);
    stop(&bench);
}

static void a_socket_is_closed_with_the_reason(G_GNUC_UNUSED void **state) {
    g_autofree char *huge = g_strnfill(THRONG_MAX_MESSAGE_BYTES + 1, ' ');
    const struct {
        const char *text;
        int code;
    } cases[] = {{"{\"close\": 1}", 4000}, {"{", SOUP_WEBSOCKET_CLOSE_BAD_DATA}, {huge, SOUP_WEBSOCKET_CLOSE_TOO_BIG}};
    Bench bench;
    start(&bench, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Visitor visitor;
        arrive(&bench, &visitor, "/socket", NULL, NULL);
        soup_websocket_connection_send_text(visitor.connection, cases[i].text);
        see_off(&visitor, cases[i].code);
    }
    stop(&bench);
}

static void a_page_that_stops_reading_is_cut_off(G_GNUC_UNUSED void **state) {
    Bench bench;
    Visitor visitor;
    start(&bench, NULL);
    arrive(&bench, &visitor, "/socket", NULL, NULL);
    soup_websocket_connection_send_text(visitor.connection, "{\"flood\": 1}");
    for (int waits = 0; !g_atomic_int_get(&bench.closed); g_usleep(1000))
        assert_true(waits++ < 120000);
    UNTIL(visitor.is_closed);
    assert_null(visitor.heard);
    g_object_unref(visitor.connection);
    stop(&bench);
}

static void a_socket_passes_the_same_rules_as_a_request(G_GNUC_UNUSED void **state) {
    Bench bench;
    Visitor visitor;
    start(&bench, "127.0.0.1");
    g_autofree char *path = g_strconcat("/socket?", g_uri_get_query(bench.url), NULL);
    assert_int_equal(arrive(&bench, &visitor, "/socket", NULL, NULL), 401);
    assert_int_equal(arrive(&bench, &visitor, path, "Origin", "https://elsewhere.invalid"), 403);
    assert_int_equal(arrive(&bench, &visitor, path, "Host", "elsewhere.invalid"), 403);
    assert_int_equal(g_atomic_int_get(&bench.opened), 0);
    assert_int_equal(arrive(&bench, &visitor, path, NULL, NULL), 101);
    soup_websocket_connection_send_text(visitor.connection, "{\"close\": 1}");
    see_off(&visitor, 4000);
    stop(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(routes_answer_and_everything_else_is_refused),
        cmocka_unit_test(a_socket_carries_replies_until_the_server_stops),
        cmocka_unit_test(a_socket_is_closed_with_the_reason),
        cmocka_unit_test(a_page_that_stops_reading_is_cut_off),
        cmocka_unit_test(a_socket_passes_the_same_rules_as_a_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
