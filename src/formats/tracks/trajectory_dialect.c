#include "formats/tracks/trajectory_dialect.h"

#include "formats/table/number.h"
#include "formats/table/table_layout.h"
#include "formats/tracks/importer.h"

typedef struct {
    const char *name;
    double size;
} Unit;

static const Unit LENGTHS[] = {{"m", 1},      {"cm", 0.01}, {"mm", 0.001}, {"ft", 0.3048},   {"metres", 1},
                               {"meters", 1}, {"metre", 1}, {"meter", 1},  {"feet", 0.3048}, {0}};
static const Unit TIMES[] = {{"", 1},      {"s", 1},     {"sec", 1},   {"seconds", 1}, {"ms", 0.001},
                             {"us", 1e-6}, {"μs", 1e-6}, {"ns", 1e-9}, {"min", 60},    {0}};

static const double SLOWEST_FPS = 0.001;

enum {
    ETH_COLUMNS = 8,
    MOT_COLUMNS = 10
};

/* 0 for a name that is not listed. */
static double size_of(const Unit *units, const char *name) {
    while (units->name && g_ascii_strcasecmp(units->name, name))
        units++;
    return units->size;
}

/* The first group that the pattern captures above the rows, or NULL. The caller frees it. */
static char *stated(const ThrongTable *table, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, throng_table_preamble(table), 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static double stated_fps(const ThrongTable *table) {
    g_autofree char *text =
        stated(table, "(?|(?:frame[ _]?rate|\\bfps)[ \\t:=,;\"]*(\\d+(?:[.,]\\d+)?)|(\\d+(?:[.,]\\d+)?) ?fps\\b)");
    double fps = 0;
    char mark = 0;
    return text && throng_number_parse(text, &fps, &mark) && fps >= SLOWEST_FPS && fps <= THRONG_FASTEST_FPS ? fps : 0;
}

static void find_named_columns(ThrongTable *table, ThrongDialect *dialect) {
    dialect->x = throng_table_column(table, "world_x|x_world|x|pos_x|position_x|x_pos|x_position|x_pid*");
    dialect->y = throng_table_column(table, "world_y|y_world|y|pos_y|position_y|y_pos|y_position|y_pid*");
    dialect->z = throng_table_column(table, "z|pos_z|position_z");
    dialect->id = throng_table_column(table, "track_id|trackid|person_id|pedestrian_id|pedestrianid|ped_id|agent_id|"
                                             "persid|id|track|person|pedestrian|agent");
    dialect->frame = throng_table_column(table, THRONG_FRAME_NAMES "|timestep");
    dialect->time = throng_table_column(table, "time|t|timestamp|datetime|date_time|seconds|simtime|simtime_pid*");
}

static const char *missing_column(const ThrongDialect *dialect) {
    if (dialect->x < 0 || dialect->y < 0)
        return dialect->x < 0 ? "x" : "y";
    return dialect->id < 0 ? "id" : MAX(dialect->frame, dialect->time) < 0 ? "frame or time" : NULL;
}

/* By its name, or else by its number from 1. Negative if the table has none such. */
static int column_called(ThrongTable *table, const char *text) {
    g_autofree char *name = throng_column_name(text);
    int column = throng_table_column(table, name);
    gint64 number = 0;
    return column < 0 && g_ascii_string_to_signed(text, 10, 1, throng_table_columns(table), &number, NULL)
               ? (int)number - 1
               : column;
}

/* Each item of the list is "role=column", or the role of the column in its own place, with "-" for none. */
static bool choose_columns(ThrongTable *table, const char *list, ThrongDialect *dialect, ThrongError *error) {
    static const char *const roles[] = {"id", "x", "y", "z", "frame", "time"};
    enum {
        FRAME = 4,
        TIME,
        ROLES
    };
    int *columns[ROLES] = {&dialect->id, &dialect->x, &dialect->y, &dialect->z, &dialect->frame, &dialect->time};
    bool chosen[ROLES] = {false};
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (int i = 0; items[i]; i++) {
        g_auto(GStrv) sides = g_strsplit(*items[i] ? items[i] : "-", "=", 2);
        int role = 0;
        while (role < ROLES && g_ascii_strcasecmp(g_strstrip(sides[0]), roles[role]))
            role++;
        if (g_str_equal(sides[0], "-"))
            continue;
        if (role == ROLES || chosen[role])
            return throng_misuse(error,
                                 "--columns cannot have \"%s\" there; give each of id, frame or time, x and y once, "
                                 "as id=agent,time=t,x=3,y=4 or in the file's order as frame,id,-,x,y",
                                 sides[0]);
        int column = sides[1] ? column_called(table, g_strstrip(sides[1])) : i;
        if (column < 0 || column >= throng_table_columns(table))
            return throng_table_fail(table, error, "none of the %d columns is \"%s\"; correct --columns",
                                     throng_table_columns(table), items[i]);
        for (int other = 0; other < ROLES; other++)
            *columns[other] = *columns[other] == column ? -1 : *columns[other];
        *columns[role] = column;
        chosen[role] = true;
    }
    if (chosen[TIME] && !chosen[FRAME])
        dialect->frame = -1;
    dialect->format = "csv";
    return !missing_column(dialect) ||
           throng_table_fail(table, error, "no column is left for %s; add it to --columns", missing_column(dialect));
}

static bool place_columns(ThrongTable *table, const char *format, ThrongDialect *dialect, ThrongError *error) {
    int width = throng_table_width(table);
    if (g_str_equal(format, "juelich") && width >= 4)
        *dialect = (ThrongDialect){"juelich", .id = 0, .frame = 1, .time = -1, .x = 2, .y = 3, .z = width > 4 ? 4 : -1};
    else if (g_str_equal(format, "eth") && (width == ETH_COLUMNS || width == 4))
        *dialect = (ThrongDialect){"eth", .id = 1, .frame = 0, .time = -1, .x = 2, .y = width > 4 ? 4 : 3, .z = -1};
    else
        return throng_table_fail(table, error, "the row has %d cells, but %s has %s; check --format", width, format,
                                 *format == 'e' ? "frame, id, x, z, y, vx, vz, vy" : "id, frame, x, y, z");
    return true;
}

static bool find_columns(ThrongTable *table, const char *format, ThrongDialect *dialect, ThrongError *error) {
    const char *missing = missing_column(dialect);
    bool is_commented = *throng_table_preamble(table) == '#';
    if (!missing) {
        dialect->format = format ? format : is_commented ? "juelich" : "csv";
        return true;
    }
    bool partly_named = MAX(dialect->x, MAX(dialect->id, dialect->frame)) >= 0;
    if (format ? !g_str_equal(format, "juelich") && !g_str_equal(format, "eth") : partly_named)
        return throng_table_fail(table, error,
                                 "no column is named %s; put a header such as id,frame,x,y right above the rows, with "
                                 "a name for each cell, or add --columns",
                                 missing);
    if (!format && is_commented && strstr(throng_table_preamble(table), "framerate"))
        format = "juelich";
    if (format)
        return place_columns(table, format, dialect, error);
    if (throng_table_width(table) == MOT_COLUMNS)
        return throng_table_fail(table, error,
                                 "these look like MOTChallenge boxes; analyse the video, and give them "
                                 "with --detections");
    return throng_table_fail(table, error,
                             "the columns have no names; add --format juelich (id frame x y z) or --format eth (frame "
                             "id x z y ...), --columns, or a header such as id,frame,x,y");
}

static bool find_unit(const ThrongTable *table, const char *given, ThrongDialect *dialect, ThrongRun *run,
                      ThrongError *error) {
    g_autofree char *remark =
        stated(table, "(?|\\bx/|\\(in |\\b(?:coordinates?|positions?|units?)\\b[^\\n]{0,200}?\\bin |"
                      "\\bunits?[ :=]+)(mm|cm|m|ft)\\b");
    const char *unit = throng_table_unit(table, dialect->x), *unit_y = throng_table_unit(table, dialect->y);
    if (*unit && *unit_y && !g_str_equal(unit, unit_y))
        return throng_table_fail(table, error, "x is in %s but y is in %s; give both in one unit", unit, unit_y);
    if (!*unit)
        unit = *unit_y ? unit_y : remark ? remark : "";
    dialect->metres = size_of(LENGTHS, given ? given : unit);
    if (!given && *unit && !dialect->metres)
        return throng_table_fail(table, error, "x is in \"%s\"; give ground positions in m, cm, mm or ft", unit);
    if (given && *unit && size_of(LENGTHS, unit) != dialect->metres)
        throng_run_warn(run, "The file says that its positions are in %s; they were read as %s, as --unit asks.", unit,
                        given);
    if (!dialect->metres && (g_str_equal(dialect->format, "eth") || g_str_equal(dialect->format, "vadere")))
        dialect->metres = 1;
    return true;
}

static bool find_clock(const ThrongTable *table, const ThrongImport *import, ThrongDialect *dialect, ThrongRun *run,
                       ThrongError *error) {
    dialect->fps = throng_import_fps(stated_fps(table), import, run);
    if (dialect->frame >= 0 && dialect->fps > 0)
        dialect->time = -1;
    if (dialect->time < 0)
        return dialect->fps > 0 ||
               throng_table_fail(table, error,
                                 "the file does not state its frame rate; add --fps 16 (or whatever it is)");
    const char *unit = throng_table_unit(table, dialect->time);
    dialect->seconds = size_of(TIMES, unit);
    return dialect->seconds > 0 || throng_table_fail(table, error, "the time is in \"%s\"; give it in s or ms", unit);
}

double throng_unit_metres(const char *name) {
    return size_of(LENGTHS, name);
}

bool throng_dialect_find(ThrongTable *table, const char *format, const ThrongImport *import, ThrongDialect *dialect,
                         ThrongRun *run, ThrongError *error) {
    if (strstr(throng_table_preamble(table), THRONG_ESTIMATED_REMARK))
        throng_run_warn(run, "These positions come from an estimated scale, so lengths, speeds and densities are "
                             "estimates too.");
    find_named_columns(table, dialect);
    return (import->columns ? choose_columns(table, import->columns, dialect, error)
                            : find_columns(table, format, dialect, error)) &&
           find_unit(table, import->unit, dialect, run, error) && find_clock(table, import, dialect, run, error);
}
