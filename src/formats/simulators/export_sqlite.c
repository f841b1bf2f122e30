/* Trajectories as JuPedSim's SQLite file, in version 2, which both its released reader and PedPy take. Frames count
 * from 0, and the empty ones are listed too. */
#include "formats/simulators/database.h"
#include "formats/simulators/export.h"

static const double HEADING_S = 0.25;

static const char TABLES[] = "PRAGMA journal_mode = OFF; BEGIN;"
                             "CREATE TABLE trajectory_data (frame INTEGER NOT NULL, id INTEGER NOT NULL, pos_x REAL "
                             "NOT NULL, pos_y REAL NOT NULL,"
                             " ori_x REAL NOT NULL, ori_y REAL NOT NULL);"
                             "CREATE TABLE metadata (key TEXT NOT NULL PRIMARY KEY, value TEXT NOT NULL);"
                             "CREATE TABLE geometry (hash INTEGER NOT NULL, wkt TEXT NOT NULL);"
                             "CREATE TABLE frame_data (frame INTEGER NOT NULL, geometry_hash INTEGER NOT NULL);";
static const char INDICES[] = "CREATE INDEX frame_id_idx ON trajectory_data (frame, id);"
                              "CREATE UNIQUE INDEX geometry_hash ON geometry (hash); COMMIT;";

static bool execute(sqlite3 *database, const char *commands) {
    return sqlite3_exec(database, commands, NULL, NULL, NULL) == SQLITE_OK;
}

static char *floor_of(const ThrongExport *export) {
    const ThrongShift *shift = &export->shift;
    if (shift->has_walls)
        return g_strdup(export->run ? export->run->site.walkable_wkt : export->scenario->site.walkable_wkt);
    throng_export_note(export, "The run has no walls, so the file's geometry is a rectangle round the tracks.");
    g_autoptr(ThrongShape) frame =
        GEOSGeom_createRectangle_r(throng_geos(), shift->low.x, shift->low.y, shift->high.x, shift->high.y);
    return throng_shape_wkt(frame);
}

/* SQLite's own printf ignores the locale. */
static bool describe(sqlite3 *database, const ThrongExport *export) {
    const ThrongShift *shift = &export->shift;
    g_autofree char *wkt = floor_of(export);
    char *commands = sqlite3_mprintf(
        "INSERT INTO metadata VALUES ('version', '2'), ('fps', '%.10g'), ('xmin', '%.4f'), ('xmax', '%.4f'),"
        " ('ymin', '%.4f'), ('ymax', '%.4f'), (%Q, %Q);"
        "INSERT INTO geometry VALUES (1, %Q);"
        "WITH RECURSIVE frames (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM frames WHERE n < %d)"
        " INSERT INTO frame_data SELECT n, 1 FROM frames;",
        throng_tracks_clock(export->tracks).fps, shift->low.x, shift->high.x, shift->low.y, shift->high.y,
        THRONG_DATABASE_SHIFT, export->record, wkt, export->last_frame - export->first_frame);
    bool done = commands && execute(database, commands);
    sqlite3_free(commands);
    return done;
}

/* People face the way that they walk, and keep facing so when they stop. */
static bool insert_track(sqlite3_stmt *insert, const ThrongExport *export, const ThrongTrack *track) {
    double fps = throng_tracks_clock(export->tracks).fps;
    ThrongPoint heading = {1, 0};
    for (int i = 0; i < track->count; i++) {
        ThrongPoint velocity = throng_track_velocity(track, track->first_frame + i, (int)ceil(HEADING_S * fps), fps);
        if (throng_length(velocity) > 0)
            heading = throng_scale(velocity, 1 / throng_length(velocity));
        const double cells[] = {track->first_frame + i - export->first_frame,
                                track->id,
                                track->at[i].x,
                                track->at[i].y,
                                heading.x,
                                heading.y};
        for (int k = 0; k < (int)G_N_ELEMENTS(cells); k++)
            sqlite3_bind_double(insert, k + 1, cells[k]);
        if (sqlite3_step(insert) != SQLITE_DONE || sqlite3_reset(insert) != SQLITE_OK)
            return false;
    }
    return true;
}

static bool insert_tracks(sqlite3 *database, const ThrongExport *export) {
    g_autoptr(sqlite3_stmt) insert =
        throng_database_prepare(database, "INSERT INTO trajectory_data VALUES (?, ?, ?, ?, ?, ?)");
    bool done = insert != NULL;
    for (int i = 0; done && i < throng_tracks_count(export->tracks); i++) {
        ThrongTrack track = throng_export_track(export, i);
        done = insert_track(insert, export, &track);
        throng_track_clear(&track);
    }
    return done;
}

bool throng_export_sqlite(const ThrongExport *export, ThrongError *error) {
    g_autofree char *path = throng_output_path(export->output, NULL);
    g_autoptr(sqlite3) database = NULL;
    return (throng_database_open(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, &database) == SQLITE_OK &&
            execute(database, TABLES) && describe(database, export) && insert_tracks(database, export) &&
            execute(database, INDICES)) ||
           throng_fail(error, "%s: cannot write there (%s); choose a folder that you may write to and that has room",
                       export->name, sqlite3_errmsg(database));
}
