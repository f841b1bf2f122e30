#include "flow/optical/search.h"

enum {
    OVERHANG = (THRONG_PATCH - THRONG_BLOCK) / 2, /* of a patch, beyond its cell */
    MOST_GUESSES = 5,
    MOST_STEPS = 2,
    NOISE_BINS = 32,
    NOISE_BINS_A_LEVEL = 4
};

static const float SAME_GUESS_PX = 0.75F, SETTLED_PX = 0.1F;
/* A shift must cut the cost of standing still to this share. */
static const float WORTH_MOVING = 0.9F;
/* The same where the change is faint: noise alone does not get below this. */
static const float CLEARLY_MOVING = 0.45F;
/* The squared difference, in grey levels, that noise alone can cause. */
static const float NOISE_COST = 16;
static const float UNCHANGED_WEIGHT = 0.3F;
/* Where the quietest block of a patch has this share of the change of the busiest, the whole patch moves. */
static const float EVEN_CHANGE = 0.45F;

ThrongSearch throng_search_new(int width, int height) {
    size_t columns = (width + THRONG_BLOCK - 1) / THRONG_BLOCK, rows = (height + THRONG_BLOCK - 1) / THRONG_BLOCK;
    return (ThrongSearch){
        .columns = (int)columns,
        .rows = (int)rows,
        .matches = g_new0(ThrongMatch, (columns * rows)),
        .expected = g_new0(ThrongMatch, (columns * rows)),
        .change = g_new0(float, (columns + 1) * (rows + 1)),
        .sums = g_new(float, (columns + 1) * THRONG_BLOCK),
    };
}

void throng_search_clear(ThrongSearch *search) {
    g_free(search->matches);
    g_free(search->expected);
    g_free(search->change);
    g_free(search->sums);
}

THRONG_KERNEL static void measure_row(float *restrict change, float *restrict sums, const float *newer,
                                      const float *older, ptrdiff_t stride, ptrdiff_t blocks) {
    for (ptrdiff_t x = 0; x < blocks * THRONG_BLOCK; x++) {
        float sum = 0;
        for (int y = 0; y < THRONG_BLOCK; y++)
            sum += fabsf(newer[y * stride + x] - older[y * stride + x]);
        sums[x] = sum;
    }
    for (ptrdiff_t x = 0; x < blocks; x++)
        change[x] = ((sums[4 * x] + sums[4 * x + 1]) + (sums[4 * x + 2] + sums[4 * x + 3])) / 16;
}

/* Noise is what the quietest tenth of the blocks show, up to a limit that a crowd filling the picture cannot pass. */
static float measure_change(ThrongSearch *search) {
    int histogram[NOISE_BINS] = {0}, counted = 0;
    for (int row = 0; row <= search->rows; row++) {
        int y = row * THRONG_BLOCK - OVERHANG;
        float *change = search->change + (ptrdiff_t)row * (search->columns + 1);
        measure_row(change, search->sums, throng_level_row(&search->newer, y) - OVERHANG,
                    throng_level_row(&search->older, y) - OVERHANG, search->newer.stride, search->columns + 1);
        for (int column = row % 4; column <= search->columns; column += 4, counted++)
            histogram[MIN((int)(change[column] * NOISE_BINS_A_LEVEL), NOISE_BINS - 1)]++;
    }
    int bin = 0;
    for (int below = histogram[0]; below * 10 < counted; below += histogram[bin])
        bin++;
    return (float)bin / NOISE_BINS_A_LEVEL;
}

/* The search for one patch. */
typedef struct {
    ThrongPatch patch;
    const ThrongPyramidLevel *older;
    float reach;
    ThrongFit *best, *trial;
    ThrongDisplacement tried[MOST_GUESSES];
    int tried_count;
} Quest;

THRONG_INLINE bool try_shift(Quest *quest, ThrongDisplacement shift) {
    if (shift.x * shift.x + shift.y * shift.y > quest->reach * quest->reach)
        return false;
    ThrongFit *trial = quest->trial;
    throng_patch_compare(&quest->patch, quest->older, shift, trial);
    if (trial->cost >= quest->best->cost)
        return false;
    quest->trial = quest->best;
    quest->best = trial;
    return true;
}

THRONG_INLINE void guess(Quest *quest, const ThrongMatch *match, float factor) {
    ThrongDisplacement shift = {match->shift.x * factor, match->shift.y * factor};
    for (int i = 0; i < quest->tried_count; i++)
        if (throng_shift_gap(shift, quest->tried[i]) < SAME_GUESS_PX)
            return;
    quest->tried[quest->tried_count++] = shift;
    try_shift(quest, shift);
}

/* A small step is taken on trust, which saves a comparison. */
THRONG_INLINE void descend(Quest *quest) {
    for (int step = 0; step < MOST_STEPS; step++) {
        ThrongDisplacement next = throng_patch_step(&quest->patch, quest->best);
        if (throng_shift_gap(next, quest->best->shift) < SETTLED_PX) {
            quest->best->shift = next;
            return;
        }
        if (!try_shift(quest, next))
            return;
    }
}

/* Starts from no motion. Pixels that did not change count for little: they are floor, or a post in front of the
 * person, and would hold the patch back. */
THRONG_INLINE void begin(Quest *quest, const ThrongPyramidLevel *newer, int left, int top, float least_weight) {
    ThrongLanes squares = {0};
    for (int y = 0; y < THRONG_PATCH; y++) {
        ThrongLanes change = throng_lanes_load(throng_level_row(quest->older, top + y) + left) -
                             throng_lanes_load(throng_level_row(newer, top + y) + left);
        ThrongLanes weights = (change * change + least_weight * NOISE_COST) / (change * change + NOISE_COST);
        change *= weights;
        quest->patch.weights[y] = weights;
        quest->best->difference[y] = change;
        squares += change * change;
    }
    quest->patch.left = left;
    quest->patch.top = top;
    throng_patch_take(&quest->patch, newer);
    quest->best->cost = throng_lanes_sum(&squares) / (THRONG_PATCH * THRONG_PATCH);
    quest->best->shift = quest->tried[0] = (ThrongDisplacement){0, 0};
    quest->tried_count = 1;
}

/* Guesses come from the pair before, the neighbours above and to the left, and the coarser level. */
THRONG_INLINE ThrongMatch match(const ThrongSearch *search, const ThrongSearch *coarser, Quest *quest, int column,
                                int row, float worth, float least_weight) {
    int index = row * search->columns + column;
    begin(quest, &search->newer, column * THRONG_BLOCK - OVERHANG, row * THRONG_BLOCK - OVERHANG, least_weight);
    float still_cost = quest->best->cost;
    guess(quest, &search->expected[index], 1);
    if (column > 0)
        guess(quest, &search->matches[index - 1], 1);
    if (row > 0)
        guess(quest, &search->matches[index - search->columns], 1);
    if (coarser)
        guess(quest, &coarser->matches[row / 2 * coarser->columns + column / 2], 2);
    descend(quest);
    if (quest->best->cost >= worth * still_cost)
        return (ThrongMatch){0};
    return (ThrongMatch){quest->best->shift, still_cost / (quest->best->cost + NOISE_COST)};
}

THRONG_INLINE bool near_motion(const ThrongSearch *search, int column, int row) {
    int index = row * search->columns + column;
    return search->expected[index].trust > 0 || (column > 0 && search->matches[index - 1].trust > 0) ||
           (row > 0 && search->matches[index - search->columns].trust > 0);
}

/* A slow crowd changes the picture only faintly, so motion that has been found is followed into faint change. */
THRONG_KERNEL void throng_search_run(ThrongSearch *search, const ThrongSearch *coarser, float least_change,
                                     float reach) {
    float noise = measure_change(search), clear = least_change + 2 * noise, faint = least_change / 3 + noise;
    ThrongFit fits[2];
    Quest quest = {.older = &search->older, .reach = reach, .best = &fits[0], .trial = &fits[1]};
    ThrongMatch *next = search->matches;
    for (int row = 0; row < search->rows; row++) {
        const float *above = search->change + (ptrdiff_t)row * (search->columns + 1);
        const float *below = above + search->columns + 1;
        for (int column = 0; column < search->columns; column++) {
            float change = MAX(MAX(above[column], above[column + 1]), MAX(below[column], below[column + 1]));
            bool sought = change > clear || (change > faint && near_motion(search, column, row));
            float worth = change > clear ? WORTH_MOVING : CLEARLY_MOVING;
            float quietest = MIN(MIN(above[column], above[column + 1]), MIN(below[column], below[column + 1]));
            float least_weight = quietest > EVEN_CHANGE * change ? 1 : UNCHANGED_WEIGHT;
            *next++ = sought ? match(search, coarser, &quest, column, row, worth, least_weight) : (ThrongMatch){0};
        }
    }
}

void throng_search_expect(ThrongSearch *search, float ratio) {
    memset(search->expected, 0, sizeof(ThrongMatch) * search->columns * search->rows);
    const ThrongMatch *match = search->matches;
    for (int row = 0; row < search->rows && ratio > 0; row++) {
        for (int column = 0; column < search->columns; column++, match++) {
            if (match->trust == 0)
                continue;
            ThrongDisplacement shift = {match->shift.x * ratio, match->shift.y * ratio};
            float x = (float)column - shift.x / THRONG_BLOCK + 0.5F, y = (float)row - shift.y / THRONG_BLOCK + 0.5F;
            if (x < 0 || y < 0 || x >= (float)search->columns || y >= (float)search->rows)
                continue;
            ThrongMatch *there = &search->expected[(int)y * search->columns + (int)x];
            if (match->trust > there->trust)
                *there = (ThrongMatch){shift, match->trust};
        }
    }
}
