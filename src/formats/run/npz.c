#include "formats/run/npz.h"

#include "core/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <sys/stat.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

/* An array begins with this, the length of its header in two bytes, and the header, padded to the alignment. */
static const char MAGIC[8] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0};

enum {
    ALIGNMENT = 64,
    BLOCK = 1 << 16
};

struct ThrongNpz {
    struct archive *archive;
    int64_t most_bytes; /* that an array of the file being read may have */
    bool failed;
};

/* The header up to the numbers of the shape. */
static char *describe(const ThrongArray *array) {
    return g_strdup_printf("{'descr': %s, 'fortran_order': False, 'shape': (", array->type);
}

ThrongNpz *throng_npz_create(FILE *file) {
    ThrongNpz *npz = g_new(ThrongNpz, 1);
    npz->archive = archive_write_new();
    npz->failed = archive_write_set_format_zip(npz->archive) || archive_write_zip_set_compression_store(npz->archive) ||
                  archive_write_set_bytes_per_block(npz->archive, 0) || archive_write_open_FILE(npz->archive, file);
    return npz;
}

void throng_npz_begin(ThrongNpz *npz, const ThrongArray *array) {
    g_autofree char *start = describe(array);
    g_autoptr(GString) header = g_string_new(start);
    int64_t size = (int64_t)array->item_size;
    for (int i = 0; i < array->dimensions; i++) {
        g_string_append_printf(header, "%" G_GINT64_FORMAT ",", array->shape[i]);
        size *= array->shape[i];
    }
    g_string_append(header, "), }");
    while ((sizeof MAGIC + sizeof(uint16_t) + header->len + 1) % ALIGNMENT)
        g_string_append_c(header, ' ');
    uint16_t length = g_string_append_c(header, '\n')->len;

    g_autofree char *name = g_strconcat(array->name, ".npy", NULL);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, size + (int64_t)(sizeof MAGIC + sizeof length + length));
    npz->failed = npz->failed || archive_write_header(npz->archive, entry);
    archive_entry_free(entry);
    throng_npz_put(npz, MAGIC, sizeof MAGIC);
    throng_npz_put(npz, &length, sizeof length);
    throng_npz_put(npz, header->str, length);
}

void throng_npz_put(ThrongNpz *npz, const void *bytes, size_t size) {
    npz->failed = npz->failed || (size && archive_write_data(npz->archive, bytes, size) != (la_ssize_t)size);
}

ThrongNpz *throng_npz_open(const char *path) {
    ThrongNpz *npz = g_new(ThrongNpz, 1);
    struct stat status;
    npz->most_bytes = stat(path, &status) ? 0 : status.st_size * THRONG_MOST_INFLATION;
    npz->archive = archive_read_new();
    npz->failed =
        archive_read_support_format_zip(npz->archive) || archive_read_open_filename(npz->archive, path, BLOCK);
    return npz;
}

static bool read_shape(const char *header, int64_t stored, ThrongArray *array) {
    g_autofree char *start = describe(array);
    if (!g_str_has_prefix(header, start))
        return false;
    char *at = (char *)header + strlen(start);
    double size = (double)array->item_size;
    for (int i = 0; i < array->dimensions; i++) {
        array->shape[i] = g_ascii_strtoll(at, &at, 10);
        size *= (double)MAX(array->shape[i], 0);
        at += *at == ',';
    }
    return *at == ')' && size == (double)stored && MIN(array->shape[0], array->shape[1]) >= 0;
}

bool throng_npz_find(ThrongNpz *npz, ThrongArray *array) {
    g_autofree char *name = g_strconcat(array->name, ".npy", NULL);
    struct archive_entry *entry = NULL;
    do
        npz->failed = npz->failed || archive_read_next_header(npz->archive, &entry);
    while (!npz->failed && g_strcmp0(archive_entry_pathname(entry), name));
    char magic[sizeof MAGIC];
    uint16_t length = 0;
    if (!throng_npz_get(npz, magic, sizeof magic) || !throng_npz_get(npz, &length, sizeof length))
        return false;
    g_autofree char *header = g_malloc0(length + 1);
    int64_t stored = archive_entry_size(entry) - (int64_t)(sizeof magic + sizeof length + length);
    npz->failed = !throng_npz_get(npz, header, length) || memcmp(magic, MAGIC, sizeof magic) != 0 ||
                  stored > npz->most_bytes || !read_shape(header, stored, array);
    return !npz->failed;
}

bool throng_npz_get(ThrongNpz *npz, void *bytes, size_t size) {
    npz->failed = npz->failed || (size && archive_read_data(npz->archive, bytes, size) != (la_ssize_t)size);
    return !npz->failed;
}

bool throng_npz_finish(ThrongNpz *npz) {
    bool failed = archive_free(npz->archive) || npz->failed;
    g_free(npz);
    return !failed;
}
