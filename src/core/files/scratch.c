#include "core/files/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".throng-unfinished-"
/* It holds the name of the maker's host, once it is locked: not every shared file system carries locks between hosts.
 */
#define LOCK_FILE "lock"

/* The lock goes last, so that a removal which is itself cut short can be taken up again. */
static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type;
    if (position->level > 1 || strcmp(path + position->base, LOCK_FILE) != 0)
        remove(path);
    return 0;
}

void throng_scratch_clear(ThrongScratch *scratch) {
    if (!scratch->path)
        return;
    g_autofree char *path = g_steal_pointer(&scratch->path);
    g_autofree char *precious = g_build_filename(path, THRONG_SCRATCH_PRECIOUS, NULL);
    g_autofree char *lock = g_build_filename(path, LOCK_FILE, NULL);
    if (!g_file_test(precious, G_FILE_TEST_EXISTS))
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    if (scratch->lock >= 0)
        close(scratch->lock);
    unlink(lock);
    rmdir(path);
}

static int lock_in(const char *folder, int flags) {
    g_autofree char *path = g_build_filename(folder, LOCK_FILE, NULL);
    return open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW | flags, 0600);
}

static void remove_if_abandoned(const char *parent, const char *name) {
    g_autofree char *path = g_build_filename(parent, name, NULL);
    int lock = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? -1 : lock_in(path, 0);
    if (lock < 0)
        return;
    char host[256] = {0};
    if (read(lock, host, sizeof host - 1) > 0 && !strcmp(host, g_get_host_name()) && !flock(lock, LOCK_EX | LOCK_NB))
        throng_scratch_clear(&(ThrongScratch){g_steal_pointer(&path), lock});
    else
        close(lock);
}

bool throng_scratch_make(ThrongScratch *scratch, const char *parent) {
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_prefix(name, PREFIX))
            remove_if_abandoned(parent, name);
    g_autofree char *path = g_build_filename(parent, PREFIX "XXXXXX", NULL);
    if (g_mkdir_with_parents(parent, 0777) || !g_mkdtemp(path))
        return false;
    scratch->lock = lock_in(path, O_CREAT);
    scratch->path = g_steal_pointer(&path);
    /* Where nothing can be locked, the folder stays unnamed, and is never taken for abandoned. */
    const char *host = g_get_host_name();
    return scratch->lock >= 0 && (flock(scratch->lock, LOCK_EX) || write(scratch->lock, host, strlen(host)) >= 0);
}
