/* The time of each row of a sensor's table: from a column of numbers, dates or times of day, or from a rate. */
#pragma once

#include "formats/table/table.h"
#include "study/sensors/sensor_list.h"

typedef enum {
    THRONG_SENSOR_TIME_NUMBER,
    THRONG_SENSOR_TIME_DATE,       /* seconds since 1970 */
    THRONG_SENSOR_TIME_LOCAL_DATE, /* the same, as if the local time were Greenwich's */
    THRONG_SENSOR_TIME_OF_DAY,     /* seconds since local midnight */
} ThrongSensorTimeKind;

typedef struct {
    int column; /* -1: rows are counted */
    double rate_hz, start_s;
    double unit_s; /* 0 while it is not stated; numbers are then taken as seconds, and checked at the end */
    ThrongSensorTimeKind stamp;
    int rows;
    int line, lines_a_row, empty_lines;
    double first_s, last_s;
} ThrongSensorClock;

/* `column` is that of the times, or -1. */
bool throng_sensor_clock_start(ThrongSensorClock *clock, ThrongTable *table, int column, const ThrongSensor *sensor,
                               ThrongError *error);
/* Sets `last_s` to the time of the table's row. Times may repeat, but not go back. */
bool throng_sensor_clock_tick(ThrongSensorClock *clock, ThrongTable *table, ThrongError *error);
/* Fails if the unit was not stated and seconds are not the only one that makes sense. */
bool throng_sensor_clock_check(const ThrongSensorClock *clock, const char *path, ThrongError *error);
