#include "sim/orca/bodies.h"

enum {
    CELLS_A_BODY = 8,
    SPARE_CELLS = 64
};

ThrongBodyGrid throng_bodies_new(int capacity) {
    size_t size = (size_t)capacity + THRONG_BODIES_PADDING;
    return (ThrongBodyGrid){.x = g_new0(float, size),
                            .y = g_new0(float, size),
                            .vx = g_new0(float, size),
                            .vy = g_new0(float, size),
                            .wish_x = g_new0(float, size),
                            .wish_y = g_new0(float, size),
                            .seen = g_new0(ThrongBody, size),
                            .agents = g_new0(int, size),
                            .is_image = g_new0(bool, size),
                            .unsorted = g_new(ThrongBody, size),
                            .cells = g_new(int, size),
                            .starts = g_new(int, (size_t)CELLS_A_BODY *capacity + SPARE_CELLS + 1)};
}

/* Those present come first, then the images. */
static inline ThrongAgentImage body_at(const ThrongWorld *world, int i) {
    return i < world->present_count ? (ThrongAgentImage){world->present[i], {0, 0}}
                                    : g_array_index(world->images, ThrongAgentImage, i - world->present_count);
}

typedef struct {
    float left, right, bottom, top;
    double range_m; /* the walkers' mean */
} Spread;

/* Places are relative to the first body's. */
static Spread gather(ThrongBodyGrid *bodies, const ThrongWorld *world, const ThrongOrcaWalker *walkers) {
    ThrongPoint origin = world->agents[body_at(world, 0).agent].at;
    Spread spread = {0};
    for (int i = 0; i < bodies->count; i++) {
        ThrongAgentImage body = body_at(world, i);
        const ThrongAgent *agent = &world->agents[body.agent];
        ThrongPoint at = throng_subtract(throng_add(agent->at, body.shift), origin);
        bodies->unsorted[i] = (ThrongBody){(float)at.x,
                                           (float)at.y,
                                           (float)agent->velocity.x,
                                           (float)agent->velocity.y,
                                           (float)agent->wish.x,
                                           (float)agent->wish.y,
                                           (float)world->settings.orca.radius_m * agent->size,
                                           walkers[body.agent].thinness};
        spread =
            (Spread){MIN(spread.left, (float)at.x), MAX(spread.right, (float)at.x), MIN(spread.bottom, (float)at.y),
                     MAX(spread.top, (float)at.y), spread.range_m + walkers[body.agent].range_m};
    }
    spread.range_m /= bodies->count;
    return spread;
}

void throng_bodies_sort(ThrongBodyGrid *bodies, const ThrongWorld *world, const ThrongOrcaWalker *walkers) {
    int count = bodies->count = world->present_count + (int)world->images->len;
    if (!count)
        return;
    Spread spread = gather(bodies, world, walkers);
    const ThrongBody *unsorted = bodies->unsorted;
    double cell_m = spread.range_m;
    float left = spread.left, bottom = spread.bottom, width_m = spread.right - left, height_m = spread.top - bottom;
    while ((width_m / cell_m + 2) * (height_m / cell_m + 2) > CELLS_A_BODY * count + SPARE_CELLS)
        cell_m *= 1.25;
    float per_m = bodies->cells_per_m = (float)(1 / cell_m);
    int columns = bodies->columns = (int)(width_m * per_m) + 1;
    bodies->rows = (int)(height_m * per_m) + 1;
    int cells = columns * bodies->rows;
    memset(bodies->starts, 0, (cells + 1) * sizeof(int));
    for (int i = 0; i < count; i++) {
        bodies->cells[i] = (int)((unsorted[i].y - bottom) * per_m) * columns + (int)((unsorted[i].x - left) * per_m);
        bodies->starts[bodies->cells[i]]++;
    }
    for (int cell = 0, sum = 0; cell <= cells; cell++)
        bodies->starts[cell] = sum += bodies->starts[cell];
    for (int i = 0; i < count; i++) {
        int slot = --bodies->starts[bodies->cells[i]];
        bodies->seen[slot] = unsorted[i];
        bodies->agents[slot] = body_at(world, i).agent;
        bodies->is_image[slot] = i >= world->present_count;
    }
    for (int slot = 0; slot < count; slot++) {
        bodies->x[slot] = bodies->seen[slot].x -= left;
        bodies->y[slot] = bodies->seen[slot].y -= bottom;
        bodies->vx[slot] = bodies->seen[slot].vx;
        bodies->vy[slot] = bodies->seen[slot].vy;
        bodies->wish_x[slot] = bodies->seen[slot].wish_x;
        bodies->wish_y[slot] = bodies->seen[slot].wish_y;
    }
}

void throng_bodies_clear(ThrongBodyGrid *bodies) {
    void *blocks[] = {bodies->x,    bodies->y,      bodies->vx,       bodies->vy,     bodies->wish_x,   bodies->wish_y,
                      bodies->seen, bodies->agents, bodies->is_image, bodies->starts, bodies->unsorted, bodies->cells};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
}
