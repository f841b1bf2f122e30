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
    unsigned beats;
    int silent_ticks;
} Worker;

typedef struct {
    const ThrongWork *work;
    int size, running;
    Worker *workers;
    struct pollfd *pipes; /* each closes when its worker ends */
    ThrongSlate *slates;
    double finished, total; /* weights */
} Crew;

static double weight_of(const ThrongWork *work, int index) {
    return work->weights ? work->weights[index] : 1;
}

static bool start(Crew *crew, int place, int index, ThrongError *error) {
    int ends[2];
    if (pipe(ends))
        return throng_fail(error, "cannot start a worker (%s); give fewer --threads", g_strerror(errno));
    crew->slates[place] = (ThrongSlate){.part = -1};
    pid_t parent = getpid(), id = fork();
    if (!id) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGINT, SIG_IGN); /* Ctrl-C reaches every process, and is the parent's to act on */
        signal(SIGTERM, SIG_DFL);
        _exit(getppid() == parent && crew->work->work(crew->work->shared, index, &crew->slates[place]) ? 0 : 1);
    }
    int cause = errno;
    close(ends[1]);
    if (id < 0) {
        close(ends[0]);
        return throng_fail(error, "cannot start a worker (%s); give fewer --threads", g_strerror(cause));
    }
    crew->workers[place] = (Worker){.id = id, .index = index};
    crew->pipes[place] = (struct pollfd){.fd = ends[0], .events = POLLIN};
    crew->running++;
    return true;
}

static ThrongWorkerEnd reap(Crew *crew, int place) {
    Worker *worker = &crew->workers[place];
    ThrongError *error = &crew->slates[place].error;
    int status = 0;
    while (waitpid(worker->id, &status, 0) < 0 && errno == EINTR)
        continue;
    close(crew->pipes[place].fd);
    crew->pipes[place].fd = -1;
    worker->id = 0;
    crew->running--;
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

static bool attend(Crew *crew, int place, bool has_ticked, ThrongError *error) {
    Worker *worker = &crew->workers[place];
    const ThrongSlate *slate = &crew->slates[place];
    if (!crew->pipes[place].revents) {
        worker->silent_ticks = slate->beats == worker->beats ? worker->silent_ticks + has_ticked : 0;
        worker->beats = slate->beats;
        if (worker->silent_ticks > MOST_SILENT_TICKS)
            kill(worker->id, SIGKILL);
        return true;
    }
    ThrongWorkerEnd end = reap(crew, place);
    if (slate->stops_all)
        return throng_fail(error, "%s; then the same command goes on from here", slate->error.message);
    if (crew->work->ended(crew->work->shared, worker->index, end, slate))
        return start(crew, place, worker->index, error);
    crew->finished += weight_of(crew->work, worker->index);
    return true;
}

static bool goes_on(const Crew *crew, ThrongProgress progress, ThrongError *error) {
    double done = crew->finished;
    for (int place = 0; place < crew->size; place++)
        if (crew->workers[place].id)
            done += CLAMP(crew->slates[place].done, 0, 1) * weight_of(crew->work, crew->workers[place].index);
    return !progress.report || progress.report(crew->work->activity, MIN(done / crew->total, 1), progress.user) ||
           throng_fail(error,
                       "the batch was stopped; what it finished is kept, and the same command goes on from there");
}

static bool run_all(Crew *crew, ThrongProgress progress, ThrongError *error) {
    if (!goes_on(crew, progress, error))
        return false;
    for (int next = 0; next < crew->work->count || crew->running;) {
        for (int place = 0; place < crew->size && next < crew->work->count; place++)
            if (!crew->workers[place].id && !start(crew, place, next++, error))
                return false;
        int ready = poll(crew->pipes, crew->size, TICK_MS);
        if (!goes_on(crew, progress, error))
            return false;
        for (int place = 0; place < crew->size && ready >= 0; place++)
            if (crew->workers[place].id && !attend(crew, place, !ready, error))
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
    ThrongSlate *slates = mmap(NULL, size * sizeof *slates, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (slates == MAP_FAILED)
        return throng_fail(error, "cannot start the workers (%s)", g_strerror(errno));
    Crew crew = {.work = work, .size = size, .workers = workers, .pipes = pipes, .slates = slates};
    for (int i = 0; i < work->count; i++)
        crew.total += weight_of(work, i);
    for (int place = 0; place < size; place++)
        pipes[place].fd = -1;
    bool finished = run_all(&crew, progress, error);
    for (int place = 0; place < size; place++) {
        if (workers[place].id) {
            kill(workers[place].id, SIGKILL);
            reap(&crew, place);
        }
    }
    munmap(slates, size * sizeof *slates);
    return finished;
}
