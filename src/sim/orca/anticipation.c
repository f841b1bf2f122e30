#include "sim/orca/anticipation.h"

#include "core/lanes.h"
#include "sim/routing/mesh.h"

enum {
    TOGETHER = 32 /* people who go through the stages of a choice together */
};

static const double CHOICE_EVERY_S = 0.5;
/* The lines that are weighed, to the left of the walker's own. There are more to the right, where ties go. */
static const ThrongLanes LINES_M = {0, -0.2F, 0.2F, -0.45F, 0.45F, -0.8F, 0.8F, -1.2F};
static const float WIDEST_M = 1.2F;
/* Someone counts on the lines within this distance of them. */
static const float SHOULDERS_M = 0.65F;
/* Cosines between two wishes: the other is oncoming below the first, and goes the same way above the second. */
static const float ONCOMING = -0.5F, SAME_WAY = 0.7F;
/* Against 1 for an oncoming person straight ahead: the cost of someone who stands in the line, that of a metre aside,
 * and what the right side saves of that. */
static const float STANDING = 0.25F, EFFORT_PER_M = 0.4F, KEEP_RIGHT_PER_M = 0.3F;

/* Each line's cost is summed over the lanes at the end. */
typedef struct {
    ThrongLanes costs[THRONG_LANES];
    ThrongWholeLanes meets_anyone;
} LineScores;

THRONG_INLINE ThrongLanes along_wish(ThrongBody own, const float *xs, const float *ys) {
    return throng_lanes_load(xs) * own.wish_x + throng_lanes_load(ys) * own.wish_y;
}

/* The bodies from `slot` on, up to a vector's worth and short of `end`. */
THRONG_INLINE void weigh(LineScores *scores, ThrongBody own, const ThrongBodyGrid *bodies, int slot, int end,
                         const ThrongOrcaSettings *settings) {
    float reach_m = (float)settings->look_ahead_m;
    ThrongLanes dx = throng_lanes_load(bodies->x + slot) - own.x, dy = throng_lanes_load(bodies->y + slot) - own.y;
    ThrongLanes ahead_m = dx * own.wish_x + dy * own.wish_y, aside_m = dy * own.wish_x - dx * own.wish_y;
    ThrongLanes agreement = along_wish(own, bodies->wish_x + slot, bodies->wish_y + slot);
    ThrongWholeLanes counts = (THRONG_LANE_NUMBERS < end - slot) & (ahead_m > 0) & (ahead_m < reach_m) &
                              (aside_m * aside_m <= (WIDEST_M + SHOULDERS_M) * (WIDEST_M + SHOULDERS_M));
    ThrongLanes pace =
        throng_lanes_unit(along_wish(own, bodies->vx + slot, bodies->vy + slot) * (1 / (float)THRONG_USUAL_M_S));
    ThrongLanes same_way =
        throng_lanes_if(agreement > SAME_WAY, STANDING * (1 - pace) - (float)settings->following * pace);
    ThrongLanes weight = throng_lanes_either(agreement < ONCOMING, throng_lanes_of(1), same_way);
    weight = throng_lanes_if(counts, weight * (1 - ahead_m * (1 / reach_m)));
    for (int line = 0; line < THRONG_LANES; line++) {
        ThrongLanes off = (LINES_M[line] - aside_m) * (1 / SHOULDERS_M), overlap = 1 - off * off;
        scores->costs[line] += throng_lanes_if(overlap > 0, overlap * weight);
    }
    scores->meets_anyone |= counts & (agreement < ONCOMING);
}

THRONG_INLINE bool anyone_opposes(const ThrongBodyGrid *bodies, ThrongBody own, ThrongCellRange cells) {
    ThrongWholeLanes opposes = {0};
    for (int row = cells.bottom; row <= cells.top; row++) {
        const int *starts = bodies->starts + (size_t)row * bodies->columns;
        for (int slot = starts[cells.left]; slot < starts[cells.right + 1]; slot += THRONG_LANES)
            opposes |= along_wish(own, bodies->wish_x + slot, bodies->wish_y + slot) < ONCOMING;
    }
    return throng_lanes_bits(opposes);
}

THRONG_INLINE ThrongCellRange cells_ahead(const ThrongBodyGrid *bodies, ThrongBody own,
                                          const ThrongOrcaSettings *settings) {
    float half_m = (float)settings->look_ahead_m / 2, side_m = WIDEST_M + SHOULDERS_M;
    return throng_bodies_around(bodies, own.x + half_m * own.wish_x, own.y + half_m * own.wish_y,
                                half_m * fabsf(own.wish_x) + side_m * fabsf(own.wish_y),
                                half_m * fabsf(own.wish_y) + side_m * fabsf(own.wish_x));
}

/* False if no one comes towards them. */
THRONG_INLINE bool look_ahead(const ThrongBodyGrid *bodies, ThrongBody own, ThrongCellRange cells,
                              const ThrongOrcaSettings *settings, ThrongLanes *costs) {
    LineScores scores = {0};
    for (int row = cells.bottom; row <= cells.top; row++) {
        const int *starts = bodies->starts + (size_t)row * bodies->columns;
        for (int slot = starts[cells.left], end = starts[cells.right + 1]; slot < end; slot += THRONG_LANES)
            weigh(&scores, own, bodies, slot, end, settings);
    }
    throng_lanes_transpose(scores.costs);
    *costs = scores.costs[0];
    for (int k = 1; k < THRONG_LANES; k++)
        *costs += scores.costs[k];
    return throng_lanes_bits(scores.meets_anyone);
}

static float room_beside_m(const ThrongMesh *mesh, ThrongSpot spot, ThrongBody own, float side) {
    ThrongPoint aside = throng_scale((ThrongPoint){-own.wish_y, own.wish_x}, side * WIDEST_M);
    return WIDEST_M * (float)throng_mesh_free_share(mesh, spot, throng_add(spot.at, aside));
}

THRONG_INLINE float best_line_m(const ThrongMesh *mesh, ThrongSpot spot, ThrongBody own, ThrongLanes costs) {
    costs += EFFORT_PER_M * throng_lanes_either(LINES_M > 0, LINES_M, -LINES_M);
    costs += KEEP_RIGHT_PER_M * LINES_M;
    /* The walls are looked at only on the side of a line that would win. */
    for (;;) {
        float offset_m = LINES_M[throng_lanes_least(costs)], side = copysignf(1, offset_m);
        float room_m = offset_m != 0 ? room_beside_m(mesh, spot, own, side) : 0;
        if (side * offset_m <= room_m)
            return offset_m;
        costs = throng_lanes_either(side * LINES_M > room_m, throng_lanes_of(INFINITY), costs);
    }
}

/* One person's choice is a long chain. Taking each stage for several in turn lets the processor overlap them. */
THRONG_INLINE void choose(const ThrongWorld *world, const ThrongBodyGrid *bodies, ThrongOrcaWalker *walkers, int *slots,
                          int count) {
    const ThrongOrcaSettings *settings = &world->settings.orca;
    ThrongCellRange cells[TOGETHER];
    ThrongLanes costs[TOGETHER];
    for (int i = 0; i < count; i++) {
        cells[i] = cells_ahead(bodies, bodies->seen[slots[i]], settings);
        __builtin_prefetch(&world->agents[bodies->agents[slots[i]]].triangle);
        __builtin_prefetch(&walkers[bodies->agents[slots[i]]].lane_m);
    }
    bool meets[TOGETHER];
    for (int i = 0; i < count; i++)
        meets[i] = anyone_opposes(bodies, bodies->seen[slots[i]], cells[i]);
    for (int i = 0; i < count; i++)
        meets[i] = meets[i] && look_ahead(bodies, bodies->seen[slots[i]], cells[i], settings, &costs[i]);
    for (int i = 0; i < count; i++) {
        int index = bodies->agents[slots[i]];
        const ThrongAgent *agent = &world->agents[index];
        if (agent->triangle != THRONG_NONE)
            walkers[index].lane_m =
                meets[i] ? best_line_m(world->floors[agent->mask].mesh, (ThrongSpot){agent->at, agent->triangle},
                                       bodies->seen[slots[i]], costs[i])
                         : 0;
    }
}

THRONG_KERNEL void throng_anticipation_choose(const ThrongWorld *world, const ThrongBodyGrid *bodies,
                                              ThrongOrcaWalker *walkers, int first, int end) {
    unsigned steps = (unsigned)fmax(round(CHOICE_EVERY_S / world->step_s), 1), turn = (unsigned)(world->step % steps);
    int slots[TOGETHER] = {0};
    for (int slot = first, count = 0; slot < end; slot++) {
        slots[count] = slot;
        count += ((turn + (unsigned)bodies->agents[slot]) % steps == 0) & !bodies->is_image[slot];
        if (count == TOGETHER || slot == end - 1) {
            choose(world, bodies, walkers, slots, count);
            count = 0;
        }
    }
}
