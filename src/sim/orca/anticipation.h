/* Anticipation, which sorts opposing streams into lanes (after Xu, Chraibi and Seyfried, 2021).
 *
 * A walker looks some metres ahead, much further than collision avoidance does, and weighs a few parallel lines beside
 * their own. Oncoming people on a line count against it, and people who go the walker's way count for it. */
#pragma once

#include "sim/orca/bodies.h"
#include "sim/routing/mesh.h"

/* How far to the left of the body in `slot` its best line lies, in metres; 0 if no one is oncoming. `spot` is where it
 * stands on the mesh. */
float throng_anticipation_offset(const ThrongBodyGrid *bodies, int slot, const ThrongMesh *mesh, ThrongSpot spot,
                                 const ThrongOrcaSettings *settings);
