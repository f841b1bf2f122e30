/* Which column of a sensor's table holds which signal. */
#pragma once

#include "formats/table/table.h"
#include "study/sensors/sensor_list.h"

/* -1 for what the table lacks. */
typedef struct {
    int of[THRONG_CHANNELS];
    int blink; /* holds something while the eyes are shut */
} ThrongSensorColumns;

bool throng_sensor_columns_find(ThrongSensorColumns *columns, ThrongTable *table, const ThrongSensor *sensor,
                                ThrongError *error);
/* The names of the other columns, with commas, or NULL. Those that look like signals come first. The caller frees it.
 */
char *throng_sensor_columns_unused(const ThrongSensorColumns *columns, const ThrongTable *table);
