/* The key plan, of a scenario or of one of its levels: a floor plan that gives the floor, and perhaps exits and stairs.
 */
#pragma once

#include "formats/json_read.h"

/* Rewrites a scenario's JSON as if the user had written out what its plans hold. */
bool throng_plan_keys_expand(ThrongNode root);
/* The files that the scenario at `path` names as plans, ending with NULL. The caller frees them with g_strfreev. */
char **throng_plan_keys_files(const char *path);
