#include "watch/outbox.h"

#include <math.h>

#include "watch/clock.h"
#include "watch/lock.h"

static const double FIRST_RETRY_S = 0.5, LONGEST_RETRY_S = 15;
/* After a failure this long into the closing, nothing more is tried. */
static const double CLOSING_S = 3;

struct ThrongOutbox {
    ThrongDestination destination;
    GThread *thread;
    ThrongLock lock;
    GQueue items;
    ThrongOutboxState state;
    double closed_s; /* infinite until then */
    bool is_done;
};

static void lose(ThrongOutbox *outbox, void *item) {
    outbox->destination.free_item(item);
    outbox->state.waiting--;
    outbox->state.lost++;
}

/* With the lock held, which it lets go meanwhile. */
static ThrongDelivery attempt(ThrongOutbox *outbox, void *item) {
    const ThrongDestination *destination = &outbox->destination;
    bool was_failing = outbox->state.is_failing;
    ThrongError error = {0};
    throng_lock_give(&outbox->lock);
    ThrongDelivery delivery = destination->deliver(item, destination->user, &error);
    bool is_failing = delivery != THRONG_DELIVERED;
    if (!is_failing)
        destination->free_item(item);
    if (destination->trouble && is_failing != was_failing)
        destination->trouble(is_failing ? error.message : NULL, destination->listener);
    throng_lock_take(&outbox->lock);
    outbox->state.is_failing = is_failing;
    outbox->state.fault = is_failing ? error : outbox->state.fault;
    outbox->state.waiting -= !is_failing;
    outbox->state.delivered += !is_failing;
    return delivery;
}

static bool deliver(ThrongOutbox *outbox, void *item) {
    for (double retry_s = FIRST_RETRY_S;; retry_s = MIN(2 * retry_s, LONGEST_RETRY_S)) {
        bool is_last_try = isfinite(outbox->closed_s);
        ThrongDelivery delivery = attempt(outbox, item);
        if (delivery != THRONG_TRY_AGAIN || is_last_try)
            return delivery == THRONG_DELIVERED;
        for (double until_s = throng_now_s() + retry_s; isinf(outbox->closed_s) && throng_now_s() < until_s;)
            throng_lock_wait(&outbox->lock, until_s - throng_now_s());
    }
}

static void *run_outbox(void *opaque) {
    ThrongOutbox *outbox = opaque;
    THRONG_LOCKED(&outbox->lock);
    for (bool has_given_up = false; outbox->items.length || isinf(outbox->closed_s);) {
        void *item = g_queue_pop_head(&outbox->items);
        if (!item) {
            throng_lock_wait(&outbox->lock, INFINITY);
        } else if (has_given_up || !deliver(outbox, item)) {
            lose(outbox, item);
            has_given_up = throng_now_s() > outbox->closed_s + CLOSING_S;
        }
    }
    outbox->is_done = true;
    return NULL;
}

ThrongOutbox *throng_outbox_new(ThrongDestination destination) {
    ThrongOutbox *outbox = g_new(ThrongOutbox, 1);
    *outbox = (ThrongOutbox){.destination = destination, .closed_s = INFINITY};
    throng_lock_init(&outbox->lock);
    outbox->thread = g_thread_new("outbox", run_outbox, outbox);
    return outbox;
}

void throng_outbox_post(ThrongOutbox *outbox, void *item) {
    THRONG_LOCKED(&outbox->lock);
    if (outbox->is_done) {
        outbox->destination.free_item(item);
        return;
    }
    g_queue_push_tail(&outbox->items, item);
    outbox->state.waiting++;
    if ((int)outbox->items.length > outbox->destination.capacity)
        lose(outbox, g_queue_pop_head(&outbox->items));
    throng_lock_wake(&outbox->lock);
}

ThrongOutboxState throng_outbox_state(ThrongOutbox *outbox) {
    THRONG_LOCKED(&outbox->lock);
    return outbox->state;
}

void throng_outbox_close(ThrongOutbox *outbox) {
    if (!outbox || !outbox->thread)
        return;
    throng_lock_take(&outbox->lock);
    outbox->closed_s = throng_now_s();
    throng_lock_wake(&outbox->lock);
    throng_lock_give(&outbox->lock);
    g_thread_join(g_steal_pointer(&outbox->thread));
}

void throng_outbox_free(ThrongOutbox *outbox) {
    if (!outbox)
        return;
    throng_outbox_close(outbox);
    throng_lock_clear(&outbox->lock);
    g_free(outbox);
}
