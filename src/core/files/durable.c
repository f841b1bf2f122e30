#include "core/files/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool throng_append_whole(int file, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            int cause = errno;
            errno = done && ftruncate(file, lseek(file, 0, SEEK_END) - (off_t)done) ? errno : cause;
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static void close_quietly(int file) {
    int cause = errno;
    close(file);
    errno = cause;
}

bool throng_sync_path(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    /* Some file systems cannot sync a folder, and need not. */
    bool synced = !fsync(file) || errno == EINVAL;
    close_quietly(file);
    return synced;
}

int throng_lock_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || !flock(folder, LOCK_EX | LOCK_NB) || errno != EWOULDBLOCK)
        return folder;
    close_quietly(folder);
    return -1;
}
