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
    json_t *units;
    int threads; /* of each piece */
    int failed;
} Work;

static bool analyze(void *shared, int index, ThrongWorkerStatus *worker_status) {
    const Work *work = shared;
    return throng_piece_analyze(work->store, json_array_get(work->units, index), work->threads, worker_status);
}

/* How often this has been called for the object, this time included. */
static int count_crash(json_t *object) {
    int crashes = (int)json_integer_value(json_object_get(object, "crashes")) + 1;
    json_object_set_new(object, "crashes", json_integer(crashes));
    return crashes;
}

/* A first crash may be chance. It may also lie in the footage of the piece whose survey this one starts from, so it is
 * then surveyed by itself. After another in the decoder, the piece is done without the rest of that file. */
static bool may_try_again(json_t *unit, const ThrongWorkerStatus *worker_status) {
    json_t *part = json_array_get(json_object_get(json_object_get(unit, "task"), "parts"), worker_status->part);
    json_object_del(unit, "survey_from");
    json_object_del(unit, "survey_kept");
    if (count_crash(unit) == 1)
        return true;
    int crashes = part ? count_crash(part) : G_MAXINT;
    if (crashes > MOST_CRASHES_A_FILE)
        return false;
    double stop_s = fmin(worker_status->part_s, throng_number_at(part, "stop_s")) - READ_AHEAD_S;
    json_object_set_new(part, "stop_s", json_real(crashes < MOST_CRASHES_A_FILE ? stop_s : 0));
    json_object_set_new(part, "crash", throng_json_text(worker_status->error.message));
    return true;
}

/* If nothing is left of the piece, the crash is still the cause. */
static const char *earlier_crash(const json_t *unit) {
    const json_t *parts = json_object_get(json_object_get(unit, "task"), "parts");
    for (size_t i = 0; i < json_array_size(parts); i++)
        if (*throng_text_at(json_array_get(parts, i), "crash"))
            return throng_text_at(json_array_get(parts, i), "crash");
    return NULL;
}

static bool take_outcome(void *shared, int index, ThrongWorkerEnd end, const ThrongWorkerStatus *worker_status) {
    Work *work = shared;
    json_t *unit = json_array_get(work->units, index);
    if (end == THRONG_WORKER_CRASHED && may_try_again(unit, worker_status))
        return true;
    const char *crash = earlier_crash(unit), *message = worker_status->error.message;
    g_autofree char *reason = end == THRONG_WORKER_DONE     ? NULL
                              : end != THRONG_WORKER_FAILED ? g_strconcat("its analysis ", message, NULL)
                              : crash ? g_strdup_printf("the decoder %s, and the rest failed: %s", crash, message)
                                      : g_strdup(message);
    throng_batch_store_set_failure(work->store, unit, reason);
    work->failed += end != THRONG_WORKER_DONE;
    return false;
}

bool throng_units_work(const ThrongBatchStore *store, json_t *units, int threads, ThrongProgress progress, int *failed,
                       ThrongError *error) {
    int count = (int)json_array_size(units);
    g_autofree double *weights = g_new(double, count + 1);
    for (int i = 0; i < count; i++) {
        const json_t *task = json_object_get(json_array_get(units, i), "task");
        weights[i] = throng_number_at(task, "last_s") - throng_number_at(task, "first_s");
    }
    Work work = {store, units, CLAMP(threads / MAX(count, 1), 1, MOST_THREADS_A_PIECE), 0};
    bool finished = throng_workers_run(&(ThrongWork){"Analysing", count, weights, analyze, take_outcome, &work},
                                       threads, progress, error);
    *failed = work.failed;
    return finished;
}
