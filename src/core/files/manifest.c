#include "core/files/manifest.h"

#include <stdio.h>

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of `root`/`within`, as paths from `root`. NULL if it cannot be read. */
static GPtrArray *entries_of(const char *root, const char *within) {
    g_autofree char *folder = g_build_filename(root, within, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(entries));)
        g_ptr_array_add(names, g_build_filename(within, name, NULL));
    g_ptr_array_sort(names, by_name);
    return names;
}

static void list(const char *root, const char *within, GString *text) {
    g_autoptr(GPtrArray) names = entries_of(root, within);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(root, names->pdata[i], NULL);
        g_autofree char *line = g_strescape(names->pdata[i], NULL);
        g_string_append_printf(text, "%s\n", line);
        if (is_folder(path))
            list(root, names->pdata[i], text);
    }
}

char *throng_manifest_of(const char *folder) {
    GString *text = g_string_new(THRONG_MANIFEST "\n");
    list(folder, "", text);
    return g_string_free(text, FALSE);
}

static GHashTable *read_names(const char *folder) {
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_build_filename(folder, THRONG_MANIFEST, NULL);
    g_autofree char *text = NULL;
    char *rest = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL))
        for (const char *line = strtok_r(text, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
            g_hash_table_add(names, g_strcompress(line));
    return names;
}

bool throng_manifest_lists(const char *folder, const char *path) {
    size_t length = strlen(folder);
    if (!g_str_has_prefix(path, folder) || path[length] != '/')
        return false;
    g_autoptr(GHashTable) names = read_names(folder);
    return g_hash_table_contains(names, path + length + 1);
}

static bool move(const char *path, const char *to, const char *name) {
    g_autofree char *wanted = g_build_filename(to, name, NULL);
    g_autofree char *parent = g_path_get_dirname(wanted);
    g_autofree char *base = g_path_get_basename(wanted);
    g_autoptr(GString) place = g_string_new(wanted);
    while (g_file_test(place->str, G_FILE_TEST_EXISTS))
        g_string_insert(place, (gssize)(place->len - strlen(base)), "kept-");
    return !g_mkdir_with_parents(parent, 0777) && !rename(path, place->str);
}

static bool carry(const char *from, const char *within, const char *to, GHashTable *ours) {
    g_autoptr(GPtrArray) names = entries_of(from, within);
    bool carried = names != NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(from, name, NULL);
        if (!g_hash_table_contains(ours, name))
            carried &= move(path, to, name);
        else if (is_folder(path))
            carried &= carry(from, name, to, ours);
    }
    return carried;
}

bool throng_manifest_carry_rest(const char *from, const char *to) {
    g_autoptr(GHashTable) ours = read_names(from);
    return carry(from, "", to, ours);
}
