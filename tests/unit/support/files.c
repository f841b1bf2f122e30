#include "files.h"

#include "check.h"
#include "core/files/output.h"

/* An output that is never committed removes all that it holds. */
static ThrongOutput *folder;

static void remove_folder(void) {
    throng_output_free(folder);
}

const char *scratch_path(const char *name) {
    if (!folder) {
        g_autofree char *place = g_build_filename(g_get_tmp_dir(), "throng-test-files", NULL);
        folder = throng_output_folder(place, "none", false, &(ThrongError){0});
        assert_non_null(folder);
        atexit(remove_folder);
    }
    g_autofree char *path = throng_output_path(folder, name);
    return g_intern_string(path);
}

const char *scratch_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = scratch_path(name);
    assert_true(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

const char *scratch_text(const char *name, const char *text) {
    return scratch_bytes(name, text, strlen(text));
}
