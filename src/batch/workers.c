#include "batch/workers.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Silence is counted in ticks, not by the clock, so that a suspended job does not seem to hang. */
enum {
    TICK_MS = 200,
    MOST_SILENT_TICKS = 10 * 60 * 1000 / TICK_MS,
};

typedef struct {
    pid_t id; /* 0: the place is free */
    int index;
    unsigned heartbeats;
    int silent_ticks;
} Worker;

typedef struct {
    const ThrongWork *work;
    int size, running;
    Worker *workers;
    struct pollfd *pipes; /* each closes when its worker ends */
    ThrongWorkerStatus *statuses;
    double finished, total; /* weights */
} Pool;

static double weight_of(const ThrongWork *work, int index) {
    return work->weights ? work->weights[index] : 1;
}

static bool start(Pool *pool, int place, int index, ThrongError *error) {
    int ends[2];
    if (pipe(ends))
        return throng_fail(error, "cannot start a worker (%s); give fewer --threads", g_strerror(errno));
    pool->statuses[place] = (ThrongWorkerStatus){.part = -1};
    pid_t parent = getpid(), id = fork();
    if (!id) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_IGN); /* Ctrl-C reaches every process, and is the parent's to act on */
        signal(SIGTERM, SIG_DFL);
        _exit(getppid() == parent && pool->work->work(pool->work->shared, index, &pool->statuses[place]) ? 0 : 1);
    }
    int cause = errno;
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return throng_fail(error, "cannot start a worker (%s); give fewer --threads", g_strerror(cause));
    }
    pool->workers[place] = (Worker){.id = id, .index = index};
    pool->pipes[place] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    pool->running++;
    return true;
}

static ThrongWorkerEnd reap(Pool *pool, int place) {
    Worker *worker = &pool->workers[place];
    ThrongError *error = &pool->statuses[place].error;
    int status = 0;
    while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(pool->pipes[place].fd);
    pool->pipes[place].fd = -1;
    worker->id = 0;
    pool->running--;
    if (WIFEXITED(status) && (!WEXITSTATUS(status) || error->status))
        return WEXITSTATUS(status) ? THRONG_WORKER_FAILED : THRONG_WORKER_DONE;
    int cause = WIFSIGNALED(status) ? WTERMSIG(status) : SIGABRT;
    if (worker->silent_ticks > MOST_SILENT_TICKS) {
        throng_fail(error, "hung for %d minutes", MOST_SILENT_TICKS * TICK_MS / 60000);
    } else if (cause == SIGKILL || cause == SIGTERM || cause == SIGHUP || cause == SIGXCPU) {
        throng_fail(error,
                    "was killed, perhaps for lack of memory; run the batch again, with fewer --threads if need be");
        return THRONG_WORKER_KILLED;
    } else {
        throng_fail(error, "crashed (%s)", g_strsignal(cause));
    }
    return THRONG_WORKER_CRASHED;
}

static bool attend(Pool *pool, int place, bool has_ticked, ThrongError *error) {
    Worker *worker = &pool->workers[place];
    const ThrongWorkerStatus *worker_status = &pool->statuses[place];
    if (!pool->pipes[place].revents) {
        worker->silent_ticks = worker_status->heartbeats == worker->heartbeats ? worker->silent_ticks + has_ticked : 0;
        worker->heartbeats = worker_status->heartbeats;
        if (worker->silent_ticks > MOST_SILENT_TICKS)
            kill(worker->id, SIGKILL);
        return true;
    }
    ThrongWorkerEnd end = reap(pool, place);
    if (worker_status->stops_all)
        return throng_fail(error, "%s; then the same command goes on from here", worker_status->error.message);
    if (pool->work->ended(pool->work->shared, worker->index, end, worker_status))
        return start(pool, place, worker->index, error);
    pool->finished += weight_of(pool->work, worker->index);
    return true;
}

static bool goes_on(const Pool *pool, ThrongProgress progress, ThrongError *error) {
    double done = pool->finished;
    for (int place = 0; place < pool->size; place++)
        if (pool->workers[place].id)
            done += CLAMP(pool->statuses[place].done, 0, 1) * weight_of(pool->work, pool->workers[place].index);
    return !progress.report || progress.report(pool->work->activity, MIN(done / pool->total, 1), progress.user) ||
           throng_fail(error,
                       "the batch was stopped; what it finished is kept, and the same command goes on from there");
}

static bool run_all(Pool *pool, ThrongProgress progress, ThrongError *error) {
    if (!goes_on(pool, progress, error))
        return false;
    for (int next = 0; next < pool->work->count || pool->running;) {
        for (int place = 0; place < pool->size && next < pool->work->count; place++)
            if (!pool->workers[place].id && !start(pool, place, next++, error))
                return false;
        int ready = poll(pool->pipes, pool->size, TICK_MS);
        if (!goes_on(pool, progress, error))
            return false;
        for (int place = 0; place < pool->size && ready >= 0; place++)
            if (pool->workers[place].id && !attend(pool, place, !ready, error))
                return false;
    }
    return true;
}

bool throng_workers_run(const ThrongWork *work, int processes, ThrongProgress progress, ThrongError *error) {
    if (!work->count)
        return true;
    int size = CLAMP(processes, 1, work->count);
    g_autofree Worker *workers = g_new0(Worker, size);
    g_autofree struct pollfd *pipes = g_new0(struct pollfd, size);
    ThrongWorkerStatus *statuses =
        mmap(NULL, size * sizeof *statuses, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (statuses == MAP_FAILED)
        return throng_fail(error, "cannot start the workers (%s)", g_strerror(errno));
    Pool pool = {.work = work, .size = size, .workers = workers, .pipes = pipes, .statuses = statuses};
    for (int i = 0; i < work->count; i++)
        pool.total += weight_of(work, i);
    for (int place = 0; place < size; place++)
        pipes[place].fd = -1;
    bool finished = run_all(&pool, progress, error);
    for (int place = 0; place < size; place++) {
        if (workers[place].id) {
            kill(workers[place].id, SIGKILL);
            reap(&pool, place);
        }
    }
    munmap(statuses, size * sizeof *statuses);
    return finished;
}
