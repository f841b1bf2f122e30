#define _GNU_SOURCE /* NOLINT: for renameat2 */
#include "core/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>

#include "core/files/durable.h"
#include "core/files/manifest.h"
#include "core/files/scratch.h"

/* The output is built as `fresh`, in the scratch folder. */
struct ThrongOutput {
    char *given, *target, *fresh;
    ThrongScratch scratch;
    const char *marker; /* NULL for a file */
    bool force, is_durable;
};

static bool holds_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static bool is_empty_folder(const char *path) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return folder && !g_dir_read_name(folder);
}

static bool may_write(const ThrongOutput *output, ThrongError *error) {
    const char *target = output->target, *given = output->given;
    if (!g_file_test(target, G_FILE_TEST_EXISTS) || (output->marker && is_empty_folder(target)))
        return true;
    if (!holds_file(target, output->marker) || (output->marker && !holds_file(target, THRONG_MANIFEST)))
        return throng_fail(error, "%s: is there already and is not %s; choose another name", given,
                           output->marker ? "a folder that Throng wrote and may replace" : "an ordinary file");
    return output->force || throng_fail(error, "%s: is there already; add --force to replace it", given);
}

static bool cannot_write(const ThrongOutput *output, const char *name, int cause, ThrongError *error) {
    g_autofree char *path = g_build_filename(output->given, name, NULL);
    return throng_fail(error, "%s: cannot write there (%s); choose a folder that you may write to and that has room",
                       path, g_strerror(cause));
}

/* Whole, and with its links followed. */
static char *resolve(const char *path) {
    char *resolved = realpath(path, NULL), *whole = g_canonicalize_filename(resolved ? resolved : path, NULL);
    free(resolved);
    return whole;
}

static ThrongOutput *begin(const char *path, const char *marker, bool force, ThrongError *error) {
    g_autoptr(ThrongOutput) output = g_new(ThrongOutput, 1);
    *output = (ThrongOutput){.given = g_strdup(path), .target = resolve(path), .marker = marker, .force = force};
    if (!may_write(output, error))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(output->target);
    if (!throng_scratch_make(&output->scratch, parent)) {
        cannot_write(output, NULL, errno, error);
        return NULL;
    }
    output->fresh = g_build_filename(output->scratch.path, "new", NULL);
    return g_steal_pointer(&output);
}

ThrongOutput *throng_output_folder(const char *path, const char *marker, bool force, ThrongError *error) {
    return begin(path, marker, force, error);
}

ThrongOutput *throng_output_file(const char *path, bool force, ThrongError *error) {
    return begin(path, NULL, force, error);
}

bool throng_output_spare(const ThrongOutput *output, const char *input, ThrongError *error) {
    if (!output || !input)
        return true;
    g_autofree char *whole = resolve(input);
    bool is_at_stake = !strcmp(whole, output->target) || throng_manifest_lists(output->target, whole) ||
                       throng_manifest_lists(whole, output->target);
    return !is_at_stake || throng_fail(error, "%s: writing there would replace the input %s; choose another name",
                                       output->given, input);
}

bool throng_output_spare_all(const ThrongOutput *output, const char *const *inputs, ThrongError *error) {
    for (; inputs && *inputs; inputs++)
        if (!throng_output_spare(output, *inputs, error))
            return false;
    return true;
}

void throng_output_divert(ThrongOutput *output, const char *suffix) {
    if (!holds_file(output->target, output->marker))
        return;
    char *beside = g_strconcat(output->target, suffix, NULL);
    g_free(output->given);
    g_free(output->target);
    output->given = g_strdup(beside);
    output->target = beside;
}

const char *throng_output_name(const ThrongOutput *output) {
    return output->given;
}

char *throng_output_path(const ThrongOutput *output, const char *name) {
    char *path = g_build_filename(output->fresh, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0777); /* a failure shows when the file is opened */
    return path;
}

FILE *throng_output_open(const ThrongOutput *output, const char *name, ThrongError *error) {
    g_autofree char *path = throng_output_path(output, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        cannot_write(output, name, errno, error);
    return file;
}

bool throng_output_close(const ThrongOutput *output, const char *name, FILE *file, ThrongError *error) {
    int cause = fflush(file) || ferror(file) ? (errno ? errno : EIO) : 0;
    if (fclose(file) && !cause)
        cause = errno;
    return !cause || cannot_write(output, name, cause, error);
}

bool throng_output_bytes(const ThrongOutput *output, const char *name, const void *bytes, size_t size,
                         ThrongError *error) {
    FILE *file = throng_output_open(output, name, error);
    if (!file)
        return false;
    if (size)
        fwrite(bytes, 1, size, file);
    return throng_output_close(output, name, file, error);
}

/* In one step where the file system can, so that the target never goes missing. What was there ends up as `old`. */
static bool swap(const ThrongOutput *output, const char *old) {
    if (rename(output->fresh, old))
        return false;
    if (!renameat2(AT_FDCWD, old, AT_FDCWD, output->target, RENAME_EXCHANGE))
        return true;
    if (rename(old, output->fresh) || rename(output->target, old))
        return false;
    if (!rename(output->fresh, output->target))
        return true;
    int cause = errno;
    rename(old, output->target);
    errno = cause;
    return false;
}

static bool replace_folder(const ThrongOutput *output, ThrongError *error) {
    g_autofree char *old = g_build_filename(output->scratch.path, THRONG_SCRATCH_PRECIOUS, NULL);
    if (!swap(output, old))
        return cannot_write(output, NULL, errno, error);
    return (throng_manifest_carry_rest(old, output->target) && !rename(old, output->fresh)) ||
           throng_fail(error, "%s: was replaced, but files of yours in it could not be moved back; take them from %s",
                       output->given, old);
}

void throng_output_make_durable(ThrongOutput *output) {
    output->is_durable = true;
}

static int sync_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type, (void)position;
    return !throng_sync_path(path);
}

bool throng_output_commit(ThrongOutput *output, ThrongError *error) {
    g_autofree char *manifest = output->marker ? throng_manifest_of(output->fresh) : NULL;
    if (!may_write(output, error) ||
        (manifest && !throng_output_bytes(output, THRONG_MANIFEST, manifest, strlen(manifest), error)))
        return false;
    if (output->is_durable && nftw(output->fresh, sync_entry, 8, FTW_DEPTH | FTW_PHYS))
        return cannot_write(output, NULL, errno, error);
    bool moved = manifest && holds_file(output->target, THRONG_MANIFEST)
                     ? replace_folder(output, error)
                     : !rename(output->fresh, output->target) || cannot_write(output, NULL, errno, error);
    g_autofree char *parent = g_path_get_dirname(output->target);
    if (moved && output->is_durable)
        throng_sync_path(parent);
    return moved;
}

void throng_output_free(ThrongOutput *output) {
    if (!output)
        return;
    throng_scratch_clear(&output->scratch);
    g_free(output->given);
    g_free(output->target);
    g_free(output->fresh);
    g_free(output);
}
