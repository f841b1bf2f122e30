#include "sim/orca/neighbourhood.h"

#include "core/lanes.h"

enum {
    USUAL_NEIGHBOURS = 10,
    LIST_ROOM = THRONG_MOST_NEIGHBOURS + 2 * THRONG_LANES
};

static const float SHORTEST_RANGE_M = 0.3F, LONGEST_RANGE_M = 4, RANGE_GAIN = 0.015F, NARROWING = 0.92F;

/* For each set of lanes, given as bits, their numbers. */
static ThrongWholeLanes lanes_in[1 << THRONG_LANES];

static void *list_lanes(void *unused) {
    for (int bits = 0; bits < 1 << THRONG_LANES; bits++)
        for (int lane = 0, count = 0; lane < THRONG_LANES; lane++)
            if (bits >> lane & 1)
                lanes_in[bits][count++] = lane;
    return unused;
}

/* A bit for each of the next two vectors' worth of bodies, set for those in range. */
THRONG_INLINE unsigned in_range(const float *xs, const float *ys, float x, float y, float range_m) {
    unsigned bits = 0;
    for (int first = 0; first < 2 * THRONG_LANES; first += THRONG_LANES) {
        ThrongLanes dx = throng_lanes_load(xs + first) - x, dy = throng_lanes_load(ys + first) - y;
        bits |= throng_lanes_bits((ThrongWholeLanes)(dx * dx + dy * dy - range_m * range_m)) << first;
    }
    return bits;
}

/* The cells must cover the range. Stops once it has found too many. */
THRONG_INLINE int search(const ThrongBodyGrid *bodies, int own, float range_m, ThrongCellRange cells,
                         int *restrict slots) {
    const float *xs = bodies->x, *ys = bodies->y;
    float x = xs[own], y = ys[own];
    int count = 0;
    for (int row = cells.bottom; row <= cells.top; row++) {
        const int *starts = bodies->starts + (size_t)row * bodies->columns;
        int slot = starts[cells.left], end = starts[cells.right + 1];
        /* Two vectors at a time, since whether a row needs the second cannot be predicted. */
        do {
            unsigned bits = in_range(xs + slot, ys + slot, x, y, range_m);
            bits &= (1U << MIN(end - slot, 2 * THRONG_LANES)) - 1;
            bits &= ~(1U << MIN((unsigned)(own - slot), 2 * THRONG_LANES));
            for (int half = 0; half < 2; half++, slot += THRONG_LANES, bits >>= THRONG_LANES) {
                unsigned set = bits % G_N_ELEMENTS(lanes_in);
                ThrongWholeLanes numbers = lanes_in[set] + slot;
                memcpy(slots + count, &numbers, sizeof numbers);
                count += __builtin_popcount(set);
            }
            if (count > THRONG_MOST_NEIGHBOURS)
                return count;
        } while (slot < end);
    }
    return count;
}

/* The slots of the batch are `stride` apart. */
THRONG_INLINE void gather(const ThrongBody *seen, const int *slots, int stride, ThrongBatchBodies *batch) {
    float *fields[] = {batch->x,      batch->y,      batch->vx,       batch->vy,
                       batch->wish_x, batch->wish_y, batch->radius_m, batch->thinness};
    for (int first = 0; first < THRONG_BATCH; first += THRONG_LANES) {
        ThrongLanes rows[THRONG_LANES];
        for (int k = 0; k < THRONG_LANES; k++)
            rows[k] = throng_lanes_load((const float *)&seen[slots[(first + k) * stride]]);
        throng_lanes_transpose(rows);
        for (int k = 0; k < THRONG_LANES; k++)
            memcpy(fields[k] + first, &rows[k], sizeof rows[k]);
    }
}

THRONG_KERNEL void throng_neighbourhood_find(const ThrongBodyGrid *bodies, const int slots[THRONG_BATCH], int count,
                                             ThrongOrcaWalker *walkers, ThrongNeighbourhood *found) {
    static GOnce listed = G_ONCE_INIT;
    g_once(&listed, list_lanes, NULL);
    const ThrongBodyGrid grid = *bodies;
    int lists[THRONG_BATCH * LIST_ROOM], most = 0;
    for (int i = 0; i < THRONG_BATCH; i++) {
        memset(lists + i * LIST_ROOM, 0, THRONG_MOST_NEIGHBOURS * sizeof(int));
        found->counts[i] = 0;
    }
    /* Ahead of the searches, whose branches on the number of rows are then soon settled. */
    ThrongCellRange cells[THRONG_BATCH];
    for (int i = 0; i < count; i++) {
        float range_m = walkers[grid.agents[slots[i]]].range_m;
        cells[i] = throng_bodies_around(&grid, grid.x[slots[i]], grid.y[slots[i]], range_m, range_m);
    }
    for (int i = 0; i < count; i++) {
        ThrongOrcaWalker *walker = &walkers[grid.agents[slots[i]]];
        float range_m = walker->range_m;
        int near = 0;
        while ((near = search(&grid, slots[i], range_m, cells[i], lists + i * LIST_ROOM)) > THRONG_MOST_NEIGHBOURS)
            range_m *= NARROWING;
        range_m *= 1 + RANGE_GAIN * (float)(USUAL_NEIGHBOURS - near);
        walker->range_m = throng_greater(throng_lesser(range_m, LONGEST_RANGE_M), SHORTEST_RANGE_M);
        found->counts[i] = near;
        most = MAX(most, near);
    }
    found->most = most;
    gather(grid.seen, slots, 1, &found->own);
    for (int k = 0; k < most; k++)
        gather(grid.seen, lists + k, LIST_ROOM, &found->others[k]);
}
