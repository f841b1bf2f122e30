/* The keys levels and stairs, and the key level of whatever has a place. Files are in the building's coordinates, and
 * what is read from them is in those of the sheet (core/levels.h). */
#pragma once

#include "core/levels.h"
#include "core/site.h"
#include "formats/json_read.h"

/* Gives the site its levels, and the sheet's floor as its walkable area. Does nothing if there are no levels. */
bool throng_levels_from_json(ThrongNode root, ThrongSite *site);
/* Rewrites a scenario's JSON: whatever has a place is moved onto the sheet, and loses its key level. */
bool throng_places_to_sheet(ThrongNode root, const ThrongLevels *levels);
/* The reverse of both: the key walkable gives way to levels and stairs. */
void throng_levels_to_json(const ThrongLevels *levels, json_t *root);
