#include "sim/orca/anticipation.h"

#include "core/lanes.h"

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

typedef struct {
    ThrongLanes costs;
    bool meets_anyone;
} LineScores;

THRONG_INLINE void weigh(LineScores *scores, ThrongBody own, ThrongBody other, const ThrongOrcaSettings *settings) {
    float dx = other.x - own.x, dy = other.y - own.y, reach_m = (float)settings->look_ahead_m;
    float ahead_m = dx * own.wish_x + dy * own.wish_y, aside_m = dy * own.wish_x - dx * own.wish_y;
    float agreement = own.wish_x * other.wish_x + own.wish_y * other.wish_y;
    if (ahead_m <= 0 || ahead_m >= reach_m || fabsf(aside_m) > WIDEST_M + SHOULDERS_M)
        return;
    float pace = throng_unit((other.vx * own.wish_x + other.vy * own.wish_y) * (1 / (float)THRONG_USUAL_M_S));
    float same_way = STANDING * (1 - pace) - (float)settings->following * pace;
    float weight = agreement < ONCOMING ? 1 : agreement > SAME_WAY ? same_way : 0;
    ThrongLanes off = (LINES_M - aside_m) * (1 / SHOULDERS_M);
    scores->costs += throng_lanes_unit(1 - off * off) * (weight * (1 - ahead_m / reach_m));
    scores->meets_anyone |= agreement < ONCOMING;
}

THRONG_INLINE LineScores look_ahead(const ThrongBodyGrid *bodies, ThrongBody own, const ThrongOrcaSettings *settings) {
    float half_m = (float)settings->look_ahead_m / 2, side_m = WIDEST_M + SHOULDERS_M, per_m = bodies->cells_per_m;
    float x = own.x + half_m * own.wish_x, reach_x = half_m * fabsf(own.wish_x) + side_m * fabsf(own.wish_y);
    float y = own.y + half_m * own.wish_y, reach_y = half_m * fabsf(own.wish_y) + side_m * fabsf(own.wish_x);
    int left = MAX((int)((x - reach_x) * per_m), 0), right = MIN((int)((x + reach_x) * per_m), bodies->columns - 1);
    int bottom = MAX((int)((y - reach_y) * per_m), 0), top = MIN((int)((y + reach_y) * per_m), bodies->rows - 1);
    LineScores scores = {0};
    for (int row = bottom; row <= top; row++) {
        const int *starts = bodies->starts + (size_t)row * bodies->columns;
        for (int slot = starts[left]; slot < starts[right + 1]; slot++)
            weigh(&scores, own, bodies->seen[slot], settings);
    }
    return scores;
}

static float room_beside_m(const ThrongMesh *mesh, ThrongSpot spot, ThrongBody own, float side) {
    ThrongPoint aside = throng_scale((ThrongPoint){-own.wish_y, own.wish_x}, side * WIDEST_M);
    return WIDEST_M * (float)throng_mesh_free_share(mesh, spot, throng_add(spot.at, aside));
}

THRONG_KERNEL float throng_anticipation_offset(const ThrongBodyGrid *bodies, int slot, const ThrongMesh *mesh,
                                               ThrongSpot spot, const ThrongOrcaSettings *settings) {
    ThrongBody own = bodies->seen[slot];
    LineScores scores = look_ahead(bodies, own, settings);
    if (!scores.meets_anyone)
        return 0;
    float left_m = room_beside_m(mesh, spot, own, 1), right_m = room_beside_m(mesh, spot, own, -1);
    float best_m = 0, least = INFINITY;
    for (int line = 0; line < THRONG_LANES; line++) {
        float offset_m = LINES_M[line];
        float cost = scores.costs[line] + EFFORT_PER_M * fabsf(offset_m) + KEEP_RIGHT_PER_M * offset_m;
        if (cost < least && offset_m <= left_m && -offset_m <= right_m) {
            least = cost;
            best_m = offset_m;
        }
    }
    return best_m;
}
