/* A batch's list as a folder. */
#include "batch/plan/list.h"

#include "batch/store.h"
#include "formats/run/run_write.h"

typedef struct {
    const char *top;
    GRegex *video;
    GHashTable *seen; /* folders, by where they really are: links may lead in a circle */
    GPtrArray *recordings;
    ThrongError *error;
} Walk;

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Adds the folder's videos, and its folders to `ahead`. One that cannot be read is listed as a bad file. */
static bool visit(const Walk *walk, const char *relative, GQueue *ahead) {
    g_autofree char *folder = g_build_filename(walk->top, relative, NULL);
    char *real = realpath(folder, NULL);
    if ((real && !g_hash_table_add(walk->seen, real)) || holds(folder, THRONG_BATCH_FILE) ||
        holds(folder, THRONG_RUN_FILE))
        return true;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries) {
        ThrongRecording *recording = throng_recordings_add(walk->recordings, walk->top, relative, walk->error);
        if (recording)
            throng_recording_refuse(recording, "the folder cannot be read; check its permissions");
        return recording;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        if (*name != '.')
            g_ptr_array_add(names, g_build_filename(relative, name, NULL));
    g_ptr_array_sort(names, by_name);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(walk->top, names->pdata[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            g_queue_push_tail(ahead, g_strdup(names->pdata[i]));
        else if (g_regex_match(walk->video, path, 0, NULL) &&
                 !throng_recordings_add(walk->recordings, walk->top, names->pdata[i], walk->error))
            return false;
    }
    return true;
}

bool throng_batch_folder_read(const char *path, GPtrArray *recordings, ThrongError *error) {
    g_autofree char *top = g_canonicalize_filename(path, NULL);
    g_autoptr(GRegex) video =
        g_regex_new("\\.(mp4|m4v|mov|mkv|webm|avi|asf|wmv|flv|ts|m2ts|mts|mpe?g|ps|vob|3gp|mxf|ogv|"
                    "dav|h?26[45]|hevc|mjpe?g|y4m)$",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    Walk walk = {top, video, seen, recordings, error};
    GQueue ahead = G_QUEUE_INIT;
    bool goes_on = visit(&walk, "", &ahead);
    while (ahead.length) {
        g_autofree char *relative = g_queue_pop_head(&ahead);
        goes_on = goes_on && visit(&walk, relative, &ahead);
    }
    return goes_on && (recordings->len ||
                       throng_fail(error, "%s: holds no video; give a folder of recorder files, or a CSV list", path));
}
