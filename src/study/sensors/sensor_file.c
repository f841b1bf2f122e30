#include "study/sensors/sensor_file.h"

#include "core/files/spill.h"
#include "formats/table/number.h"
#include "formats/table/table_layout.h"
#include "study/sensors/sensor_units.h"

enum {
    ROWS_AT_ONCE = 512
};

/* Only names that leave no doubt: "pulse" may be a wave or a rate, and "validity" is 0 for good on some trackers. */
static const char *const USUAL_NAMES[THRONG_CHANNELS] = {
    [THRONG_CHANNEL_ECG] = "ecg|ekg|ecg_raw|ecg_clean|ecg_signal|ecg_uv|ecg_mv|ecg_ll_ra*",
    [THRONG_CHANNEL_PPG] = "ppg|bvp|ppg_raw|ppg_clean|pleth|pulse_wave|blood_volume_pulse",
    [THRONG_CHANNEL_INTERVAL] = "rr|ibi|rr_interval|rr_intervals|inter_beat_interval|interbeat_interval",
    [THRONG_CHANNEL_HEART_RATE] = "heart_rate|heartrate|hr|bpm|hr_bpm|heart_rate_bpm|pulse_rate|pulse_bpm",
    [THRONG_CHANNEL_CONDUCTANCE] = "eda|gsr|eda_raw|eda_clean|*skin_conductance|conductance|gsr_conductance*",
    [THRONG_CHANNEL_GAZE_X] = "azimuth|azimuth_deg|gaze_direction_x|gaze_x|gazex|gaze_point_x|x",
    [THRONG_CHANNEL_GAZE_Y] = "elevation|elevation_deg|gaze_direction_y|gaze_y|gazey|gaze_point_y|y",
    [THRONG_CHANNEL_GAZE_Z] = "gaze_direction_z",
    [THRONG_CHANNEL_GAZE_VALID] = "confidence|valid|gaze_valid|worn",
    [THRONG_CHANNEL_MARKER] = "",
    [THRONG_CHANNEL_TIME] = "time|t|timestamp|time_stamp|seconds|sec|elapsed_time|*timestamp*|datetime|date_time",
};

struct ThrongSignals {
    const ThrongSensor *sensor;
    int columns[THRONG_CHANNELS];
    ThrongSensorClock clock;
    ThrongSensorUnits units;
    ThrongSpill *readings; /* as the file has them */
    double lowest_marker, highest_marker;
};

static bool is_chosen(ThrongColumnChoice choice) {
    return choice.name || choice.number;
}

static bool choose_column(ThrongTable *table, ThrongChannel channel, ThrongColumnChoice choice, int *column,
                          ThrongError *error) {
    g_autofree char *name = choice.name ? throng_column_name(choice.name) : NULL;
    *column = name ? throng_table_column(table, name) : choice.number - 1;
    if (name)
        return *column >= 0 || throng_table_fail(table, error, "no column is named \"%s\"; correct \"%s\" for it",
                                                 choice.name, throng_channel_name(channel));
    return *column < throng_table_columns(table) ||
           throng_table_fail(table, error, "there is no column %d, only %d; correct \"%s\" for it", choice.number,
                             throng_table_columns(table), throng_channel_name(channel));
}

/* Once a signal's column is chosen, no other signal is looked for. A rate stands in for times that are not chosen. */
static bool find_columns(ThrongSignals *signals, ThrongTable *table, ThrongError *error) {
    const ThrongSensor *sensor = signals->sensor;
    int *columns = signals->columns;
    bool any_chosen = false, any_found = false;
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        any_chosen |= is_chosen(sensor->columns[channel]);
    for (int channel = 0; channel < THRONG_CHANNELS; channel++) {
        bool is_sought =
            channel == THRONG_CHANNEL_TIME ? !sensor->rate_hz : !any_chosen || channel == THRONG_CHANNEL_GAZE_VALID;
        columns[channel] = is_sought && *USUAL_NAMES[channel] ? throng_table_column(table, USUAL_NAMES[channel]) : -1;
        if (is_chosen(sensor->columns[channel]) &&
            !choose_column(table, channel, sensor->columns[channel], &columns[channel], error))
            return false;
    }
    /* A bare x and y are as often an accelerometer's. */
    if (columns[THRONG_CHANNEL_GAZE_X] == throng_table_column(table, "x") && !any_chosen && !sensor->screen_px.x &&
        !sensor->gaze_unit)
        columns[THRONG_CHANNEL_GAZE_X] = columns[THRONG_CHANNEL_GAZE_Y] = -1;
    if ((columns[THRONG_CHANNEL_GAZE_X] < 0) != (columns[THRONG_CHANNEL_GAZE_Y] < 0))
        return throng_table_fail(table, error, "gaze needs two columns; name both gaze_x and gaze_y in \"columns\"");
    if (columns[THRONG_CHANNEL_GAZE_X] < 0)
        columns[THRONG_CHANNEL_GAZE_Z] = columns[THRONG_CHANNEL_GAZE_VALID] = -1;
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        any_found |= columns[channel] >= 0;
    return any_found ||
           throng_table_fail(table, error,
                             "no column has a signal's usual name; say which is which, as in \"columns\": {\"ecg\": "
                             "\"Channel 1\", \"conductance\": 3}");
}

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
    int column = signals->columns[channel];
    const json_t *wanted = signals->sensor->marker_value;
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
    while (throng_table_next(table)) {
        ThrongReading reading;
        for (int channel = 0; channel < THRONG_CHANNEL_TIME; channel++)
            if (!read_value(signals, table, channel, &reading.values[channel], error))
                return false;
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
    *signals =
        (ThrongSignals){.sensor = sensor, .readings = throng_spill_new(), .lowest_marker = NAN, .highest_marker = NAN};
    bool done =
        find_columns(signals, table, error) &&
        throng_sensor_units_find(&signals->units, table, signals->columns, sensor, error) &&
        throng_sensor_clock_start(&signals->clock, table, signals->columns[THRONG_CHANNEL_TIME], sensor, error) &&
        read_rows(signals, table, error) && throng_sensor_clock_check(&signals->clock, path, error) &&
        throng_sensor_units_check(&signals->units, path, error);
    return done ? g_steal_pointer(&signals) : NULL;
}

void throng_signals_free(ThrongSignals *signals) {
    if (signals)
        throng_spill_free(signals->readings);
    g_free(signals);
}

bool throng_signals_have(const ThrongSignals *signals, ThrongChannel channel) {
    return signals->columns[channel] >= 0;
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
    bool has_value = signals->sensor->marker_value != NULL, rests_high = false, is_on = false;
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
