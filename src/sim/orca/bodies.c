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
                            .is_image = g_new0(bool, size),
                            .cells = g_new(int, size),
                            .starts = g_new(int, (size_t)CELLS_A_BODY *capacity + SPARE_CELLS + 1)};
}

/* Those present come first, then the images. */
static inline ThrongAgentImage body_at(const ThrongWorld *world, int i) {
    return i < world->present_count ? (ThrongAgentImage){world->present[i], {0, 0}}
                                    : g_array_index(world->images, ThrongAgentImage, i - world->present_count);
}

static inline ThrongPoint place_of(const ThrongWorld *world, int i) {
    ThrongAgentImage body = body_at(world, i);
    return throng_add(world->agents[body.agent].at, body.shift);
}

void throng_bodies_sort(ThrongBodyGrid *bodies, const ThrongWorld *world, double cell_m) {
    int count = bodies->count = world->present_count + (int)world->images->len;
    if (!count)
        return;
    ThrongPoint low = place_of(world, 0), high = low;
    for (int i = 1; i < count; i++) {
        ThrongPoint at = place_of(world, i);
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
        ThrongPoint at = throng_subtract(place_of(world, i), low);
        bodies->cells[i] = (int)((float)at.y * per_m) * bodies->columns + (int)((float)at.x * per_m);
        bodies->starts[bodies->cells[i]]++;
    }
    for (int cell = 1; cell <= cells; cell++)
        bodies->starts[cell] += bodies->starts[cell - 1];
    for (int i = 0; i < count; i++) {
        const ThrongAgent *agent = &world->agents[body_at(world, i).agent];
        ThrongPoint at = throng_subtract(place_of(world, i), low);
        int slot = --bodies->starts[bodies->cells[i]];
        bodies->x[slot] = (float)at.x;
        bodies->y[slot] = (float)at.y;
        bodies->seen[slot] = (ThrongBody){bodies->x[slot],
                                          bodies->y[slot],
                                          (float)agent->velocity.x,
                                          (float)agent->velocity.y,
                                          (float)agent->wish.x,
                                          (float)agent->wish.y,
                                          0,
                                          0};
        bodies->agents[slot] = body_at(world, i).agent;
        bodies->is_image[slot] = i >= world->present_count;
    }
}

void throng_bodies_clear(ThrongBodyGrid *bodies) {
    void *blocks[] = {bodies->x,        bodies->y,      bodies->seen, bodies->agents,
                      bodies->is_image, bodies->starts, bodies->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}
