/* The open WebSockets of a server. */
#pragma once

#include <libsoup/soup.h>

#include "server/server.h"

/* The socket stays in `open` until it closes. */
void throng_sockets_add(GPtrArray *open, SoupWebsocketConnection *connection, GSocket *wire,
                        ThrongSocketHandlers handlers, void *user);
/* A message as it is sent. Takes the reference; the caller frees the text. */
char *throng_socket_text(json_t *message);
/* Tells every page that the server is going away. */
void throng_sockets_take_leave(const GPtrArray *open);
/* Ends those that have not answered. */
void throng_sockets_drop(GPtrArray *open);
