/* JuPedSim's SQLite files, of versions 1 to 3. They are only read: JuPedSim's own reader upgrades them in place. */
#include "core/limits.h"
#include "formats/simulators/database.h"
#include "formats/table/number.h"
#include "formats/tracks/importer.h"
#include "run/wording.h"

enum {
    NEWEST_VERSION = 3,
    FRAMES_A_COMMIT = 100,
};

static bool unreadable(sqlite3 *database, const char *path, ThrongError *error) {
    int cause = sqlite3_errcode(database);
    return throng_fail(error, "%s: cannot be read as JuPedSim's trajectories (%s); %s", path, sqlite3_errmsg(database),
                       cause == SQLITE_CORRUPT ? "it was cut off or damaged, so copy or simulate it again"
                       : cause == SQLITE_BUSY  ? "wait for the simulation to end"
                                               : "check the name and --format");
}

/* The first cell of the answer, or NULL. The caller frees it. */
static char *ask(sqlite3 *database, const char *query) {
    g_autoptr(sqlite3_stmt) statement = throng_database_prepare(database, query);
    return sqlite3_step(statement) == SQLITE_ROW ? g_strdup((const char *)sqlite3_column_text(statement, 0)) : NULL;
}

/* 0 if there is none. */
static double ask_number(sqlite3 *database, const char *query) {
    g_autofree char *text = ask(database, query);
    double value = 0;
    char mark = 0;
    return text && throng_number_parse(text, &value, &mark) ? value : 0;
}

static bool read_row(sqlite3_stmt *statement, int number, ThrongRows *rows, ThrongError *error) {
    static const char *const names[] = {"id", "frame", "pos_x", "pos_y"};
    double cells[4];
    for (int i = 0; i < 4; i++) {
        int type = sqlite3_column_type(statement, i);
        cells[i] = sqlite3_column_double(statement, i);
        if ((type != SQLITE_INTEGER && type != SQLITE_FLOAT) || !(fabs(cells[i]) <= THRONG_LARGEST_WHOLE))
            return throng_fail(
                error, "%s: %s in row %d of trajectory_data is no number, or too large; correct or remove the row",
                rows->path, names[i], number);
    }
    return throng_rows_add(rows, (int)cells[0], cells[1], (ThrongPoint){cells[2], cells[3]}, number, error);
}

static bool read_positions(sqlite3 *database, ThrongRows *rows, ThrongError *error) {
    g_autoptr(sqlite3_stmt) statement =
        throng_database_prepare(database, "SELECT id, frame, pos_x, pos_y FROM trajectory_data");
    if (!statement)
        return unreadable(database, rows->path, error);
    int outcome = 0;
    for (int number = 1; (outcome = sqlite3_step(statement)) == SQLITE_ROW; number++)
        if (!read_row(statement, number, rows, error))
            return false;
    return outcome == SQLITE_DONE || unreadable(database, rows->path, error);
}

/* Walls that change during the run are left out. */
static void read_walls(sqlite3 *database, ThrongRows *rows) {
    g_autofree char *wkt = ask(database, "SELECT wkt FROM geometry WHERE (SELECT count(*) FROM geometry) = 1");
    g_autoptr(ThrongShape) parts = wkt && rows->metres == 1 ? throng_shape_read(wkt) : NULL;
    g_autoptr(ThrongShape) whole = parts ? GEOSUnaryUnion_r(throng_geos(), parts) : NULL;
    g_autofree char *fault = throng_shape_fault(whole);
    if (!fault)
        rows->walkable = g_steal_pointer(&whole);
}

static void check_end(sqlite3 *database, ThrongRun *run) {
    double last = ask_number(database, "SELECT max(frame) FROM trajectory_data");
    if (fmod(last + 1, FRAMES_A_COMMIT) == 0 && last >= ask_number(database, "SELECT max(frame) FROM frame_data"))
        throng_run_warn(run,
                        "The file ends after exactly %s frames with people still there, as it does when JuPedSim's "
                        "writer is not closed: up to %d more may be lost. Call close() on the writer.",
                        throng_words_number(last + 1, 0).text, FRAMES_A_COMMIT - 1);
}

bool throng_import_jupedsim(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    g_autoptr(sqlite3) database = NULL;
    if (throng_database_open(rows->path, SQLITE_OPEN_READONLY, &database) != SQLITE_OK)
        return unreadable(database, rows->path, error);
    /* JuPedSim writes tables only, and a view may compute for ever. */
    sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    double version = ask_number(database, "SELECT value FROM metadata WHERE key = 'version'");
    if (version > NEWEST_VERSION)
        return throng_fail(error,
                           "%s: has version %.0f of JuPedSim's format, and this Throng reads up to %d; use a newer one",
                           rows->path, version, NEWEST_VERSION);
    g_autofree char *record = ask(database, "SELECT value FROM metadata WHERE key = '" THRONG_DATABASE_SHIFT "'");
    if (!throng_shift_parse(record, rows->format, rows->path, &rows->shift, error) ||
        !read_positions(database, rows, error))
        return false;
    rows->fps = throng_import_fps(ask_number(database, "SELECT value FROM metadata WHERE key = 'fps'"), import, run);
    read_walls(database, rows);
    /* The record is added last, so a file that has it is whole. */
    if (!record)
        check_end(database, run);
    return rows->fps > 0 ||
           throng_fail(error, "%s: its metadata state no fps; add --fps 25 (or whatever it is)", rows->path);
}
