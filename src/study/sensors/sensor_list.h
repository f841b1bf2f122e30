/* sensors.json: which files hold whose signals, and how their clocks relate to the trials'. See docs/study.md. */
#pragma once

#include "core/error.h"
#include "core/json.h"

typedef enum {
    THRONG_CHANNEL_ECG,
    THRONG_CHANNEL_PPG,
    THRONG_CHANNEL_INTERVAL, /* between beats */
    THRONG_CHANNEL_HEART_RATE,
    THRONG_CHANNEL_CONDUCTANCE,
    THRONG_CHANNEL_GAZE_X,
    THRONG_CHANNEL_GAZE_Y,
    THRONG_CHANNEL_GAZE_Z,
    THRONG_CHANNEL_GAZE_VALID,
    THRONG_CHANNEL_MARKER,
    THRONG_CHANNEL_TIME,
    THRONG_CHANNELS,
} ThrongChannel;

/* A column, by its name or else by its number from 1. Neither: it is looked for under the usual names. */
typedef struct {
    const char *name;
    int number;
} ThrongColumnChoice;

typedef enum {
    THRONG_ALIGN_OFFSET,
    THRONG_ALIGN_WALL,
    THRONG_ALIGN_MARKER,
} ThrongSensorAlignment;

/* The texts belong to the list. Those that are not given are NULL, and such numbers 0. */
typedef struct {
    const char *file; /* from the list's folder; may hold {participant} and {trial} */
    const char *participant;
    int trial;
    ThrongColumnChoice columns[THRONG_CHANNELS];
    const char *time_unit, *conductance_unit, *gaze_unit;
    double rate_hz;
    ThrongPoint screen_px;
    ThrongPoint screen_tangents; /* of the angles from its middle to its right and top edges */
    bool flips_x, flips_y;
    ThrongSensorAlignment alignment;
    double offset_s;
    const char *marker_event;
    const json_t *marker_value;
    int marker_number;
} ThrongSensor;

typedef struct {
    char *path;
    json_t *json;
    ThrongSensor *sensors;
    int count;
} ThrongSensorList;

/* The caller clears the list, whatever the outcome. */
bool throng_sensor_list_read(const char *path, ThrongSensorList *list, ThrongError *error);
void throng_sensor_list_clear(ThrongSensorList *list);
/* Its key under "columns". */
const char *throng_channel_name(ThrongChannel channel);
/* Whether `file` holds that placeholder. */
bool throng_sensor_is_for_each(const ThrongSensor *sensor, const char *placeholder);
/* Where the sensor's file is, for that participant and trial. The caller frees it. */
char *throng_sensor_path(const ThrongSensorList *list, const ThrongSensor *sensor, const char *participant, int trial);
