/* The floor of a scenario: putting people and gates in its walkable area. */
#pragma once

#include "core/shape.h"

/* A walker's radius, and a little room. */
#define THRONG_CLEARANCE_M 0.2

typedef struct ThrongFloor ThrongFloor;

/* From a valid area. A place is clear if it is `clearance_m` inside. */
ThrongFloor *throng_floor_new(const char *wkt, double clearance_m);
void throng_floor_free(ThrongFloor *floor);

bool throng_floor_is_clear(const ThrongFloor *floor, ThrongPoint at);
/* The nearest clear place; on a floor too narrow for one, the nearest place. */
ThrongPoint throng_floor_nearest(const ThrongFloor *floor, ThrongPoint at);
bool throng_floor_is_open(const ThrongFloor *floor, ThrongPoint from, ThrongPoint to);
/* How much of the polygon is walkable, in m². */
double throng_floor_within(const ThrongFloor *floor, ThrongPoints polygon);
/* A source or an exit: the convex outline of the walkable part of what the corners span, with its centroid on the
 * floor. Where there is none such, a small square on the floor nearby. */
ThrongPoints throng_floor_gate(const ThrongFloor *floor, ThrongPoints corners);

/* Four corners, anticlockwise. `along` has length 1. */
void throng_rectangle(ThrongPoint middle, ThrongPoint along, double length, double width, ThrongPoint corners[4]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongFloor, throng_floor_free)
