/* Where and for whom a command serves its page. docs/server.md has the access rules. */
#pragma once

#include "throng/error.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *url;         /* what to open, with the token if there is one */
    const char *fingerprint; /* SHA-256 of a certificate that the server made itself, or NULL */
} ThrongServeAddress;

/* Start from {0}: plain HTTP on a free port of 127.0.0.1. The strings need only last as long as the call. */
typedef struct {
    int port; /* 0 picks a free one */
    /* An address or name of this machine, to be reached from the network. It brings TLS and a token with it. */
    const char *listen;
    const char *certificate, *key; /* PEM files. NULL: with `listen`, a self-signed certificate is made. */
    const char *token_file;        /* holds the token. NULL: with `listen`, one is made. */
    bool stops_on_signals;         /* SIGINT and SIGTERM end the job in good order */
    /* Called once, when the page can be opened. */
    void (*ready)(const ThrongServeAddress *address, void *user);
    /* Asked ten times a second, unless NULL. True ends the job in good order. */
    bool (*should_stop)(void *user);
    void *user;
} ThrongServeSettings;

#ifdef __cplusplus
}
#endif
