/* From a sensor's own units to those of a ThrongReading. `values` are a row's, by ThrongChannel. */
#pragma once

#include "formats/table/table.h"
#include "study/sensors/sensor_list.h"

typedef enum {
    THRONG_GAZE_NONE,
    THRONG_GAZE_PIXELS,
    THRONG_GAZE_ANGLES,
    THRONG_GAZE_VECTOR,
} ThrongGazeForm;

typedef struct {
    const ThrongSensor *sensor;
    double microsiemens; /* in one unit; for a resistance, at one unit */
    bool is_resistance;
    ThrongGazeForm gaze;
    bool is_normalised; /* pixels come as shares of the picture, from its bottom left */
    double radians;
    int conductances, impossible_conductances; /* how many have been seen */
    int looks, wide_looks;
} ThrongSensorUnits;

/* `columns` are by ThrongChannel, -1 for those that the table lacks. */
bool throng_sensor_units_find(ThrongSensorUnits *units, ThrongTable *table, const int *columns,
                              const ThrongSensor *sensor, ThrongError *error);
void throng_sensor_units_note(ThrongSensorUnits *units, const double *values);
/* Fails if the rows that were noted cannot be in the units that were stated or assumed. */
bool throng_sensor_units_check(const ThrongSensorUnits *units, const char *path, ThrongError *error);
void throng_sensor_units_apply(const ThrongSensorUnits *units, double *values);
/* No heart takes 10 s over a beat, or less than 10 ms, so the number tells its own unit. */
double throng_interval_in_seconds(double interval);
