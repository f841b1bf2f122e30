/* Our values as Jansson's, and back. Every function that returns a json_t gives a new reference. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "core/geometry.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Rounded; null if it is not finite. */
json_t *throng_json_number(double value, int decimals);
/* Broken UTF-8 is repaired; NULL becomes null. */
json_t *throng_json_text(const char *text);
/* [x, y] to three decimals, or null. */
json_t *throng_json_point(ThrongPoint point);
json_t *throng_json_points(ThrongPoints points);
json_t *throng_json_numbers(const double *values, int count, int decimals);

/* For values that Throng itself stored: "" and NaN stand for what is missing or null. */
const char *throng_text_at(const json_t *object, const char *key);
double throng_number_at(const json_t *object, const char *key);
