#include "study/sensors/sensor_clock.h"

#include "run/wording.h"

/* A step of 0.5 or more may as well be milliseconds, at up to 2 kHz; one below 0.0002 may be minutes. */
static const double LONGEST_PLAIN_STEP = 0.45, SHORTEST_PLAIN_STEP = 2e-4;
/* Seconds since 1970, from 2001 to 2096. A device's microseconds may be as many, but take larger steps. */
static const double EARLIEST_DATE_S = 1e9, LATEST_DATE_S = 4e9, LONGEST_DATED_STEP = 30;

static const double LONGEST_DOUBT_S = 0.25;

static double unit_in_seconds(const char *unit) {
    static const struct {
        const char *names;
        double seconds;
    } UNITS[] = {{" s sec secs seconds ", 1},
                 {" ms msec millisec milliseconds ", 1e-3},
                 {" us µs μs usec microsec microseconds ", 1e-6},
                 {" ns nanoseconds ", 1e-9},
                 {" min minutes ", 60}};
    g_autofree char *lower = g_ascii_strdown(unit, -1), *word = g_strconcat(" ", lower, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
        if (strstr(UNITS[i].names, word))
            return UNITS[i].seconds;
    return 0;
}

/* The table's rows begin with its first numbers, but samples that were lost before those took their time too. */
static void count_lost_rows(ThrongSensorClock *clock, const ThrongTable *table) {
    g_auto(GStrv) lines = g_strsplit(throng_table_preamble(table), "\n", -1);
    for (int i = (int)g_strv_length(lines) - 2; i >= 0; i--) {
        if (!lines[i][strspn(lines[i], " \t,;|\"")])
            clock->empty_lines++;
        else if (g_regex_match_simple("^([ \t,;|\"]|nan|#?n/?a|null)*$", lines[i], G_REGEX_RAW, 0))
            clock->start_s += 1 / clock->rate_hz;
        else
            return;
    }
    clock->empty_lines = 0;
}

bool throng_sensor_clock_start(ThrongSensorClock *clock, ThrongTable *table, int column, const ThrongSensor *sensor,
                               ThrongError *error) {
    const char *unit = sensor->time_unit ? sensor->time_unit : throng_table_unit(table, column);
    *clock = (ThrongSensorClock){.column = column, .rate_hz = sensor->rate_hz, .unit_s = unit_in_seconds(unit)};
    if (column < 0 && clock->rate_hz > 0)
        count_lost_rows(clock, table);
    return !sensor->time_unit || clock->unit_s ||
           throng_table_fail(table, error, "its \"time_unit\" is \"%.20s\"; give s, ms, us, ns or min", unit);
}

static ThrongSensorTimeKind stamp_of(const char *text) {
    const char *colon = strchr(text, ':');
    if (!colon)
        return THRONG_SENSOR_TIME_NUMBER;
    if (colon - text <= 2)
        return THRONG_SENSOR_TIME_OF_DAY;
    return strpbrk(colon, "Z+-") ? THRONG_SENSOR_TIME_DATE : THRONG_SENSOR_TIME_LOCAL_DATE;
}

static bool read_time(ThrongSensorClock *clock, ThrongTable *table, double *time_s, ThrongError *error) {
    const char *text = throng_table_text(table, clock->column);
    clock->stamp = clock->rows ? clock->stamp : stamp_of(text);
    return throng_table_time(table, clock->column, "the time", clock->unit_s ? clock->unit_s : 1, time_s, error) &&
           (stamp_of(text) == clock->stamp ||
            throng_table_fail(table, error, "the time is \"%.40s\"; write it as the first row does", text));
}

/* Where rows are counted, empty ones may be lost samples, which would shift all that follows. */
static bool check_lines(ThrongSensorClock *clock, const ThrongTable *table, int lines, ThrongError *error) {
    clock->lines_a_row = clock->rows == 1 ? MIN(lines, 2) : MIN(lines, clock->lines_a_row);
    clock->empty_lines += lines - clock->lines_a_row;
    return clock->empty_lines <= fmax(LONGEST_DOUBT_S * clock->rate_hz, 1) ||
           throng_table_fail(table, error,
                             "the file has no times, and %d empty rows up to here; write NaN in those that are lost "
                             "samples, and remove the others",
                             clock->empty_lines);
}

bool throng_sensor_clock_tick(ThrongSensorClock *clock, ThrongTable *table, ThrongError *error) {
    double time_s = clock->start_s + clock->rows / clock->rate_hz;
    if (clock->column >= 0 && !read_time(clock, table, &time_s, error))
        return false;
    time_s += clock->column >= 0 ? clock->start_s : 0;
    if (clock->rows && time_s < clock->last_s)
        return throng_table_fail(
            table, error, "the time goes back, to %.40s; sort the rows, or give each recording a file of its own",
            throng_table_text(table, clock->column));
    int line = throng_table_line(table);
    if (clock->column < 0 && clock->rows && !check_lines(clock, table, line - clock->line, error))
        return false;
    clock->line = line;
    clock->first_s = clock->rows++ ? clock->first_s : time_s;
    clock->last_s = time_s;
    return true;
}

bool throng_sensor_clock_check(const ThrongSensorClock *clock, const char *path, ThrongError *error) {
    double step = (clock->last_s - clock->first_s) / MAX(clock->rows - 1, 1);
    bool is_dated = clock->first_s > EARLIEST_DATE_S && clock->first_s < LATEST_DATE_S && step < LONGEST_DATED_STEP;
    if (step <= 0)
        return throng_fail(error, "%s: no time passes in it; a signal needs many rows, with times that rise", path);
    return clock->column < 0 || clock->stamp != THRONG_SENSOR_TIME_NUMBER || clock->unit_s || is_dated ||
           (step > SHORTEST_PLAIN_STEP && step < LONGEST_PLAIN_STEP) ||
           throng_fail(error,
                       "%s: its times step by %s, and have no unit; add \"time_unit\": \"ms\" (or s, us, ns, min) to "
                       "its entry among the sensors",
                       path, throng_words_number(step, step < 0.1 ? 6 : 1).text);
}
