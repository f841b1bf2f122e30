#include "server/sockets.h"

enum {
    MAX_REASON_BYTES = 120,
    KEEPALIVE_S = 10,
    CLOSED_FOR_GOOD = 4000 /* web/common/socket.ts does not reconnect after it */
};

struct ThrongSocket {
    SoupWebsocketConnection *connection;
    GSocket *wire;
    GPtrArray *open;
    ThrongSocketHandlers handlers;
    void *user;
    size_t backlog_bytes; /* sent since the page last kept up */
    bool has_left;        /* its `closed` handler has been called */
    GSource *ending;      /* from the moment that the connection is closed */
};

static bool is_open(const ThrongSocket *socket) {
    return soup_websocket_connection_get_state(socket->connection) == SOUP_WEBSOCKET_STATE_OPEN;
}

static void close_with(ThrongSocket *socket, gushort code, const char *reason) {
    if (!is_open(socket))
        return;
    const char *end = NULL;
    g_utf8_validate(reason, (gssize)MIN(strlen(reason), MAX_REASON_BYTES), &end);
    g_autofree char *cut = g_strndup(reason, (gsize)(end - reason));
    soup_websocket_connection_close(socket->connection, code, cut);
}

void throng_socket_close(ThrongSocket *socket, const char *reason) {
    close_with(socket, CLOSED_FOR_GOOD, reason ? reason : "");
}

bool throng_socket_keeps_up(const ThrongSocket *socket) {
    return is_open(socket) && g_socket_condition_check(socket->wire, G_IO_OUT) == G_IO_OUT;
}

/* libsoup queues without bound what the system will not take yet. */
static bool may_send(ThrongSocket *socket, size_t size) {
    socket->backlog_bytes = throng_socket_keeps_up(socket) ? 0 : socket->backlog_bytes + size;
    if (socket->backlog_bytes <= THRONG_MAX_BACKLOG_BYTES)
        return is_open(socket);
    g_socket_shutdown(socket->wire, TRUE, TRUE, NULL);
    return false;
}

static void send_text(ThrongSocket *socket, const char *text) {
    if (text && may_send(socket, strlen(text)))
        soup_websocket_connection_send_text(socket->connection, text);
}

void throng_socket_send_json(ThrongSocket *socket, json_t *message) {
    g_autofree char *text = throng_socket_text(message);
    send_text(socket, text);
}

void throng_socket_send_bytes(ThrongSocket *socket, const void *bytes, size_t size) {
    if (may_send(socket, size))
        soup_websocket_connection_send_binary(socket->connection, bytes, size);
}

char *throng_socket_text(json_t *message) {
    char *text = json_dumps(message, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(message);
    return text;
}

static void take_json(ThrongSocket *socket, const char *text, size_t size) {
    g_autoptr(json_t) message = json_loadb(text, size, 0, NULL);
    if (!message)
        close_with(socket, SOUP_WEBSOCKET_CLOSE_BAD_DATA, "a text message must be JSON");
    else if (socket->handlers.json)
        socket->handlers.json(socket, message, socket->user);
}

static void take_message(G_GNUC_UNUSED SoupWebsocketConnection *connection, int type, GBytes *message, void *user) {
    ThrongSocket *socket = user;
    gsize size = 0;
    const void *bytes = g_bytes_get_data(message, &size);
    if (!is_open(socket))
        return;
    if (size > THRONG_MAX_MESSAGE_BYTES)
        close_with(socket, SOUP_WEBSOCKET_CLOSE_TOO_BIG, "the message is too long");
    else if (type == SOUP_WEBSOCKET_DATA_TEXT)
        take_json(socket, bytes, size);
}

static void announce_leaving(ThrongSocket *socket) {
    bool had_left = socket->has_left;
    socket->has_left = true;
    if (!had_left && socket->handlers.closed)
        socket->handlers.closed(socket, socket->user);
}

static gboolean end(void *user) {
    ThrongSocket *socket = user;
    g_signal_handlers_disconnect_by_data(socket->connection, socket);
    g_ptr_array_remove(socket->open, socket);
    announce_leaving(socket);
    if (socket->ending) {
        g_source_destroy(socket->ending);
        g_source_unref(socket->ending);
    }
    g_object_unref(socket->connection);
    g_object_unref(socket->wire);
    g_free(socket);
    return G_SOURCE_REMOVE;
}

/* A send can find the connection closed, and its caller must not lose the socket under its hands. */
static void end_soon(G_GNUC_UNUSED SoupWebsocketConnection *connection, void *user) {
    ThrongSocket *socket = user;
    socket->ending = g_timeout_source_new(0);
    g_source_set_callback(socket->ending, end, socket, NULL);
    g_source_attach(socket->ending, g_main_context_get_thread_default());
}

void throng_sockets_add(GPtrArray *open, SoupWebsocketConnection *connection, GSocket *wire,
                        ThrongSocketHandlers handlers, void *user) {
    /* libsoup finishes closing a connection on another thread, and a reloaded page can be back before that. */
    for (guint i = 0; i < open->len; i++)
        if (!is_open(open->pdata[i]))
            announce_leaving(open->pdata[i]);
    ThrongSocket *socket = g_new(ThrongSocket, 1);
    *socket = (ThrongSocket){.connection = g_object_ref(connection),
                             .wire = g_object_ref(wire),
                             .open = open,
                             .handlers = handlers,
                             .user = user};
    g_ptr_array_add(open, socket);
    soup_websocket_connection_set_max_incoming_payload_size(connection, THRONG_MAX_MESSAGE_BYTES + 1);
    soup_websocket_connection_set_keepalive_interval(connection, KEEPALIVE_S);
    g_signal_connect(connection, "message", G_CALLBACK(take_message), socket);
    g_signal_connect(connection, "closed", G_CALLBACK(end_soon), socket);
    if (handlers.opened)
        handlers.opened(socket, user);
}

void throng_sockets_take_leave(const GPtrArray *open) {
    for (guint i = 0; i < open->len; i++)
        close_with(open->pdata[i], SOUP_WEBSOCKET_CLOSE_GOING_AWAY, "the server has stopped");
}

void throng_sockets_drop(GPtrArray *open) {
    while (open->len)
        end(open->pdata[0]);
}
