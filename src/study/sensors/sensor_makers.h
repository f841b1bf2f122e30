/* Makers' layouts that are more than a table with a header. */
#pragma once

#include "formats/table/table.h"
#include "study/sensors/sensor_list.h"

typedef struct {
    ThrongSensor sensor; /* the user's entry, with what the file itself states added */
    double origin_s;     /* to be added to the file's times */
    bool has_extra_row;  /* the table's first row is not a sample */
} ThrongSensorLayout;

/* May give the columns of the table the names and units that stand elsewhere in the file. */
ThrongSensorLayout throng_sensor_layout(const char *path, ThrongTable *table, const ThrongSensor *sensor);
