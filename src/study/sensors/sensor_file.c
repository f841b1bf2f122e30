#include "study/sensors/sensor_file.h"

#include "core/files/spill.h"
#include "formats/table/number.h"
#include "study/sensors/sensor_columns.h"
#include "study/sensors/sensor_makers.h"
#include "study/sensors/sensor_units.h"

enum {
    ROWS_AT_ONCE = 512
};

struct ThrongSignals {
    ThrongSensorLayout layout;
    ThrongSensorColumns columns;
    char *unused;
    ThrongSensorClock clock;
    ThrongSensorUnits units;
    ThrongSpill *readings; /* as the file has them */
    double lowest_marker, highest_marker;
};

/* Empatica's wristbands write the time of the start and then the rate, above a single column of samples. */
static bool read_rate_above(ThrongSensorClock *clock, ThrongTable *table) {
    ThrongError ignored;
    return throng_table_width(table) == 1 && !throng_table_has_header(table) && throng_table_next(table) &&
           throng_table_number(table, 0, "", &clock->start_s, &ignored) && clock->start_s > 1e9 &&
           throng_table_next(table) && throng_table_number(table, 0, "", &clock->rate_hz, &ignored) &&
           clock->rate_hz > 0;
}

static bool is_marked(const ThrongTable *table, int column, const json_t *value) {
    const char *text = throng_table_text(table, column);
    double number = 0;
    char mark = 0;
    return json_is_string(value) ? !g_ascii_strcasecmp(text, json_string_value(value))
                                 : throng_number_parse(text, &number, &mark) && number == json_number_value(value);
}

/* Words stand for 1 and 0 in a column of markers or of validity. */
static double level_of(const ThrongTable *table, int column, bool words_count) {
    static const char *const yes[] = {"true", "valid", "yes", NULL};
    const char *text = throng_table_text(table, column);
    double number = 0;
    char mark = 0;
    if (throng_number_parse(text, &number, &mark))
        return number;
    g_autofree char *word = g_ascii_strdown(text, -1);
    return words_count ? !throng_table_is_missing(table, column) && !g_str_equal(word, "false")
                       : g_strv_contains(yes, word);
}

static bool read_value(ThrongSignals *signals, ThrongTable *table, ThrongChannel channel, double *value,
                       ThrongError *error) {
    int column = signals->columns.of[channel];
    const json_t *wanted = signals->layout.sensor.marker_value;
    *value = NAN;
    if (column < 0)
        return true;
    if (channel == THRONG_CHANNEL_MARKER)
        *value = wanted ? is_marked(table, column, wanted) : level_of(table, column, true);
    else if (throng_table_is_missing(table, column) || g_str_equal(throng_table_text(table, column), "."))
        return true;
    else if (channel == THRONG_CHANNEL_GAZE_VALID)
        *value = level_of(table, column, false);
    else
        return throng_table_number(table, column, throng_channel_name(channel), value, error);
    return true;
}

/* A list of intervals between beats is its own clock. */
static void add_interval(ThrongSensorClock *clock, double interval) {
    clock->last_s += isnan(interval) ? 0 : fabs(throng_interval_in_seconds(interval));
    clock->rows++;
}

static bool read_rows(ThrongSignals *signals, ThrongTable *table, ThrongError *error) {
    ThrongSensorClock *clock = &signals->clock;
    bool has_clock = clock->column >= 0 || clock->rate_hz > 0;
    if (!has_clock && !throng_signals_have(signals, THRONG_CHANNEL_INTERVAL) && !read_rate_above(clock, table))
        return throng_table_fail(table, error,
                                 "no column holds the time; add the \"rate_hz\" of its rows to the file's entry among "
                                 "the sensors, or name the \"time\" in \"columns\"");
    if (signals->layout.has_extra_row)
        throng_table_next(table);
    clock->start_s += signals->layout.origin_s;
    while (throng_table_next(table)) {
        ThrongReading reading;
        for (int channel = 0; channel < THRONG_CHANNEL_TIME; channel++)
            if (!read_value(signals, table, channel, &reading.values[channel], error))
                return false;
        if (!throng_table_is_missing(table, signals->columns.blink))
            reading.values[THRONG_CHANNEL_GAZE_VALID] = 0;
        if (clock->column < 0 && !clock->rate_hz)
            add_interval(clock, reading.values[THRONG_CHANNEL_INTERVAL]);
        else if (!throng_sensor_clock_tick(clock, table, error))
            return false;
        reading.time_s = clock->last_s;
        signals->lowest_marker = fmin(signals->lowest_marker, reading.values[THRONG_CHANNEL_MARKER]);
        signals->highest_marker = fmax(signals->highest_marker, reading.values[THRONG_CHANNEL_MARKER]);
        throng_sensor_units_note(&signals->units, reading.values);
        throng_spill_append(signals->readings, &reading, sizeof reading);
    }
    return throng_table_finish(table, error) && throng_spill_check(signals->readings, error);
}

ThrongSignals *throng_signals_read(const char *path, const ThrongSensor *sensor, ThrongError *error) {
    g_autoptr(ThrongTable) table = throng_table_open(path, error);
    if (!table)
        return NULL;
    if (!throng_table_width(table)) {
        throng_fail(error, "%s: has no rows of numbers; export the signals as CSV", path);
        return NULL;
    }
    g_autoptr(ThrongSignals) signals = g_new0(ThrongSignals, 1);
    *signals = (ThrongSignals){.layout = throng_sensor_layout(path, table, sensor),
                               .readings = throng_spill_new(),
                               .lowest_marker = NAN,
                               .highest_marker = NAN};
    sensor = &signals->layout.sensor;
    bool done =
        throng_sensor_columns_find(&signals->columns, table, sensor, error) &&
        throng_sensor_units_find(&signals->units, table, signals->columns.of, sensor, error) &&
        throng_sensor_clock_start(&signals->clock, table, signals->columns.of[THRONG_CHANNEL_TIME], sensor, error) &&
        read_rows(signals, table, error) && throng_sensor_clock_check(&signals->clock, path, error) &&
        throng_sensor_units_check(&signals->units, path, error);
    signals->unused = done ? throng_sensor_columns_unused(&signals->columns, table) : NULL;
    return done ? g_steal_pointer(&signals) : NULL;
}

void throng_signals_free(ThrongSignals *signals) {
    if (!signals)
        return;
    throng_spill_free(signals->readings);
    g_free(signals->unused);
    g_free(signals);
}

bool throng_signals_have(const ThrongSignals *signals, ThrongChannel channel) {
    return signals->columns.of[channel] >= 0;
}

const char *throng_signals_unused(const ThrongSignals *signals) {
    return signals->unused;
}

const ThrongSensorClock *throng_signals_clock(const ThrongSignals *signals) {
    return &signals->clock;
}

static void load(const ThrongSignals *signals, int first, int count, ThrongReading *readings) {
    throng_spill_read(signals->readings, (int64_t)first * (int64_t)sizeof *readings, readings,
                      count * sizeof *readings);
}

/* A level has changed once it is two thirds of the way across, so that noise half way makes no markers. */
GArray *throng_signals_markers(const ThrongSignals *signals) {
    GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autofree ThrongReading *part = g_new(ThrongReading, ROWS_AT_ONCE);
    double range = signals->highest_marker - signals->lowest_marker;
    bool has_value = signals->layout.sensor.marker_value != NULL, rests_high = false, is_on = false;
    for (int i = 0; i < signals->clock.rows && range > 0; i++) {
        if (i % ROWS_AT_ONCE == 0)
            load(signals, i, MIN(ROWS_AT_ONCE, signals->clock.rows - i), part);
        const ThrongReading *reading = &part[i % ROWS_AT_ONCE];
        double level = (reading->values[THRONG_CHANNEL_MARKER] - signals->lowest_marker) / range;
        rests_high = i ? rests_high : !has_value && level > 0.5;
        bool was_on = is_on;
        is_on = (rests_high ? 1 - level : level) > (was_on ? 1 / 3.0 : 2 / 3.0);
        if (is_on && !was_on)
            g_array_append_val(times, reading->time_s);
    }
    return times;
}

static int first_from(const ThrongSignals *signals, double time_s) {
    int low = 0, high = signals->clock.rows;
    while (low < high) {
        ThrongReading middle;
        load(signals, low + (high - low) / 2, 1, &middle);
        if (middle.time_s < time_s)
            low += (high - low) / 2 + 1;
        else
            high = low + (high - low) / 2;
    }
    return low;
}

/* A packet's samples take the file's mean step each where the next packet was lost. */
static void spread_packets(ThrongReading *readings, int count, double step_s) {
    for (int first = 0, end = 1; first < count; first = end++) {
        while (end < count && readings[end].time_s == readings[first].time_s)
            end++;
        double each_s = end < count ? (readings[end].time_s - readings[first].time_s) / (end - first) : INFINITY;
        for (int i = first + 1; i < end; i++)
            readings[i].time_s += (i - first) * (each_s < 1.5 * step_s ? each_s : step_s);
    }
}

GArray *throng_signals_between(const ThrongSignals *signals, double from_s, double to_s) {
    const ThrongSensorClock *clock = &signals->clock;
    int first = first_from(signals, from_s), count = MAX(first_from(signals, to_s) - first, 0);
    GArray *readings = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(ThrongReading)), count);
    ThrongReading *all = (ThrongReading *)readings->data;
    if (count)
        load(signals, first, count, all);
    spread_packets(all, count, (clock->last_s - clock->first_s) / (clock->rows - 1));
    for (int i = 0; i < count; i++)
        throng_sensor_units_apply(&signals->units, all[i].values);
    return readings;
}
