#include "watch/lock.h"

static const double LONGEST_WAIT_S = 3600;

void throng_lock_init(ThrongLock *lock) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&lock->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&lock->mutex, NULL);
}

void throng_lock_clear(ThrongLock *lock) {
    pthread_mutex_destroy(&lock->mutex);
    pthread_cond_destroy(&lock->changed);
}

ThrongLock *throng_lock_take(ThrongLock *lock) {
    pthread_mutex_lock(&lock->mutex);
    return lock;
}

void throng_lock_give(ThrongLock *lock) {
    pthread_mutex_unlock(&lock->mutex);
}

void throng_lock_wait(ThrongLock *lock, double seconds) {
    int64_t until_us = g_get_monotonic_time() + (int64_t)ceil(CLAMP(seconds, 0, LONGEST_WAIT_S) * G_USEC_PER_SEC);
    struct timespec until = {until_us / G_USEC_PER_SEC, until_us % G_USEC_PER_SEC * 1000};
    pthread_cond_timedwait(&lock->changed, &lock->mutex, &until);
}

void throng_lock_wake(ThrongLock *lock) {
    pthread_cond_broadcast(&lock->changed);
}
