/* The dynamic field: a trace that walkers leave, which diffuses and decays. A cell holds the sum of its walkers'
 * headings, so the trace for any direction is that sum's part along it: positive from those who went the same way, and
 * negative from those who came against it. */
#pragma once

#include "sim/floor_field/lattice.h"

typedef struct {
    float x, y;
} ThrongHeading;

static inline double throng_heading_along(ThrongHeading heading, ThrongPoint direction) {
    return heading.x * direction.x + heading.y * direction.y;
}

typedef struct {
    ThrongHeading *cells, *spare;
} ThrongTrace;

ThrongTrace throng_trace_new(const ThrongGrid *grid);
void throng_trace_clear(ThrongTrace *trace);
/* Keeps the share `kept` of the trace, of which each cell passes the share `spread` to its four neighbours. None
 * goes through a wall. */
void throng_trace_fade(ThrongTrace *trace, const ThrongLattice *lattice, double kept, double spread);

static inline void throng_trace_leave(ThrongTrace *trace, int cell, ThrongPoint heading) {
    trace->cells[cell].x += heading.x;
    trace->cells[cell].y += heading.y;
}

/* It levels off, so that no one is held by a well-trodden way. It repels, down to -1, more than it draws: those who
 * are drawn strongly fall into single file, and never overtake. */
static inline double throng_trace_along(const ThrongTrace *trace, int cell, ThrongPoint heading) {
    double along = throng_heading_along(trace->cells[cell], heading);
    return (along > 0 ? along / 8 : along) / (1 + fabs(along));
}
