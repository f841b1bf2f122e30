/* UMANS's output: a file output_ID.csv for each person, with rows of t, x, y and in later versions a heading. */
#include "formats/table/table.h"
#include "formats/tracks/importer.h"

/* -1 if the file is not named as a person's. */
static int id_in_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    bool fits = g_regex_match_simple("^output_\\d{1,9}\\.csv$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return fits ? (int)g_ascii_strtoll(name + strlen("output_"), NULL, 10) : -1;
}

static GPtrArray *files_of(const char *path) {
    GPtrArray *files = throng_files_ending(path, ".csv");
    for (guint i = files->len; i-- > 0;)
        if (id_in_name(files->pdata[i]) < 0)
            g_ptr_array_remove_index(files, i);
    return files;
}

bool throng_is_umans_output(const char *path) {
    g_autoptr(GPtrArray) files = files_of(path);
    return files->len > 0;
}

static bool read_person(const char *path, ThrongRows *rows, ThrongRun *run, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    if (!table)
        return false;
    int width = throng_table_width(table), id = id_in_name(path);
    if (width && width != 3 && width != 5)
        return throng_table_fail(table, error, "the row has %d cells, but UMANS writes t, x, y; check --format", width);
    for (double last_s = -INFINITY, time_s = 0; throng_table_next(table); last_s = time_s) {
        ThrongPoint at;
        if (!throng_table_number(table, 0, "the time", &time_s, error) || !throng_table_point(table, 1, 2, &at, error))
            return false;
        if (time_s < last_s)
            return throng_table_fail(table, error,
                                     "the time goes back to %s s, since UMANS adds to the files of an "
                                     "earlier run; empty the folder and simulate again",
                                     throng_table_text(table, 0));
        if (!throng_rows_add(rows, MAX(id, 0), time_s, at, throng_table_line(table), error))
            return false;
    }
    throng_import_check_end(path, run);
    return throng_table_finish(table, error);
}

bool throng_import_umans(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    rows->in_seconds = true;
    rows->fps = import->fps;
    if (!g_file_test(rows->path, G_FILE_TEST_IS_DIR))
        return read_person(rows->path, rows, run, error);
    g_autoptr(GPtrArray) files = files_of(rows->path);
    for (guint i = 0; i < files->len; i++)
        if (!read_person(files->pdata[i], rows, run, error))
            return false;
    return files->len ||
           throng_fail(error, "%s: holds no output_N.csv; give the folder that UMANS wrote to", rows->path);
}
