#include "study/sensors/sensor_makers.h"

#include "formats/table/table_layout.h"
#include "formats/table/text.h"

static GMatchInfo *match(const char *pattern, const char *text) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    return text && g_regex_match(regex, text, 0, &found) ? g_steal_pointer(&found) : NULL;
}

static double number_in(const GMatchInfo *found, int group) {
    g_autofree char *text = g_match_info_fetch(found, group);
    return g_ascii_strtod(g_strdelimit(text, ",", '.'), NULL);
}

/* The line of that number, from 1, or NULL. */
static char *line_of(const char *path, int number) {
    ThrongError ignored;
    g_autoptr(ThrongText) text = throng_text_open(path, &ignored);
    const char *line = text ? throng_text_line(text) : NULL;
    while (line && --number > 0)
        line = throng_text_line(text);
    return g_strdup(line);
}

/* Empatica's IBI.csv begins with the time of its start. Each row has the seconds since then, and an interval. */
static bool read_empatica(const char *first_row, ThrongSensorLayout *layout) {
    g_autoptr(GMatchInfo) found = match("^\\s*(\\d{10}(\\.\\d*)?)\\s*,\\s*IBI\\s*$", first_row);
    if (!found)
        return false;
    layout->origin_s = number_in(found, 1);
    layout->has_extra_row = true;
    layout->sensor.time_unit = "s";
    layout->sensor.columns[THRONG_CHANNEL_TIME] = (ThrongColumnChoice){.number = 1};
    layout->sensor.columns[THRONG_CHANNEL_INTERVAL] = (ThrongColumnChoice){.number = 2};
    return true;
}

static bool is_chosen_by_name(const ThrongSensor *sensor, const char *name) {
    for (int channel = 0; channel < THRONG_CHANNELS; channel++)
        if (sensor->columns[channel].name && !g_ascii_strcasecmp(sensor->columns[channel].name, name))
            return true;
    return false;
}

static void rename_column(ThrongTable *table, const ThrongSensor *sensor, int column, const char *label,
                          const char *unit) {
    const char *given = throng_table_name(table, column);
    g_autofree char *name = throng_column_name(is_chosen_by_name(sensor, given) ? given : label);
    throng_table_rename(table, column, name, unit);
}

/* BIOPAC's AcqKnowledge writes "1 msec/sample", "2 channels", and a line for each channel's label and for its unit.
 * Its header has CH1 and so on, perhaps after a column of times that is named by its unit. Below that is a row with
 * each channel's number of samples. */
static bool read_biopac(ThrongTable *table, const char *first_row, ThrongSensorLayout *layout) {
    g_autoptr(GMatchInfo) found =
        match("^([0-9.,e-]+) (m?)sec/sample.*\\n(\\d{1,3}) channels?.*\\n", throng_table_preamble(table));
    if (!found || !throng_table_choose_header(table, "ch0*|ch1*|ch2*|ch3*|ch4*|ch5*|ch6*|ch7*|ch8*|ch9*"))
        return false;
    int end = 0, channels = (int)number_in(found, 3), first = throng_table_columns(table) - channels;
    g_match_info_fetch_pos(found, 0, NULL, &end);
    g_auto(GStrv) lines = g_strsplit(throng_table_preamble(table) + end, "\n", -1);
    if (first < 0 || first > 1 || (int)g_strv_length(lines) <= 2 * channels)
        return false;
    for (int i = 0; i < channels; i++)
        rename_column(table, &layout->sensor, first + i, lines[2 * i], g_strstrip(lines[2 * i + 1]));
    g_autofree char *prefix = g_match_info_fetch(found, 2), *time_unit = g_strdup(throng_table_name(table, 0));
    double step_s = number_in(found, 1) * (*prefix ? 1e-3 : 1);
    if (first)
        rename_column(table, &layout->sensor, 0, "time", time_unit);
    else if (!layout->sensor.rate_hz && step_s > 0)
        layout->sensor.rate_hz = 1 / step_s;
    g_autoptr(GMatchInfo) counts = match("^([\\s,;]*[1-9]\\d++)+[\\s,;]*$", first_row);
    layout->has_extra_row = counts != NULL;
    return true;
}

ThrongSensorLayout throng_sensor_layout(const char *path, ThrongTable *table, const ThrongSensor *sensor) {
    ThrongSensorLayout layout = {.sensor = *sensor};
    g_autofree char *first_row = line_of(path, throng_table_line(table));
    if (!read_empatica(first_row, &layout))
        read_biopac(table, first_row, &layout);
    return layout;
}
