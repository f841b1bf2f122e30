#include "study/sensors/sensor_list.h"

#include "core/limits.h"
#include "formats/json_read.h"
#include "formats/version.h"

enum {
    FORMAT_VERSION = 1
};

static const char *const CHANNEL_NAMES[THRONG_CHANNELS] = {
    "ecg", "ppg", "interval", "heart_rate", "conductance", "gaze_x", "gaze_y", "gaze_z", "gaze_valid", "marker", "time",
};

const char *throng_channel_name(ThrongChannel channel) {
    return CHANNEL_NAMES[channel];
}

static bool read_text(ThrongNode node, const char **text) {
    *text = json_string_value(node.value);
    return !node.value || (*text && **text) || throng_node_expect(node, "a text, in quotes");
}

static bool read_ordinal(ThrongNode node, int *number) {
    double value = json_number_value(node.value);
    *number = (int)CLAMP(value, 0, INT_MAX);
    return !node.value || (*number >= 1 && *number == value) || throng_node_expect(node, "a whole number from 1");
}

static bool read_positive(ThrongNode node, double most, double *value) {
    return throng_node_number(node, value) &&
           ((*value > 0 && *value < most) ||
            throng_node_fail(node, "is out of range; give more than 0, below %.0f", most));
}

static bool read_size(ThrongNode node, ThrongPoint *size) {
    return throng_node_point(node, size) &&
           ((size->x > 0 && size->y > 0) || throng_node_expect(node, "a width and a height above 0"));
}

static bool read_column(ThrongNode node, ThrongColumnChoice *column) {
    return json_is_number(node.value) ? read_ordinal(node, &column->number) : read_text(node, &column->name);
}

static bool read_columns(ThrongNode node, ThrongSensor *sensor) {
    if (node.value && !throng_node_object(node, "time, ecg, ppg, interval, heart_rate, conductance, gaze_x, gaze_y, "
                                                "gaze_z, gaze_valid"))
        return false;
    for (int channel = 0; channel < THRONG_CHANNELS; channel++)
        if (!read_column(throng_node_key(node, CHANNEL_NAMES[channel]), &sensor->columns[channel]))
            return false;
    return true;
}

static bool read_screen(ThrongNode node, ThrongSensor *sensor) {
    if (!node.value)
        return true;
    if (!throng_node_object(node, "pixels, size_m, distance_m, view_deg") ||
        !read_size(throng_node_key(node, "pixels"), &sensor->screen_px))
        return false;
    ThrongNode view = throng_node_key(node, "view_deg");
    ThrongPoint size = sensor->screen_px;
    double value = 0;
    if (view.value ? !read_positive(view, 180, &value)
                   : !read_size(throng_node_key(node, "size_m"), &size) ||
                         !read_positive(throng_node_key(node, "distance_m"), 20, &value))
        return false;
    sensor->screen_tangents = throng_scale(size, view.value ? tan(value * M_PI / 360) / size.x : 0.5 / value);
    return true;
}

static bool read_flips(ThrongNode node, ThrongSensor *sensor) {
    const char *axes = NULL;
    if (!read_text(node, &axes))
        return false;
    sensor->flips_x = axes && strchr(axes, 'x');
    sensor->flips_y = axes && strchr(axes, 'y');
    return !axes || !axes[strspn(axes, "xy")] || throng_node_expect(node, "\"x\", \"y\" or \"xy\"");
}

static bool read_marker(ThrongNode node, ThrongSensor *sensor) {
    ThrongNode column = throng_node_key(node, "column"), value = throng_node_key(node, "value");
    sensor->alignment = THRONG_ALIGN_MARKER;
    sensor->marker_value = value.value;
    if (!throng_node_object(node, "column, value, event, number") ||
        !read_text(throng_node_key(node, "event"), &sensor->marker_event) ||
        !read_ordinal(throng_node_key(node, "number"), &sensor->marker_number))
        return false;
    if (!sensor->marker_event)
        return throng_node_expect(throng_node_key(node, "event"),
                                  "the event that it marks, such as \"start\", \"onset\" or \"explosion\"");
    if (value.value && !json_is_number(value.value) && !json_is_string(value.value))
        return throng_node_expect(value, "a number or a text");
    return column.value ? read_column(column, &sensor->columns[THRONG_CHANNEL_MARKER])
                        : throng_node_expect(column, "the name or number of the markers' column");
}

static bool read_alignment(ThrongNode node, ThrongSensor *sensor) {
    ThrongNode offset = throng_node_key(node, "offset_s"), clock = throng_node_key(node, "clock");
    ThrongNode marker = throng_node_key(node, "marker");
    if (offset.value && !throng_node_number(offset, &sensor->offset_s))
        return false;
    if (marker.value && clock.value)
        return throng_node_fail(node, "has both a marker and a clock; keep one");
    if (marker.value)
        return read_marker(marker, sensor);
    sensor->alignment = clock.value ? THRONG_ALIGN_WALL : THRONG_ALIGN_OFFSET;
    if (clock.value)
        return !g_strcmp0(json_string_value(clock.value), "wall") || throng_node_expect(clock, "\"wall\"");
    return offset.value || throng_node_fail(node, "does not say how the file's clock relates to the trial's; add "
                                                  "\"offset_s\", \"marker\" or \"clock\": \"wall\"");
}

static bool read_sensor(ThrongNode node, ThrongSensor *sensor) {
    ThrongNode rate = throng_node_key(node, "rate_hz");
    if (!throng_node_object(node, "file, participant, trial, columns, rate_hz, time_unit, conductance_unit, gaze_unit, "
                                  "gaze_flip, screen, offset_s, marker, clock") ||
        !read_text(throng_node_key(node, "file"), &sensor->file) ||
        !read_text(throng_node_key(node, "participant"), &sensor->participant) ||
        !read_ordinal(throng_node_key(node, "trial"), &sensor->trial) ||
        !read_text(throng_node_key(node, "time_unit"), &sensor->time_unit) ||
        !read_text(throng_node_key(node, "conductance_unit"), &sensor->conductance_unit) ||
        !read_text(throng_node_key(node, "gaze_unit"), &sensor->gaze_unit) ||
        (rate.value && !read_positive(rate, 1e5, &sensor->rate_hz)) ||
        !read_columns(throng_node_key(node, "columns"), sensor) ||
        !read_screen(throng_node_key(node, "screen"), sensor) ||
        !read_flips(throng_node_key(node, "gaze_flip"), sensor) || !read_alignment(node, sensor))
        return false;
    if (!sensor->file)
        return throng_node_expect(throng_node_key(node, "file"), "the sensor's CSV file");
    return sensor->participant || throng_sensor_is_for_each(sensor, "{participant}") ||
           throng_node_fail(node,
                            "does not say whose file it is; add \"participant\", or put {participant} in \"file\"");
}

bool throng_sensor_list_read(const char *path, ThrongSensorList *list, ThrongError *error) {
    *list =
        (ThrongSensorList){.path = g_strdup(path), .json = throng_json_load(path, THRONG_MOST_SENSOR_LIST_MB, error)};
    ThrongNode root = throng_node_root(list->json, path, error), sensors = throng_node_key(root, "sensors");
    if (!list->json || !throng_node_version(root, FORMAT_VERSION) ||
        !throng_node_object(root, "format_version, sensors") ||
        !throng_node_list(sensors, THRONG_MOST_SENSORS, &list->count))
        return false;
    list->sensors = g_new0(ThrongSensor, list->count);
    for (int i = 0; i < list->count; i++)
        if (!read_sensor(throng_node_item(sensors, i), &list->sensors[i]))
            return false;
    return true;
}

void throng_sensor_list_clear(ThrongSensorList *list) {
    g_free(list->path);
    json_decref(list->json);
    g_free(list->sensors);
    *list = (ThrongSensorList){0};
}

bool throng_sensor_is_for_each(const ThrongSensor *sensor, const char *placeholder) {
    return strstr(sensor->file, placeholder) != NULL;
}

char *throng_sensor_path(const ThrongSensorList *list, const ThrongSensor *sensor, const char *participant, int trial) {
    g_autoptr(GString) file = g_string_new(sensor->file);
    g_autofree char *number = g_strdup_printf("%d", trial), *folder = g_path_get_dirname(list->path);
    g_string_replace(file, "{trial}", number, 0);
    g_string_replace(file, "{participant}", participant, 0);
    return g_path_is_absolute(file->str) ? g_strdup(file->str) : g_build_filename(folder, file->str, NULL);
}
