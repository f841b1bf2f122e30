#include "formats/tracks/importer.h"

bool throng_path_ends_with(const char *path, const char *suffix) {
    g_autofree char *name = g_ascii_strdown(path, -1);
    return g_str_has_suffix(name, suffix);
}

ThrongWords throng_file_peek(const char *path, long offset) {
    ThrongWords bytes = {""};
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (file && !fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET))
        bytes.text[fread(bytes.text, 1, 31, file)] = 0;
    if (file)
        fclose(file);
    return bytes;
}

double throng_import_fps(double stated, const ThrongImport *import, ThrongRun *run) {
    if (import->fps > 0 && stated > 0 && fabs(import->fps / stated - 1) > 1e-3)
        throng_run_warn(run, "The file states %s frames a second; %s were taken, as --fps asks.",
                        throng_words_number(stated, 2).text, throng_words_number(import->fps, 2).text);
    return import->fps > 0 ? import->fps : stated;
}

void throng_import_check_end(const char *path, ThrongRun *run) {
    ThrongWords last = throng_file_peek(path, -1);
    if (g_ascii_isgraph(*last.text))
        throng_run_warn(run, "%s ends in the middle of a line: it may have been cut off, and rows may be missing.",
                        path);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *throng_files_ending(const char *folder, const char *suffix) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
        if (throng_path_ends_with(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    return paths;
}
