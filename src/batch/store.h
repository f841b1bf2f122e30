/* A batch's folder.
 *
 *     batch.json                     which list it is of
 *     runs/CAMERA/TIME/piece.json    what a finished piece counted, under the key of all that it depends on
 *     work/                          the lock, the plan, the units still to do, failures, and what videos are known
 *     work/surveys/                  until the summary, the surveys from which later pieces start
 */
#pragma once

#include "core/error.h"
#include "core/json.h"

#define THRONG_BATCH_FILE "batch.json"
#define THRONG_PIECE_FILE "piece.json"
#define THRONG_PLAN_FILE "work/plan.json"
#define THRONG_UNITS_FILE "work/tickets.jsonl"
#define THRONG_VIDEOS_FILE "work/videos.json"
#define THRONG_SURVEYS_FOLDER "work/surveys"

enum {
    THRONG_BATCH_VERSION = 1
};

typedef enum {
    THRONG_BATCH_STORE_PLAN,    /* makes the folder if need be, and is refused while anyone else is in it */
    THRONG_BATCH_STORE_TASK,    /* shares it with other tasks, and waits for the rest */
    THRONG_BATCH_STORE_SUMMARY, /* waits to be alone */
} ThrongBatchStoreUse;

typedef struct ThrongBatchStore ThrongBatchStore;

/* The lock lasts until the store is closed or the process ends, however it ends. */
ThrongBatchStore *throng_batch_store_open(const char *folder, ThrongBatchStoreUse use, ThrongError *error);
void throng_batch_store_close(ThrongBatchStore *store);

/* The caller frees it. */
char *throng_batch_store_path(const ThrongBatchStore *store, const char *name);
/* NULL if the file is missing or damaged. */
json_t *throng_batch_store_load(const ThrongBatchStore *store, const char *name);
/* Whole or not at all. */
bool throng_batch_store_write(const ThrongBatchStore *store, const char *name, const char *text, ThrongError *error);
bool throng_batch_store_save(const ThrongBatchStore *store, const char *name, const json_t *value, ThrongError *error);

void throng_batch_store_drop_surveys(const ThrongBatchStore *store);

/* `piece` is a plan's or a unit: both have "run" and "key". NULL unless that very work was finished. */
json_t *throng_batch_store_record(const ThrongBatchStore *store, const json_t *piece);
/* Makes the piece unfinished. The rest of its run stays until it is replaced. */
void throng_batch_store_forget(const ThrongBatchStore *store, const json_t *piece);
/* Why its last attempt failed, or NULL. The caller frees it. */
char *throng_batch_store_failure(const ThrongBatchStore *store, const json_t *piece);
/* NULL forgets the failure. */
void throng_batch_store_set_failure(const ThrongBatchStore *store, const json_t *piece, const char *reason);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongBatchStore, throng_batch_store_close)
