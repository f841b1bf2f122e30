#include "core/threads.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static _Thread_local double helped_s;

double throng_thread_cpu_s(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID) + helped_s;
}

static _Thread_local bool works_alone;

void throng_work_alone(void) {
    works_alone = true;
}

double throng_process_cpu_s(void) {
    return works_alone ? throng_thread_cpu_s() : seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

void throng_give_way(void) {
    enum {
        NICENESS = 5
    };
    static _Thread_local bool has_given_way;
    /* On Linux this is the thread's own. */
    if (!has_given_way)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    has_given_way = true;
}

typedef struct {
    pthread_t *threads;
    int count;
} Crew;

/* If the system refuses a thread, the work just takes longer. */
static Crew crew_start(int wanted, void *(*main)(void *), void *argument) {
    Crew crew = {.threads = g_new(pthread_t, MAX(wanted, 1))};
    while (crew.count < wanted && !pthread_create(&crew.threads[crew.count], NULL, main, argument))
        crew.count++;
    return crew;
}

static void crew_join(Crew crew) {
    for (int i = 0; i < crew.count; i++)
        pthread_join(crew.threads[i], NULL);
    g_free(crew.threads);
}

typedef struct {
    atomic_int next;
    int count;
    void (*work)(void *shared, int index);
    void *shared;
    atomic_llong helped_us;
} Batch;

static void work_through(Batch *batch) {
    for (int index; (index = atomic_fetch_add(&batch->next, 1)) < batch->count;)
        batch->work(batch->shared, index);
}

static void *help_through(void *argument) {
    Batch *batch = argument;
    work_through(batch);
    batch->helped_us += (long long)(1e6 * throng_thread_cpu_s());
    return NULL;
}

void throng_for_each(int threads, int count, void (*work)(void *shared, int index), void *shared) {
    Batch batch = {.count = count, .work = work, .shared = shared};
    Crew crew = crew_start(MIN(threads, count) - 1, help_through, &batch);
    work_through(&batch);
    crew_join(crew);
    helped_s += (double)batch.helped_us / 1e6;
}

typedef struct {
    int64_t passed;
    double spent_s;
    bool busy;
} Station;

struct ThrongConveyor {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Station *stations;
    int station_count, slots;
    int64_t sent;
    bool failed, stopping;
    ThrongStation work;
    void *shared;
    Crew crew;
};

/* The free station with work that has taken the most time so far, or -1. That one sets the pace, and must never idle.
 */
static int slowest_ready(const ThrongConveyor *conveyor) {
    int slowest = -1;
    for (int i = 0; i < conveyor->station_count && !conveyor->failed; i++) {
        const Station *station = &conveyor->stations[i];
        bool is_ready = !station->busy && station->passed < (i ? station[-1].passed : conveyor->sent);
        if (is_ready && (slowest < 0 || station->spent_s > conveyor->stations[slowest].spent_s))
            slowest = i;
    }
    return slowest;
}

/* With the lock held, does one piece of work or waits for a change. */
static void work_or_wait(ThrongConveyor *conveyor) {
    int index = slowest_ready(conveyor);
    if (index < 0) {
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
        return;
    }
    Station *station = &conveyor->stations[index];
    station->busy = true;
    int slot = (int)(station->passed % conveyor->slots);
    pthread_mutex_unlock(&conveyor->lock);
    double started_s = seconds_on(CLOCK_MONOTONIC);
    bool worked = conveyor->work(conveyor->shared, index, slot);
    pthread_mutex_lock(&conveyor->lock);
    conveyor->failed |= !worked;
    station->busy = false;
    station->passed++;
    station->spent_s += seconds_on(CLOCK_MONOTONIC) - started_s;
    pthread_cond_broadcast(&conveyor->changed);
}

static void *tend(void *argument) {
    ThrongConveyor *conveyor = argument;
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->stopping)
        work_or_wait(conveyor);
    pthread_mutex_unlock(&conveyor->lock);
    return NULL;
}

ThrongConveyor *throng_conveyor_new(int threads, int stations, int slots, ThrongStation work, void *shared) {
    ThrongConveyor *conveyor = g_new(ThrongConveyor, 1);
    *conveyor = (ThrongConveyor){.stations = g_new0(Station, stations),
                                 .station_count = stations,
                                 .slots = slots,
                                 .work = work,
                                 .shared = shared};
    pthread_mutex_init(&conveyor->lock, NULL);
    pthread_cond_init(&conveyor->changed, NULL);
    conveyor->crew = crew_start(MIN(threads - 1, stations), tend, conveyor);
    return conveyor;
}

static bool wait_for_at_most(ThrongConveyor *conveyor, int under_way) {
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->failed && conveyor->sent - conveyor->stations[conveyor->station_count - 1].passed > under_way)
        work_or_wait(conveyor);
    bool failed = conveyor->failed;
    pthread_mutex_unlock(&conveyor->lock);
    return !failed;
}

int throng_conveyor_slot(ThrongConveyor *conveyor) {
    return wait_for_at_most(conveyor, conveyor->slots - 1) ? (int)(conveyor->sent % conveyor->slots) : -1;
}

void throng_conveyor_send(ThrongConveyor *conveyor) {
    pthread_mutex_lock(&conveyor->lock);
    conveyor->sent++;
    pthread_cond_broadcast(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
}

bool throng_conveyor_drain(ThrongConveyor *conveyor) {
    return wait_for_at_most(conveyor, 0);
}

void throng_conveyor_free(ThrongConveyor *conveyor) {
    if (!conveyor)
        return;
    pthread_mutex_lock(&conveyor->lock);
    conveyor->stopping = true;
    pthread_cond_broadcast(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
    crew_join(conveyor->crew);
    pthread_mutex_destroy(&conveyor->lock);
    pthread_cond_destroy(&conveyor->changed);
    g_free(conveyor->stations);
    g_free(conveyor);
}
