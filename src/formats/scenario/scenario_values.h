/* The values that a scenario file is made of. Each is read from a key of an object, and left as it is if that is
 * absent. */
#pragma once

#include "core/scenario.h"
#include "formats/json_read.h"

bool throng_value_number(ThrongNode object, const char *key, double least, double most, double *value);
bool throng_value_whole(ThrongNode object, const char *key, int least, int most, int *value);
bool throng_value_switch(ThrongNode object, const char *key, bool *value);
/* A copy, or NULL. */
bool throng_value_text(ThrongNode object, const char *key, char **text);
/* One of the `words`, which end in NULL, in any letter case. */
bool throng_value_word(ThrongNode object, const char *key, const char *const *words, const char **word);
/* One number, {mean, sd, min, max, distribution}, {min, max} or {table}. */
bool throng_value_spread(ThrongNode object, const char *key, double least, double most, ThrongSpeeds *spread);
/* The index of the item that the node names, in a list of structs that begin with their name. */
bool throng_value_reference(ThrongNode node, const GArray *list, const char *what, int *index);
/* Fails if the key is absent. */
bool throng_value_required(ThrongNode object, const char *key, const char *wanted);
