/* Menge's road map: a graph on which agents find their way round walls.
 *
 * The floor, less a body's radius, is cut into triangles. Each has a vertex in its middle, joined to one on every side
 * that it shares. So all of the floor sees a vertex, every edge has room for a body, and the graph is as connected as
 * the floor. Menge cuts the corners itself. */
#pragma once

#include "formats/simulators/export.h"

bool throng_road_map_write(const ThrongExport *export, const char *name, ThrongError *error);
