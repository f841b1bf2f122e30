/* The one HTTP and WebSocket server behind every served page. It applies the access rules and the limits before any
 * handler runs.
 *
 * Handlers run one at a time on the thread that made the server and calls throng_server_run, in that thread's GLib main
 * context; timers may be added to it. Only the calls marked "any thread" may be made from elsewhere. */
#pragma once

#include "core/error.h"
#include "core/json.h"
#include "throng/serve.h"

#define THRONG_MAX_BODY_BYTES (8 << 20)     /* of a request */
#define THRONG_MAX_MESSAGE_BYTES (1 << 20)  /* of a message from a page */
#define THRONG_MAX_BACKLOG_BYTES (16 << 20) /* sent to a page that has stopped reading, before it is cut off */
#define THRONG_MAX_SOCKETS 64

typedef struct ThrongServer ThrongServer;
typedef struct ThrongRequest ThrongRequest;
typedef struct ThrongSocket ThrongSocket;

/* Takes the port at once, so that a busy one fails before any work or output. Nothing is answered until the run. */
ThrongServer *throng_server_new(const ThrongServeSettings *settings, ThrongError *error);
/* Announces the address and serves until it is stopped. Every socket has had its `closed` when this returns. */
void throng_server_run(ThrongServer *server);
/* Any thread. It may come before the run. */
void throng_server_stop(ThrongServer *server);
void throng_server_free(ThrongServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongServer, throng_server_free)

/* Serves at `path` an empty page that loads a bundle of cmake/Pages.cmake. `script` and `styles` are not copied. */
void throng_server_page(ThrongServer *server, const char *path, const char *title, const char *script,
                        const char *styles);

/* Replies once, before it returns. No reply is 204. */
typedef void ThrongHandler(ThrongRequest *request, void *user);
/* `path` is matched whole, or as a prefix if it ends in a star. GET also answers HEAD, and must change nothing. */
void throng_server_route(ThrongServer *server, const char *method, const char *path, ThrongHandler *handler,
                         void *user);

/* These three belong to the request. What the route's star matched: */
const char *throng_request_rest(const ThrongRequest *request);
/* A value of the query, or NULL. */
const char *throng_request_query(const ThrongRequest *request, const char *name);
/* The body. If it is not JSON, this replies 400 and returns NULL. */
json_t *throng_request_json(ThrongRequest *request);

/* Copies the bytes. */
void throng_reply_bytes(ThrongRequest *request, const char *content_type, const void *bytes, size_t size);
/* A self-contained page, such as a run's report, with a content policy of its own. It is given an origin of its own, so
 * that it cannot use the server. */
void throng_reply_document(ThrongRequest *request, const char *html, size_t size);
/* Takes the reference. */
void throng_reply_json(ThrongRequest *request, json_t *value);
/* {"error": "..."}, which web/common/requests.ts throws. */
void throng_reply_error(ThrongRequest *request, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each may be NULL. A socket is valid from `opened` until `closed` returns. `closed` comes exactly once, and never from
 * inside a call of this header other than the run. It comes before the `opened` of any socket that connects after this
 * one has begun to close. */
typedef struct {
    void (*opened)(ThrongSocket *socket, void *user);
    void (*json)(ThrongSocket *socket, json_t *message, void *user); /* a text message, borrowed */
    void (*closed)(ThrongSocket *socket, void *user);
} ThrongSocketHandlers;

void throng_server_socket(ThrongServer *server, const char *path, ThrongSocketHandlers handlers, void *user);

/* False while the page is behind with its reading: leave out whatever the next message will replace. */
bool throng_socket_keeps_up(const ThrongSocket *socket);
/* Takes the reference. Neither send ever blocks. */
void throng_socket_send_json(ThrongSocket *socket, json_t *message);
void throng_socket_send_bytes(ThrongSocket *socket, const void *bytes, size_t size);
/* The page is given `reason`, cut to 120 bytes, and does not reconnect. No further message is handled. */
void throng_socket_close(ThrongSocket *socket, const char *reason);
