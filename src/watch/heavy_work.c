#include "watch/heavy_work.h"

#include <glib.h>
#include <malloc.h>

#include "watch/lock.h"

struct ThrongHeavyWork {
    ThrongLock lock;
    int turns;
};

ThrongHeavyWork *throng_heavy_work_new(int at_once) {
    ThrongHeavyWork *heavy_work = g_new(ThrongHeavyWork, 1);
    throng_lock_init(&heavy_work->lock);
    heavy_work->turns = at_once;
    return heavy_work;
}

void throng_heavy_work_begin(ThrongHeavyWork *heavy_work) {
    THRONG_LOCKED(&heavy_work->lock);
    while (!heavy_work->turns)
        throng_lock_wait(&heavy_work->lock, INFINITY);
    heavy_work->turns--;
}

bool throng_heavy_work_try(ThrongHeavyWork *heavy_work, int spared) {
    THRONG_LOCKED(&heavy_work->lock);
    bool is_free = heavy_work->turns > spared;
    heavy_work->turns -= is_free;
    return is_free;
}

void throng_heavy_work_end(ThrongHeavyWork *heavy_work) {
    /* Each thread's heap would otherwise keep the most that it ever held. */
    malloc_trim(0);
    THRONG_LOCKED(&heavy_work->lock);
    heavy_work->turns++;
    throng_lock_wake(&heavy_work->lock);
}

void throng_heavy_work_free(ThrongHeavyWork *heavy_work) {
    throng_lock_clear(&heavy_work->lock);
    g_free(heavy_work);
}
