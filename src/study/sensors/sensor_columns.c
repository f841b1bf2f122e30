#include "study/sensors/sensor_columns.h"

#include "formats/table/table_layout.h"

enum {
    MOST_NAMED = 12
};

/* Only names that leave no doubt: "pulse" may be a wave or a rate, and "validity" is 0 for good on some trackers.
 * Shimmer puts the device's name first and _CAL last, and BIOPAC adds the name of the amplifier. */
static const char *const USUAL_NAMES[THRONG_CHANNELS] = {
    [THRONG_CHANNEL_ECG] = "ecg|ekg|ecg_raw|ecg_clean|ecg_signal|ecg_uv|ecg_mv|*ecg_ll_ra*|ecg100*|ecg___*|ecg,*",
    [THRONG_CHANNEL_PPG] =
        "ppg|bvp|ppg_raw|ppg_clean|pleth|pulse_wave|blood_volume_pulse|*_ppg_a1*_cal|ppg100*|ppg___*|ppg,*",
    [THRONG_CHANNEL_INTERVAL] = "rr|ibi|rr_interval|rr_intervals|inter_beat_interval|interbeat_interval",
    [THRONG_CHANNEL_HEART_RATE] =
        "heart_rate|heartrate|hr|bpm|hr_bpm|heart_rate_bpm|pulse_rate|pulse_bpm|*ppgtohr*|*ecgtohr*",
    [THRONG_CHANNEL_CONDUCTANCE] = ("eda|gsr|eda_raw|eda_clean|*skin_conductance|conductance|gsr_conductance*|*skin_"
                                    "conductance_cal|eda100*|gsr100*|eda___*|gsr___*|eda,*"),
    [THRONG_CHANNEL_GAZE_X] = "azimuth|azimuth_deg|gaze_direction_x|gaze_x|gazex|gaze_point_x|x",
    [THRONG_CHANNEL_GAZE_Y] = "elevation|elevation_deg|gaze_direction_y|gaze_y|gazey|gaze_point_y|y",
    [THRONG_CHANNEL_GAZE_Z] = "gaze_direction_z",
    [THRONG_CHANNEL_GAZE_VALID] = "confidence|valid|gaze_valid|worn",
    [THRONG_CHANNEL_MARKER] = "",
    [THRONG_CHANNEL_TIME] =
        "time|t|timestamp|time_stamp|seconds|sec|elapsed_time|gaze_timestamp|*timestamp*|datetime|date_time",
};

/* Polar's logger has a relative "timestamp" beside the phone's. */
#define WALL_CLOCK_NAMES "phone_timestamp|*timestamp*unix*|datetime|date_time"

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

/* A row of units may stand below the header, and its "BPM" or "sec" must not be taken for a column's name. */
static void choose_header(ThrongTable *table, const ThrongSensor *sensor) {
    for (int channel = 0; channel < THRONG_CHANNELS; channel++) {
        g_autofree char *name = throng_column_name(sensor->columns[channel].name ? sensor->columns[channel].name : "");
        if (*name && throng_table_choose_header(table, name))
            return;
    }
    if (throng_table_choose_header(table, "time|t|*timestamp*"))
        return;
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        if (channel != THRONG_CHANNEL_HEART_RATE && throng_table_choose_header(table, USUAL_NAMES[channel]))
            return;
}

/* Pupil Core has these names for gaze, but also for the pupil's place in the picture of the eye. */
static void find_normalised_gaze(int *columns, ThrongTable *table) {
    if (columns[THRONG_CHANNEL_GAZE_X] >= 0 || throng_table_column(table, "gaze_timestamp") < 0)
        return;
    columns[THRONG_CHANNEL_GAZE_X] = throng_table_column(table, "norm_pos_x|x_norm");
    columns[THRONG_CHANNEL_GAZE_Y] = throng_table_column(table, "norm_pos_y|y_norm");
}

static int find_usual(ThrongTable *table, const ThrongSensor *sensor, ThrongChannel channel) {
    bool wants_dates = channel == THRONG_CHANNEL_TIME && sensor->alignment == THRONG_ALIGN_WALL;
    int column = wants_dates ? throng_table_column(table, WALL_CLOCK_NAMES) : -1;
    if (column < 0 && *USUAL_NAMES[channel])
        column = throng_table_column(table, USUAL_NAMES[channel]);
    /* Shimmer names a rate after the wave that it was found from. */
    return channel == THRONG_CHANNEL_PPG && strstr(throng_table_name(table, column), "tohr") ? -1 : column;
}

/* Once a signal's column is chosen, no other signal is looked for. A rate stands in for times that are not chosen. */
bool throng_sensor_columns_find(ThrongSensorColumns *found, ThrongTable *table, const ThrongSensor *sensor,
                                ThrongError *error) {
    choose_header(table, sensor);
    int *columns = found->of;
    bool any_chosen = false, any_found = false;
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        any_chosen |= is_chosen(sensor->columns[channel]);
    for (int channel = 0; channel < THRONG_CHANNELS; channel++) {
        bool is_sought =
            channel == THRONG_CHANNEL_TIME ? !sensor->rate_hz : !any_chosen || channel == THRONG_CHANNEL_GAZE_VALID;
        columns[channel] = is_sought ? find_usual(table, sensor, channel) : -1;
        if (is_chosen(sensor->columns[channel]) &&
            !choose_column(table, channel, sensor->columns[channel], &columns[channel], error))
            return false;
    }
    /* A bare x and y are as often an accelerometer's. */
    if (columns[THRONG_CHANNEL_GAZE_X] == throng_table_column(table, "x") && !any_chosen && !sensor->screen_px.x &&
        !sensor->gaze_unit)
        columns[THRONG_CHANNEL_GAZE_X] = columns[THRONG_CHANNEL_GAZE_Y] = -1;
    if (!any_chosen)
        find_normalised_gaze(columns, table);
    if ((columns[THRONG_CHANNEL_GAZE_X] < 0) != (columns[THRONG_CHANNEL_GAZE_Y] < 0))
        return throng_table_fail(table, error, "gaze needs two columns; name both gaze_x and gaze_y in \"columns\"");
    if (columns[THRONG_CHANNEL_GAZE_X] < 0)
        columns[THRONG_CHANNEL_GAZE_Z] = columns[THRONG_CHANNEL_GAZE_VALID] = -1;
    found->blink = columns[THRONG_CHANNEL_GAZE_X] < 0 ? -1 : throng_table_column(table, "blink_id");
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        any_found |= columns[channel] >= 0;
    return any_found ||
           throng_table_fail(table, error,
                             "no column has a signal's usual name; say which is which, as in \"columns\": {\"ecg\": "
                             "\"Channel 1\", \"conductance\": 3}");
}

static bool is_used(const ThrongSensorColumns *columns, int column) {
    for (int channel = 0; channel < THRONG_CHANNELS; channel++)
        if (columns->of[channel] == column)
            return true;
    return column == columns->blink;
}

static bool is_usual_signal(const char *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)name);
    for (int channel = 0; channel < THRONG_CHANNEL_GAZE_VALID; channel++)
        if (throng_header_find(&(ThrongHeader){.names = names}, USUAL_NAMES[channel]) >= 0)
            return true;
    return false;
}

char *throng_sensor_columns_unused(const ThrongSensorColumns *columns, const ThrongTable *table) {
    g_autoptr(GString) text = g_string_new(NULL);
    int count = 0;
    for (int usual = 1; usual >= 0; usual--) {
        for (int column = 0; column < throng_table_columns(table); column++) {
            const char *name = throng_table_name(table, column);
            if (is_used(columns, column) || is_usual_signal(name) != usual ||
                (!*name && column >= throng_table_width(table)) || count++ >= MOST_NAMED)
                continue;
            g_string_append(text, text->len ? ", " : "");
            if (*name)
                g_string_append_printf(text, "%.60s", name);
            else
                g_string_append_printf(text, "column %d", column + 1);
        }
    }
    if (count > MOST_NAMED)
        g_string_append_printf(text, " and %d more", count - MOST_NAMED);
    return count ? g_utf8_make_valid(text->str, -1) : NULL;
}
