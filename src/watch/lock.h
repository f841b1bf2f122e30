/* A mutex with a condition. They are POSIX's, since ThreadSanitizer cannot see GLib's. */
#pragma once

#include <glib.h>
#include <math.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
} ThrongLock;

void throng_lock_init(ThrongLock *lock);
void throng_lock_clear(ThrongLock *lock);
/* Returns the lock. */
ThrongLock *throng_lock_take(ThrongLock *lock);
void throng_lock_give(ThrongLock *lock);
/* With the lock held, lets it go until it is woken, or for that long at most. */
void throng_lock_wait(ThrongLock *lock, double seconds);
void throng_lock_wake(ThrongLock *lock);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongLock, throng_lock_give)

/* Holds the lock to the end of the block. */
#define THRONG_LOCKED(lock) G_GNUC_UNUSED g_autoptr(ThrongLock) locked = throng_lock_take(lock)
