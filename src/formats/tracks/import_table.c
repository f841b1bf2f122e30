/* Tables with a row for each person and moment: plain CSV, Jülich text and ETH. */
#include "formats/tracks/importer.h"
#include "formats/tracks/trajectory_dialect.h"
#include "run/wording.h"

enum {
    NO_IDENTITY = -1 /* the id that trackers give to what they have not confirmed */
};

typedef struct {
    int count, first_line;
} Omission;

typedef struct {
    ThrongTable *table;
    ThrongDialect dialect;
    ThrongRows *rows;
    Omission unplaced, unidentified;
    ThrongPoint earliest, latest; /* frame and time, where a file has both */
} Reader;

static bool omit(Omission *omission, const ThrongTable *table) {
    if (!omission->count++)
        omission->first_line = throng_table_line(table);
    return true;
}

/* The frame, or the time in seconds if the file has no frames. */
static bool read_moment(Reader *reader, double *moment, ThrongError *error) {
    const ThrongDialect *dialect = &reader->dialect;
    int frame = 0;
    double time = 0;
    if ((dialect->frame >= 0 && !throng_table_whole(reader->table, dialect->frame, "the frame", &frame, error)) ||
        (dialect->time >= 0 &&
         !throng_table_time(reader->table, dialect->time, "the time", dialect->seconds, &time, error)))
        return false;
    ThrongPoint both = {frame, time};
    if (both.y < reader->earliest.y)
        reader->earliest = both;
    if (both.y > reader->latest.y)
        reader->latest = both;
    *moment = dialect->frame >= 0 ? both.x : both.y;
    return true;
}

static bool read_z(Reader *reader, ThrongRowPerson *person, ThrongError *error) {
    double z = 0;
    if (person->rows || throng_table_is_missing(reader->table, reader->dialect.z))
        return true;
    if (!throng_table_number(reader->table, reader->dialect.z, "z", &z, error))
        return false;
    person->z_m = (float)(z * reader->rows->metres);
    return isfinite(person->z_m) || throng_table_fail(reader->table, error, "z is %g; correct or remove the row", z);
}

static bool read_row(Reader *reader, ThrongError *error) {
    ThrongTable *table = reader->table;
    const ThrongDialect *dialect = &reader->dialect;
    int id = 0;
    double moment = 0;
    ThrongPoint at;
    if (!throng_table_whole(table, dialect->id, "the id", &id, error) || !read_moment(reader, &moment, error))
        return false;
    if (id == NO_IDENTITY)
        return omit(&reader->unidentified, table);
    if (throng_table_is_missing(table, dialect->x) || throng_table_is_missing(table, dialect->y))
        return omit(&reader->unplaced, table);
    return throng_table_point(table, dialect->x, dialect->y, &at, error) &&
           read_z(reader, throng_rows_person(reader->rows, id), error) &&
           throng_rows_add(reader->rows, id, moment, at, throng_table_line(table), error);
}

static void report(const Omission *omission, const char *lack, ThrongRun *run) {
    if (omission->count)
        throng_run_warn(run, "Left out: %s with %s, the first on line %d.",
                        throng_words_counted(omission->count, "row", "rows").text, lack, omission->first_line);
}

bool throng_import_table(ThrongRows *rows, const ThrongImport *import, ThrongRun *run, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(rows->path, error);
    Reader reader = {.table = table, .rows = rows, .earliest.y = INFINITY, .latest.y = -INFINITY};
    const ThrongDialect *dialect = &reader.dialect;
    if (table && !throng_table_width(table))
        return throng_fail(error, "%s: is not a video, and has no rows of positions; give a video or a trajectory file",
                           rows->path);
    if (!table || !throng_dialect_find(table, rows->format, import, &reader.dialect, run, error))
        return false;
    rows->format = dialect->format;
    rows->unit_assumed = !dialect->metres;
    rows->metres = rows->unit_assumed ? 1 : dialect->metres;
    while (throng_table_next(table))
        if (!read_row(&reader, error))
            return false;
    if (!throng_table_finish(table, error))
        return false;
    if (!rows->rows->len)
        return throng_fail(error, "%s: no row has both a position and an id other than -1; give tracks, not detections",
                           rows->path);
    report(&reader.unplaced, "no position", run);
    report(&reader.unidentified, "the id -1, which marks a detection of no known person", run);
    ThrongPoint span = throng_subtract(reader.latest, reader.earliest);
    rows->in_seconds = dialect->frame < 0;
    rows->fps = dialect->fps || rows->in_seconds ? dialect->fps : round(1000 * span.x / span.y) / 1000;
    return true;
}
