#include "core/files/spill.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The newest bytes stay in memory, so small spills never touch the disk and small appends are batched. */
enum {
    TAIL_LIMIT = 1 << 18
};

struct ThrongSpill {
    int file;
    int failure; /* an errno */
    int64_t stored;
    GByteArray *tail;
};

ThrongSpill *throng_spill_new(void) {
    ThrongSpill *spill = g_new(ThrongSpill, 1);
    *spill = (ThrongSpill){.file = -1, .tail = g_byte_array_new()};
    return spill;
}

static void store_tail(ThrongSpill *spill) {
    if (spill->file < 0 && !spill->failure) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), "throng-XXXXXX", NULL);
        spill->file = g_mkstemp(path);
        if (spill->file < 0)
            spill->failure = errno;
        else
            unlink(path);
    }
    for (size_t done = 0; done < spill->tail->len && !spill->failure;) {
        ssize_t written = write(spill->file, spill->tail->data + done, spill->tail->len - done);
        if (written >= 0)
            done += written;
        else if (errno != EINTR)
            spill->failure = errno;
    }
    spill->stored += spill->tail->len;
    g_byte_array_set_size(spill->tail, 0);
}

int64_t throng_spill_append(ThrongSpill *spill, const void *bytes, size_t size) {
    int64_t offset = throng_spill_size(spill);
    if (size)
        g_byte_array_append(spill->tail, bytes, size);
    if (spill->tail->len >= TAIL_LIMIT)
        store_tail(spill);
    return offset;
}

void throng_spill_read(const ThrongSpill *spill, int64_t offset, void *bytes, size_t size) {
    size_t on_disk = CLAMP(spill->stored - offset, 0, (int64_t)size);
    if (on_disk &&
        (g_atomic_int_get(&spill->failure) || pread(spill->file, bytes, on_disk, offset) != (ssize_t)on_disk)) {
        memset(bytes, 0, on_disk);
        g_atomic_int_compare_and_exchange((int *)&spill->failure, 0, EIO);
    }
    if (size > on_disk)
        memcpy((char *)bytes + on_disk, spill->tail->data + (offset + on_disk - spill->stored), size - on_disk);
}

int64_t throng_spill_size(const ThrongSpill *spill) {
    return spill->stored + spill->tail->len;
}

bool throng_spill_check(const ThrongSpill *spill, ThrongError *error) {
    return !spill || !spill->failure ||
           throng_fail(error,
                       "%s: cannot keep working data there (%s); free some space, or set TMPDIR to another folder",
                       g_get_tmp_dir(), g_strerror(spill->failure));
}

void throng_spill_free(ThrongSpill *spill) {
    if (!spill)
        return;
    if (spill->file >= 0)
        close(spill->file);
    g_byte_array_unref(spill->tail);
    g_free(spill);
}
