/* Where a participant starts, if the scenario's staging does not say. */
#pragma once

#include "sim/routing/mesh.h"
#include "sim/world.h"

/* In a filmed place, a clear spot from which the most of its people's ways are in sight. Otherwise the middle of the
 * largest crowd, of a source or of the floor: the first of these that is no exit. `towards` is what they face. */
ThrongSpot throng_start_choose(const ThrongMesh *mesh, const ThrongWorld *world, ThrongPoint *towards);
bool throng_start_is_in_exit(const ThrongWorld *world, ThrongPoint at);
