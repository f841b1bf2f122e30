#include "server/server.h"

#include <glib-unix.h>

#include "server/port.h"
#include "server/request.h"
#include "server/sockets.h"

enum {
    TICK_MS = 100,
    FAREWELL_US = 1000000
};

/* A page may load only what this server gives it, and nothing may be framed or read by another site. */
static const char *const POLICIES[][2] = {
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' data: blob:; media-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
    {"Connection", "close"},
};

/* One of three kinds: a handler, fixed content, or a socket. */
typedef struct {
    const char *method; /* interned, as libsoup's are */
    char *path;
    ThrongHandler *handler;
    const char *content_type;
    GBytes *content;
    ThrongSocketHandlers socket;
    void *user;
} Route;

struct ThrongServer {
    ThrongServeSettings settings; /* without its strings */
    ThrongAccess access;
    GMainContext *context;
    ThrongPort *port;
    GPtrArray *routes, *sockets;
    GPtrArray *signals; /* of GSource */
    int is_stopping;
};

static bool is_socket(const Route *route) {
    return !route->handler && !route->content;
}

static void free_route(void *user) {
    Route *route = user;
    g_free(route->path);
    g_bytes_unref(route->content);
    g_free(route);
}

static void add_route(ThrongServer *server, const char *method, const char *path, Route route) {
    route.method = g_intern_string(method);
    route.path = g_strdup(path);
    g_ptr_array_add(server->routes, g_memdup2(&route, sizeof route));
}

void throng_server_route(ThrongServer *server, const char *method, const char *path, ThrongHandler *handler,
                         void *user) {
    add_route(server, method, path, (Route){.handler = handler, .user = user});
}

void throng_server_socket(ThrongServer *server, const char *path, ThrongSocketHandlers handlers, void *user) {
    add_route(server, "GET", path, (Route){.socket = handlers, .user = user});
}

static void add_content(ThrongServer *server, const char *path, const char *content_type, GBytes *content) {
    add_route(server, "GET", path, (Route){.content_type = content_type, .content = content});
}

void throng_server_page(ThrongServer *server, const char *path, const char *title, const char *script,
                        const char *styles) {
    const char *stem = g_str_has_suffix(path, "/") ? "page" : "";
    g_autofree char *script_path = g_strconcat(path, stem, ".js", NULL);
    g_autofree char *styles_path = g_strconcat(path, stem, ".css", NULL);
    g_autofree char *valid = g_utf8_make_valid(title, -1);
    char *html = g_markup_printf_escaped(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n<link rel=\"stylesheet\" href=\"%s\">\n"
        "<script defer src=\"%s\"></script>\n</head>\n<body><noscript>This page needs JavaScript.</noscript></body>\n"
        "</html>\n",
        valid, styles_path, script_path);
    add_content(server, path, "text/html; charset=utf-8", g_bytes_new_take(html, strlen(html)));
    add_content(server, script_path, "text/javascript; charset=utf-8", g_bytes_new_static(script, strlen(script)));
    add_content(server, styles_path, "text/css; charset=utf-8", g_bytes_new_static(styles, strlen(styles)));
}

/* What is left of `path` for the route's star, or NULL if they do not match. */
static const char *match(const Route *route, const char *path) {
    size_t length = strlen(route->path);
    if (g_str_has_suffix(route->path, "*"))
        return strncmp(route->path, path, length - 1) ? NULL : path + length - 1;
    return strcmp(route->path, path) ? NULL : "";
}

/* A `method` of NULL stands for any. */
static const Route *find_route(const ThrongServer *server, const char *method, const char *path) {
    for (guint i = 0; i < server->routes->len; i++) {
        const Route *route = server->routes->pdata[i];
        if (match(route, path) && (!method || route->method == (method == SOUP_METHOD_HEAD ? SOUP_METHOD_GET : method)))
            return route;
    }
    return NULL;
}

/* Runs when the headers are in. A request that has a status after it reaches no handler. */
static void screen(SoupServer *soup, SoupServerMessage *message, G_GNUC_UNUSED const char *path, GHashTable *query,
                   void *user) {
    const ThrongServer *server = user;
    for (size_t i = 0; i < G_N_ELEMENTS(POLICIES); i++)
        soup_message_headers_append(soup_server_message_get_response_headers(message), POLICIES[i][0], POLICIES[i][1]);
    if (!throng_access_admit(&server->access, message, query)) {
        soup_message_body_set_accumulate(soup_server_message_get_request_body(message), FALSE);
        return;
    }
    throng_port_trust(soup);
    throng_limit_body(message);
}

/* libsoup shakes hands if the request is left without a status. */
static void offer_socket(const ThrongServer *server, ThrongRequest *request) {
    if (server->sockets->len >= THRONG_MAX_SOCKETS || g_atomic_int_get(&server->is_stopping)) {
        throng_reply_error(request, SOUP_STATUS_SERVICE_UNAVAILABLE, "no more than %d pages can be open at once",
                           THRONG_MAX_SOCKETS);
        return;
    }
    soup_message_headers_remove(soup_server_message_get_response_headers(request->message), "Connection");
}

static void answer(G_GNUC_UNUSED SoupServer *soup, SoupServerMessage *message, const char *path, GHashTable *query,
                   void *user) {
    const ThrongServer *server = user;
    const char *method = soup_server_message_get_method(message);
    const Route *route = find_route(server, method, path);
    ThrongRequest request = {.message = message, .query = query, .rest = route ? match(route, path) : NULL};
    if (!route) {
        throng_reply_error(&request,
                           find_route(server, NULL, path) ? SOUP_STATUS_METHOD_NOT_ALLOWED : SOUP_STATUS_NOT_FOUND,
                           "there is no %s %s", method, path);
    } else if (is_socket(route)) {
        offer_socket(server, &request);
    } else if (route->content) {
        throng_reply_bytes(&request, route->content_type, g_bytes_get_data(route->content, NULL),
                           g_bytes_get_size(route->content));
    } else {
        soup_server_message_set_status(message, SOUP_STATUS_NO_CONTENT, NULL);
        route->handler(&request, route->user);
    }
    json_decref(request.body);
}

static void take_socket(SoupServer *soup, G_GNUC_UNUSED SoupServerMessage *message, const char *path,
                        SoupWebsocketConnection *connection, void *user) {
    const ThrongServer *server = user;
    const Route *route = find_route(server, SOUP_METHOD_GET, path);
    if (route && is_socket(route))
        throng_sockets_add(server->sockets, connection, throng_port_hand_over(soup), route->socket, route->user);
}

static void equip(SoupServer *soup, void *server) {
    /* A compressed message would unfold past the limit. */
    soup_server_remove_websocket_extension(soup, SOUP_TYPE_WEBSOCKET_EXTENSION_DEFLATE);
    soup_server_add_early_handler(soup, NULL, screen, server, NULL);
    soup_server_add_handler(soup, NULL, answer, server, NULL);
    soup_server_add_websocket_handler(soup, NULL, NULL, NULL, take_socket, server, NULL);
}

ThrongServer *throng_server_new(const ThrongServeSettings *settings, ThrongError *error) {
    g_autoptr(ThrongServer) server = g_new0(ThrongServer, 1);
    server->settings = (ThrongServeSettings){.stops_on_signals = settings->stops_on_signals,
                                             .ready = settings->ready,
                                             .should_stop = settings->should_stop,
                                             .user = settings->user};
    server->context = g_main_context_ref_thread_default();
    server->routes = g_ptr_array_new_with_free_func(free_route);
    server->sockets = g_ptr_array_new();
    if (!throng_access_init(&server->access, settings, error))
        return NULL;
    server->port = throng_port_open(&server->access, settings->port, equip, server, error);
    return server->port ? g_steal_pointer(&server) : NULL;
}

void throng_server_stop(ThrongServer *server) {
    g_atomic_int_set(&server->is_stopping, true);
    g_main_context_wakeup(server->context);
}

static gboolean take_signal(void *user) {
    throng_server_stop(user);
    return G_SOURCE_CONTINUE;
}

static gboolean tick(void *user) {
    ThrongServer *server = user;
    throng_port_sweep(server->port);
    if (server->settings.should_stop && server->settings.should_stop(server->settings.user))
        throng_server_stop(server);
    return G_SOURCE_CONTINUE;
}

static void detach(void *source) {
    g_source_destroy(source);
    g_source_unref(source);
}

static void attach(ThrongServer *server, GPtrArray *sources, GSource *source, GSourceFunc action) {
    g_source_set_callback(source, action, server, NULL);
    g_source_attach(source, server->context);
    g_ptr_array_add(sources, source);
}

static void take_leave(ThrongServer *server) {
    throng_sockets_take_leave(server->sockets);
    int64_t until_us = g_get_monotonic_time() + FAREWELL_US;
    while (g_main_context_iteration(server->context, server->sockets->len > 0) || server->sockets->len)
        if (g_get_monotonic_time() > until_us)
            break;
    throng_sockets_drop(server->sockets);
    g_clear_pointer(&server->port, throng_port_close);
}

/* The sources outlast the run, so that a second signal does not cut short what the caller then writes. Under nohup, a
 * closed terminal stops nothing. */
static void hold_signals(ThrongServer *server) {
    server->signals = g_ptr_array_new_with_free_func(detach);
    attach(server, server->signals, g_unix_signal_source_new(SIGINT), take_signal);
    attach(server, server->signals, g_unix_signal_source_new(SIGTERM), take_signal);
    struct sigaction action;
    if (sigaction(SIGHUP, NULL, &action) || action.sa_handler != SIG_IGN)
        attach(server, server->signals, g_unix_signal_source_new(SIGHUP), take_signal);
}

void throng_server_run(ThrongServer *server) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(detach);
    attach(server, sources, g_timeout_source_new(TICK_MS), tick);
    if (server->settings.stops_on_signals)
        hold_signals(server);
    g_autofree char *url = throng_access_url(&server->access, throng_port_number(server->port));
    if (server->settings.ready)
        server->settings.ready(&(ThrongServeAddress){url, server->access.fingerprint}, server->settings.user);
    while (!g_atomic_int_get(&server->is_stopping))
        g_main_context_iteration(server->context, TRUE);
    take_leave(server);
}

void throng_server_free(ThrongServer *server) {
    if (!server)
        return;
    g_clear_pointer(&server->port, throng_port_close);
    g_clear_pointer(&server->signals, g_ptr_array_unref);
    throng_access_clear(&server->access);
    g_ptr_array_unref(server->sockets);
    g_ptr_array_unref(server->routes);
    g_main_context_unref(server->context);
    g_free(server);
}
