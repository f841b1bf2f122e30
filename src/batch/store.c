#include "batch/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "core/files/scratch.h"
#include "formats/version.h"
#include "server/slurm.h"

#define LOCK_FILE ".throng-batch-lock"

struct ThrongBatchStore {
    char *folder;
    int lock;
};

char *throng_batch_store_path(const ThrongBatchStore *store, const char *name) {
    return g_build_filename(store->folder, name, NULL);
}

static bool holds(const ThrongBatchStore *store, const char *name) {
    g_autofree char *path = throng_batch_store_path(store, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The lock file is the first thing that a batch makes. */
static bool is_ours(const ThrongBatchStore *store, ThrongBatchStoreUse use, ThrongError *error) {
    if (use != THRONG_BATCH_STORE_PLAN)
        return holds(store, THRONG_PLAN_FILE) ||
               throng_fail(error, "%s: holds no planned batch; give the folder of `throng batch LIST`", store->folder);
    g_autoptr(GDir) entries = g_dir_open(store->folder, 0, NULL);
    bool is_free = entries ? !g_dir_read_name(entries) : !holds(store, NULL);
    return is_free || holds(store, LOCK_FILE) || (holds(store, THRONG_BATCH_FILE) && holds(store, "work")) ||
           throng_fail(error, "%s: is there already and is not a batch's folder; choose another name", store->folder);
}

/* Unlike flock's, this lock does not pass to the workers. A file system that has no locks is used without. */
static bool take_lock(ThrongBatchStore *store, ThrongBatchStoreUse use, ThrongError *error) {
    g_autofree char *path = throng_batch_store_path(store, LOCK_FILE);
    g_mkdir_with_parents(store->folder, 0777);
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (store->lock < 0)
        return throng_fail(error, "%s: cannot write there (%s); choose a folder that you may write to", store->folder,
                           g_strerror(errno));
    struct flock whole = {.l_type = use == THRONG_BATCH_STORE_TASK ? F_RDLCK : F_WRLCK, .l_whence = SEEK_SET};
    return !fcntl(store->lock, use == THRONG_BATCH_STORE_PLAN ? F_SETLK : F_SETLKW, &whole) ||
           (errno != EAGAIN && errno != EACCES && errno != EINTR) ||
           throng_fail(error, "%s: another batch is at work there; wait for it, or choose another folder",
                       store->folder);
}

ThrongBatchStore *throng_batch_store_open(const char *folder, ThrongBatchStoreUse use, ThrongError *error) {
    g_autoptr(ThrongBatchStore) store = g_new(ThrongBatchStore, 1);
    *store = (ThrongBatchStore){g_strdup(folder), -1};
    if (!is_ours(store, use, error) || !take_lock(store, use, error))
        return NULL;
    g_autofree char *work = throng_batch_store_path(store, "work"),
                    *path = throng_batch_store_path(store, THRONG_BATCH_FILE);
    g_autoptr(json_t) marker = throng_batch_store_load(store, THRONG_BATCH_FILE);
    if ((marker && !throng_node_version(throng_node_root(marker, path, error), THRONG_BATCH_VERSION)) ||
        (use == THRONG_BATCH_STORE_PLAN && !throng_slurm_check_idle(work, folder, error)))
        return NULL;
    return g_steal_pointer(&store);
}

void throng_batch_store_close(ThrongBatchStore *store) {
    if (!store)
        return;
    if (store->lock >= 0)
        close(store->lock);
    g_free(store->folder);
    g_free(store);
}

json_t *throng_batch_store_load(const ThrongBatchStore *store, const char *name) {
    g_autofree char *path = throng_batch_store_path(store, name), *text = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &text, &size, NULL) ? json_loadb(text, size, 0, NULL) : NULL;
}

bool throng_batch_store_write(const ThrongBatchStore *store, const char *name, const char *text, ThrongError *error) {
    g_autofree char *path = throng_batch_store_path(store, name), *parent = g_path_get_dirname(path);
    g_autoptr(GError) failure = NULL;
    g_mkdir_with_parents(parent, 0777);
    return g_file_set_contents(path, text, -1, &failure) ||
           throng_fail(error, "%s; choose a folder that you may write to and that has room", failure->message);
}

bool throng_batch_store_save(const ThrongBatchStore *store, const char *name, const json_t *value, ThrongError *error) {
    g_autofree char *text = json_dumps(value, JSON_COMPACT);
    return throng_batch_store_write(store, name, text, error);
}

void throng_batch_store_drop_surveys(const ThrongBatchStore *store) {
    g_autofree char *work = throng_batch_store_path(store, "work");
    g_autofree char *surveys = throng_batch_store_path(store, THRONG_SURVEYS_FOLDER);
    ThrongScratch scratch = {0};
    g_autofree char *discarded =
        throng_scratch_make(&scratch, work) ? g_build_filename(scratch.path, "surveys", NULL) : NULL;
    if (discarded)
        g_rename(surveys, discarded);
    throng_scratch_clear(&scratch);
}

json_t *throng_batch_store_record(const ThrongBatchStore *store, const json_t *piece) {
    g_autofree char *name = g_build_filename(throng_text_at(piece, "run"), THRONG_PIECE_FILE, NULL);
    g_autoptr(json_t) record = throng_batch_store_load(store, name);
    return json_equal(json_object_get(record, "key"), json_object_get(piece, "key")) ? g_steal_pointer(&record) : NULL;
}

void throng_batch_store_forget(const ThrongBatchStore *store, const json_t *piece) {
    g_autofree char *path = g_build_filename(store->folder, throng_text_at(piece, "run"), THRONG_PIECE_FILE, NULL);
    g_remove(path);
}

static char *failure_name(const json_t *piece) {
    return g_strdup_printf("work/failed/%s.txt", throng_text_at(piece, "key"));
}

char *throng_batch_store_failure(const ThrongBatchStore *store, const json_t *piece) {
    g_autofree char *name = failure_name(piece), *path = throng_batch_store_path(store, name);
    char *reason = NULL;
    return g_file_get_contents(path, &reason, NULL, NULL) ? reason : NULL;
}

void throng_batch_store_set_failure(const ThrongBatchStore *store, const json_t *piece, const char *reason) {
    g_autofree char *name = failure_name(piece), *path = throng_batch_store_path(store, name);
    if (reason)
        throng_batch_store_write(store, name, reason,
                                 &(ThrongError){0}); /* without it, the piece just shows as not done */
    else
        g_remove(path);
}
