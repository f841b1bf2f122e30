/* An outbox delivers items in order on a thread of its own, and tries again with back-off when that fails. Whoever
 * posts never waits. */
#pragma once

#include "core/error.h"

typedef enum {
    THRONG_DELIVERED,
    THRONG_TRY_AGAIN,
    THRONG_UNDELIVERABLE,
} ThrongDelivery;

typedef struct {
    /* Fills the error unless it is delivered. */
    ThrongDelivery (*deliver)(void *item, void *user, ThrongError *error);
    GDestroyNotify free_item;
    void *user;
    int capacity; /* beyond it, the oldest item that waits is lost */
    /* Told on the outbox's thread when failures begin, and with NULL when they end. May be NULL. */
    void (*trouble)(const char *message, void *listener);
    void *listener;
} ThrongDestination;

typedef struct {
    int64_t waiting, delivered, lost;
    bool is_failing;
    ThrongError fault; /* the last */
} ThrongOutboxState;

typedef struct ThrongOutbox ThrongOutbox;

ThrongOutbox *throng_outbox_new(ThrongDestination destination);
/* Takes the item. Any thread. */
void throng_outbox_post(ThrongOutbox *outbox, void *item);
ThrongOutboxState throng_outbox_state(ThrongOutbox *outbox);
/* Gives what waits one more try, and waits for that. Items that are posted afterwards are dropped. */
void throng_outbox_close(ThrongOutbox *outbox);
void throng_outbox_free(ThrongOutbox *outbox);
