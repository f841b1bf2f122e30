/* The world's floors: one for each mask, made again whenever a door shuts or something falls in the way. */
#pragma once

#include "sim/world.h"

/* `blocked` holds the ThrongShapes that lie in the way, and `shut` a flag for each door. Replaces any earlier floors.
 */
bool throng_floors_lay(ThrongWorld *world, const ThrongShape *walkable, const GPtrArray *blocked, const bool *shut,
                       ThrongError *error);
/* The index of the floor for that kind of people. */
int throng_floors_mask(const ThrongWorld *world, int kind);
void throng_floors_clear(ThrongWorld *world);
