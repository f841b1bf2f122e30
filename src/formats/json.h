/* Building and writing JSON with Jansson. Every function that returns a value gives a new reference. */
#pragma once

#include "core/files/output.h"
#include "core/json.h"
#include "scene/camera.h"

/* Where the metres came from: source, estimated, uncertainty and residual_m. Each file in metres has it as "scale". */
json_t *throng_json_scale(const ThrongCamera *camera);

/* Where the camera sees a point that far above the ground, or null. */
json_t *throng_json_pixel(const ThrongCamera *camera, ThrongPoint ground, double height_m);

/* A list of "name=value" as an object. */
json_t *throng_json_settings(const GPtrArray *settings);

/* A polygon's points, and the first again. */
json_t *throng_json_ring(ThrongPoints polygon);

/* Writes `value` on one line, and then `after`, and releases it. */
void throng_json_put(FILE *file, json_t *value, const char *after);
/* Indented, with lists of numbers on one line, and a final line break. The caller frees it. */
char *throng_json_format(const json_t *value);
/* Writes the file and releases `value`. */
bool throng_json_write(const ThrongOutput *output, const char *name, json_t *value, ThrongError *error);
