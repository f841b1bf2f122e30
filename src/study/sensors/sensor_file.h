/* A sensor's table of signals. It is read once, into a temporary file, so that its length costs no memory. */
#pragma once

#include "study/sensors/sensor_clock.h"

/* NaN where a row has no value. Conductance is in microsiemens and intervals are in seconds. Gaze is a direction from
 * the head, of any length: x to the right, y up and z ahead. */
typedef struct {
    double time_s;
    double values[THRONG_CHANNEL_TIME];
} ThrongReading;

typedef struct ThrongSignals ThrongSignals;

ThrongSignals *throng_signals_read(const char *path, const ThrongSensor *sensor, ThrongError *error);
void throng_signals_free(ThrongSignals *signals);

bool throng_signals_have(const ThrongSignals *signals, ThrongChannel channel);
/* The names of the columns that were not read, or NULL. */
const char *throng_signals_unused(const ThrongSignals *signals);
const ThrongSensorClock *throng_signals_clock(const ThrongSignals *signals);
/* Of doubles: the times at which the marker takes its value or, without one, leaves its first level. */
GArray *throng_signals_markers(const ThrongSignals *signals);
/* Of ThrongReading. Rows that share a time stamp are spread over the time until the next. */
GArray *throng_signals_between(const ThrongSignals *signals, double from_s, double to_s);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongSignals, throng_signals_free)
