/* Vadere's postvis.traj, in which a row is a footstep: from one place at one time to another at a later one. */
#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/table/table.h"
#include "formats/tracks/importer.h"

/* Footsteps keep no common clock, so we choose one. */
static const double FPS = 10;
static const double SAME_MOMENT_S = 1e-6;

enum {
    ID,
    START_S,
    END_S,
    START_X,
    START_Y,
    END_X,
    END_Y,
    COLUMNS
};
/* Vadere appends the number of the processor that wrote a column. */
static const char *const NAMES[COLUMNS] = {"pedestrianid", "simtime*", "endtime*", "startx*",
                                           "starty*",      "endx*",    "endy*"};

/* Vadere copies the scenario to each output folder, and our export keeps its record in the description. */
static bool read_record(ThrongRows *rows, ThrongError *error) {
    g_autofree char *folder = g_path_get_dirname(rows->path);
    g_autoptr(GPtrArray) scenarios = throng_files_ending(folder, ".scenario");
    ThrongError ignored;
    g_autoptr(json_t) scenario =
        scenarios->len == 1 ? throng_json_load(scenarios->pdata[0], THRONG_MOST_SCENARIO_MB, &ignored) : NULL;
    return !scenario || throng_shift_parse(json_string_value(json_object_get(scenario, "description")), rows->format,
                                           scenarios->pdata[0], &rows->shift, error);
}

/* `ends` has, for each person, the index of the row for the end of their last step. */
static bool read_step(ThrongTable *table, const int *columns, GArray *ends, ThrongRows *rows, ThrongError *error) {
    int id = 0, line = throng_table_line(table);
    double start_s = 0, end_s = 0;
    ThrongPoint from, to;
    if (!throng_table_whole(table, columns[ID], "pedestrianId", &id, error) ||
        !throng_table_number(table, columns[START_S], "simTime", &start_s, error) ||
        !throng_table_number(table, columns[END_S], "endTime", &end_s, error) ||
        !throng_table_point(table, columns[START_X], columns[START_Y], &from, error) ||
        !throng_table_point(table, columns[END_X], columns[END_Y], &to, error))
        return false;
    if (end_s < start_s)
        return throng_table_fail(table, error, "the step ends before it begins; correct or remove the row");
    if (!throng_rows_add(rows, id, start_s, from, line, error))
        return false;
    const ThrongRow *start = &g_array_index(rows->rows, ThrongRow, rows->rows->len - 1);
    guint *last = &g_array_index(g_array_set_size(ends, rows->people->len), guint, start->person);
    /* A step that runs up to the next, or is cut short by it, ends where that one begins. */
    ThrongRow *end = &g_array_index(rows->rows, ThrongRow, *last);
    if (*last && end[-1].frame < start_s && end->frame > start_s - SAME_MOMENT_S)
        *end = *start;
    *last = end_s > start_s ? rows->rows->len : 0;
    return !*last || throng_rows_add(rows, id, end_s, to, line, error);
}

bool throng_import_vadere(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(rows->path, error);
    if (!table || !read_record(rows, error))
        return false;
    throng_import_check_end(rows->path, run);
    /* Older versions wrote a row for each time step. */
    if (throng_table_column(table, "timestep") >= 0)
        return throng_import_table(rows, import, run, error);
    int columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++) {
        columns[i] = throng_table_column(table, NAMES[i]);
        if (columns[i] < 0 && throng_table_width(table))
            return throng_table_fail(table, error,
                                     "no column is named %.*s; give the postvis.traj that Vadere's "
                                     "FootStepProcessor writes",
                                     (int)strcspn(NAMES[i], "*"), NAMES[i]);
    }
    g_autoptr(GArray) ends = g_array_new(FALSE, TRUE, sizeof(guint));
    while (throng_table_next(table))
        if (!read_step(table, columns, ends, rows, error))
            return false;
    rows->in_seconds = rows->is_unbroken = true;
    rows->fps = import->fps > 0 ? import->fps : FPS;
    return throng_table_finish(table, error);
}
