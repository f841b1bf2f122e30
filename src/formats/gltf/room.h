/* The place as solids: floor, walls, exits, and a scenario's lintels, stage and signs. It has no ceiling. */
#pragma once

#include "formats/gltf/glb.h"
#include "formats/simulators/export.h"

/* Returns the node that holds them all. */
int throng_room_add(ThrongGlb *glb, const ThrongExport *export);
