#include "sim/orca/bodies.h"

enum {
    CELLS_A_BODY = 8,
    SPARE_CELLS = 64
};

ThrongBodyGrid throng_bodies_new(int capacity) {
    size_t size = (size_t)capacity + THRONG_BODIES_PADDING;
    return (ThrongBodyGrid){.x = g_new0(float, size),
                            .y = g_new0(float, size),
                            .seen = g_new0(ThrongBody, size),
                            .agents = g_new0(int, size),
                            .cells = g_new(int, size),
                            .starts = g_new(int, (size_t)CELLS_A_BODY *capacity + SPARE_CELLS + 1)};
}

void throng_bodies_sort(ThrongBodyGrid *bodies, const ThrongWorld *world, double cell_m) {
    int count = bodies->count = world->present_count;
    if (!count)
        return;
    ThrongPoint low = world->agents[world->present[0]].at, high = low;
    for (int i = 1; i < count; i++) {
        ThrongPoint at = world->agents[world->present[i]].at;
        low = (ThrongPoint){MIN(low.x, at.x), MIN(low.y, at.y)};
        high = (ThrongPoint){MAX(high.x, at.x), MAX(high.y, at.y)};
    }
    ThrongPoint size = throng_subtract(high, low);
    while ((size.x / cell_m + 2) * (size.y / cell_m + 2) > CELLS_A_BODY * count + SPARE_CELLS)
        cell_m *= 1.25;
    float per_m = bodies->cells_per_m = (float)(1 / cell_m);
    bodies->columns = (int)((float)size.x * per_m) + 1;
    bodies->rows = (int)((float)size.y * per_m) + 1;
    int cells = bodies->columns * bodies->rows;
    memset(bodies->starts, 0, (cells + 1) * sizeof(int));
    for (int i = 0; i < count; i++) {
        ThrongPoint at = throng_subtract(world->agents[world->present[i]].at, low);
        bodies->cells[i] = (int)((float)at.y * per_m) * bodies->columns + (int)((float)at.x * per_m);
        bodies->starts[bodies->cells[i]]++;
    }
    for (int cell = 1; cell <= cells; cell++)
        bodies->starts[cell] += bodies->starts[cell - 1];
    for (int i = 0; i < count; i++) {
        const ThrongAgent *agent = &world->agents[world->present[i]];
        int slot = --bodies->starts[bodies->cells[i]];
        bodies->x[slot] = (float)(agent->at.x - low.x);
        bodies->y[slot] = (float)(agent->at.y - low.y);
        bodies->seen[slot] = (ThrongBody){bodies->x[slot],
                                          bodies->y[slot],
                                          (float)agent->velocity.x,
                                          (float)agent->velocity.y,
                                          (float)agent->wish.x,
                                          (float)agent->wish.y,
                                          0,
                                          0};
        bodies->agents[slot] = world->present[i];
    }
}

void throng_bodies_clear(ThrongBodyGrid *bodies) {
    void *blocks[] = {bodies->x, bodies->y, bodies->seen, bodies->agents, bodies->starts, bodies->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}
