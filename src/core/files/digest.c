#include "core/files/digest.h"

#include <glib.h>

char *throng_files_digest(const char *const *paths, int count) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (int i = 0; i < count; i++) {
        g_autoptr(GMappedFile) file =
            paths[i] && g_file_test(paths[i], G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(paths[i], FALSE, NULL) : NULL;
        gint64 length = file ? (gint64)g_mapped_file_get_length(file) : -1;
        g_checksum_update(sum, (const guchar *)&length, sizeof length);
        if (length > 0)
            g_checksum_update(sum, (const guchar *)g_mapped_file_get_contents(file), length);
    }
    return g_strdup(g_checksum_get_string(sum));
}
