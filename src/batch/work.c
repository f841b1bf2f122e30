#include "batch/work.h"

#include "batch/piece.h"

enum {
    MOST_THREADS_A_PIECE = 8,
    MOST_CRASHES_A_FILE = 3, /* then none of it is read */
};

/* A decoder works this far ahead of the frames that it gives. */
static const double READ_AHEAD_S = 2;

typedef struct {
    const ThrongBatchStore *store;
    json_t *tickets;
    int threads; /* of each piece */
    int failed;
} Work;

static bool analyze(void *shared, int index, ThrongSlate *slate) {
    const Work *work = shared;
    return throng_piece_analyze(work->store, json_array_get(work->tickets, index), work->threads, slate);
}

/* How often this has been called for the object, this time included. */
static int count_crash(json_t *object) {
    int crashes = (int)json_integer_value(json_object_get(object, "crashes")) + 1;
    json_object_set_new(object, "crashes", json_integer(crashes));
    return crashes;
}

/* A first crash may be chance. After another in the decoder, the piece is done without the rest of that file. */
static bool may_try_again(json_t *ticket, const ThrongSlate *slate) {
    json_t *part = json_array_get(json_object_get(json_object_get(ticket, "task"), "parts"), slate->part);
    if (count_crash(ticket) == 1)
        return true;
    int crashes = part ? count_crash(part) : G_MAXINT;
    if (crashes > MOST_CRASHES_A_FILE)
        return false;
    double stop_s = fmin(slate->part_s, throng_number_at(part, "stop_s")) - READ_AHEAD_S;
    json_object_set_new(part, "stop_s", json_real(crashes < MOST_CRASHES_A_FILE ? stop_s : 0));
    json_object_set_new(part, "crash", throng_json_text(slate->error.message));
    return true;
}

/* If nothing is left of the piece, the crash is still the cause. */
static const char *earlier_crash(const json_t *ticket) {
    const json_t *parts = json_object_get(json_object_get(ticket, "task"), "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (*throng_text_at(json_array_get(parts, i), "crash"))
            return throng_text_at(json_array_get(parts, i), "crash");
    return NULL;
}

static bool take_outcome(void *shared, int index, ThrongWorkerEnd end, const ThrongSlate *slate) {
    Work *work = shared;
    json_t *ticket = json_array_get(work->tickets, index);
    if (end == THRONG_WORKER_CRASHED && may_try_again(ticket, slate))
        return true;
    const char *crash = earlier_crash(ticket), *message = slate->error.message;
    g_autofree char *reason = end == THRONG_WORKER_DONE     ? NULL
                              : end != THRONG_WORKER_FAILED ? g_strconcat("its analysis ", message, NULL)
                              : crash ? g_strdup_printf("the decoder %s, and the rest failed: %s", crash, message)
                                      : g_strdup(message);
    throng_batch_store_set_failure(work->store, ticket, reason);
    work->failed += end != THRONG_WORKER_DONE;
    return false;
}

bool throng_tickets_work(const ThrongBatchStore *store, json_t *tickets, int threads, ThrongProgress progress,
                         int *failed, ThrongError *error) {
    int count = (int)json_array_size(tickets);
    g_autofree double *weights = g_new(double, count + 1);
    for (int i = 0; i < count; i++) {
        const json_t *task = json_object_get(json_array_get(tickets, i), "task");
        weights[i] = throng_number_at(task, "last_s") - throng_number_at(task, "first_s");
    }
    Work work = {store, tickets, CLAMP(threads / MAX(count, 1), 1, MOST_THREADS_A_PIECE), 0};
    bool finished = throng_workers_run(&(ThrongWork){"Analysing", count, weights, analyze, take_outcome, &work},
                                       threads, progress, error);
    *failed = work.failed;
    return finished;
}
