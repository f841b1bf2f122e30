/* Each of a run's files as a table. */
#pragma once

#include "core/json.h"
#include "core/tracks.h"
#include "formats/stored/result_table.h"

bool throng_result_read_csv(ThrongResultTable *table, const char *path, ThrongError *error);
bool throng_result_read_trajectories(ThrongResultTable *table, const char *path, ThrongClock clock, ThrongError *error);
bool throng_result_read_boxes(ThrongResultTable *table, const char *path, ThrongError *error);
/* An object on each line. */
bool throng_result_read_lines(ThrongResultTable *table, const char *path, ThrongError *error);

/* Adds a row. The key `b` of an object under `a` becomes the column a_b, and a point under `a_m` becomes a_x_m and
 * a_y_m. A list of names or ids becomes one text, with commas. Other lists, and the scale, are left out. */
void throng_result_add_object(ThrongResultTable *table, json_t *object);
