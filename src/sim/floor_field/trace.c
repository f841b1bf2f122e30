#include "sim/floor_field/trace.h"

/* Less is dropped, before it turns into the subnormal numbers on which arithmetic crawls. */
static const float FAINTEST = 1e-6F;

ThrongTrace throng_trace_new(const ThrongGrid *grid) {
    return (ThrongTrace){g_new0(ThrongHeading, throng_grid_size(grid)), g_new0(ThrongHeading, throng_grid_size(grid))};
}

void throng_trace_clear(ThrongTrace *trace) {
    g_clear_pointer(&trace->cells, g_free);
    g_clear_pointer(&trace->spare, g_free);
}

void throng_trace_fade(ThrongTrace *trace, const ThrongLattice *lattice, double kept, double spread) {
    ThrongHeading *before = trace->cells, *after = trace->spare;
    float share = spread / 4, factor = kept;
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++) {
        ThrongHeading sum = before[cell];
        for (int step = 0; step < THRONG_STEPS; step += 2) {
            if (throng_lattice_linked(lattice, cell, step)) {
                sum.x += share * (before[cell + lattice->stride[step]].x - before[cell].x);
                sum.y += share * (before[cell + lattice->stride[step]].y - before[cell].y);
            }
        }
        bool faint = fabsf(sum.x) + fabsf(sum.y) < FAINTEST;
        after[cell] = faint ? (ThrongHeading){0, 0} : (ThrongHeading){sum.x * factor, sum.y * factor};
    }
    *trace = (ThrongTrace){after, before};
}
