/* Setting a sensor's clock against those of the trials that its file spans. */
#pragma once

#include "formats/scenario/study_folder.h"
#include "study/sensors/sensor_file.h"

/* Fills `offsets_s` with what to add to the file's times, for each of the `count` records, which are in order. Fails if
 * the markers do not settle it. */
bool throng_sensor_align(const ThrongSensor *sensor, const ThrongSignals *signals, const char *path,
                         const ThrongRecord *const *records, int count, double *offsets_s, ThrongError *error);
