#include "detect/learnt/cues.h"

#include <string.h>

#include "core/kernel.h"

enum {
    SOLID,
    SHADE,
    RUN = 32,
};

/* The grid, in heights above the feet. */
static const float CELL_HEIGHT = 0.108F, GRID_TOP = 1.15F;

/* Running sums wrap around, which does no harm while no cell's own sum does. */
typedef uint16_t Sums __attribute__((vector_size(THRONG_CUES * sizeof(uint16_t))));
typedef uint8_t Levels __attribute__((vector_size(THRONG_CUES)));
typedef int32_t Wholes __attribute__((vector_size(THRONG_CUES * sizeof(int32_t))));
typedef float Means __attribute__((vector_size(THRONG_CUES * sizeof(float))));

struct ThrongCues {
    int width, height;
    ThrongBodySizes bodies;
    float full; /* the value of a cue at its strongest */
    Sums *sums; /* of everything above and to the left of each corner */
};

static ThrongPlace largest_place(const ThrongCues *cues) {
    const ThrongBodySizes *bodies = &cues->bodies;
    ThrongPoint corner = {bodies->heights.per_x > 0 ? cues->width : 0, bodies->heights.per_y > 0 ? cues->height : 0};
    corner.y += THRONG_BOTTOM_MARGIN * throng_height_at_foot(&bodies->heights, corner);
    return throng_place_at(bodies, corner);
}

ThrongCues *throng_cues_new(int width, int height, const ThrongBodySizes *bodies) {
    ThrongCues *cues = g_new(ThrongCues, 1);
    *cues =
        (ThrongCues){width, height, *bodies, 0, g_aligned_alloc0((size_t)(width + 1) * (height + 1), sizeof(Sums), 64)};
    ThrongPlace largest = largest_place(cues);
    float cell_px = (THRONG_CELL_WIDTH * largest.span + 2) * (CELL_HEIGHT * largest.height + 2);
    cues->full = floorf(CLAMP(UINT16_MAX / cell_px, 1, UINT8_MAX));
    return cues;
}

void throng_cues_free(ThrongCues *cues) {
    if (cues)
        g_aligned_free(cues->sums);
    g_free(cues);
}

THRONG_INLINE Sums *sums_row(const ThrongCues *cues, int y) {
    return cues->sums + (ptrdiff_t)y * (cues->width + 1);
}

/* The differences across and down at each of `count` pixels. */
THRONG_INLINE void measure_slopes(const ThrongImagePlane *plane, int left, int y, int count, float *restrict across,
                                  float *restrict down) {
    const uint8_t *row = throng_row(plane, y) + left, *above = throng_row(plane, MAX(y - 1, 0)) + left;
    const uint8_t *below = throng_row(plane, MIN(y + 1, plane->height - 1)) + left;
    uint8_t before[RUN];
    if (left) {
        memcpy(before, row - 1, count);
    } else {
        before[0] = row[0];
        memcpy(before + 1, row, count - 1);
    }
    for (int x = 0; x < count; x++) {
        across[x] = (float)(row[x + 1] - before[x]);
        down[x] = (float)(below[x] - above[x]);
    }
    if (left + count >= plane->width)
        across[plane->width - 1 - left] = 0;
}

THRONG_INLINE uint32_t packed(float first, float second, float third, float fourth) {
    return (uint32_t)(int)first | (uint32_t)(int)second << 8 | (uint32_t)(int)third << 16 | (uint32_t)(int)fourth << 24;
}

THRONG_INLINE float positive(float value) {
    return value > 0 ? value : 0;
}

THRONG_INLINE void measure_run(const ThrongPicture *picture, const uint8_t *restrict solid,
                               const uint8_t *restrict shade, int left, int y, float full, uint32_t *restrict levels) {
    float across[RUN], down[RUN], tint[RUN], other_across[RUN / 2], other_down[RUN / 2];
    measure_slopes(&picture->cb, left / 2, y / 2, RUN / 2, across, down);
    measure_slopes(&picture->cr, left / 2, y / 2, RUN / 2, other_across, other_down);
    for (ptrdiff_t x = 0; x < RUN / 2; x++) {
        float change = fabsf(across[x]) + fabsf(down[x]) + fabsf(other_across[x]) + fabsf(other_down[x]);
        tint[2 * x] = tint[2 * x + 1] = change / (change + 20);
    }
    measure_slopes(&picture->y, left, y, RUN, across, down);
    const uint8_t *restrict luma = throng_row(&picture->y, y) + left;
    float unit = full / 255;
    for (ptrdiff_t x = 0; x < RUN; x++) {
        float gate = unit * (float)(solid[x] + shade[x]), sideways = fabsf(across[x]), upright = fabsf(down[x]);
        float slanted = 0.7F * (fabsf(across[x] + down[x]) - fabsf(across[x] - down[x]));
        /* An edge counts by its contrast, so that dark clothes have edges too. */
        float weight = gate / (sideways + upright + 8 + 0.12F * (float)luma[x]);
        levels[2 * x] = packed(unit * (float)solid[x], unit * (float)shade[x], weight * positive(sideways - upright),
                               weight * positive(upright - sideways));
        levels[2 * x + 1] = packed(weight * positive(slanted), weight * positive(-slanted),
                                   gate * (float)luma[x] * (1.0F / 255), gate * tint[x]);
    }
}

THRONG_KERNEL void throng_cues_load(ThrongCues *cues, const ThrongPicture *picture, const ThrongEvidence *evidence) {
    for (int y = 0; y < cues->height; y++) {
        Sums running = {0};
        for (int left = 0; left < cues->width; left += RUN) {
            const uint8_t *solid = throng_row(&evidence->solid, y) + left,
                          *shade = throng_row(&evidence->shade, y) + left;
            const Sums *restrict above = sums_row(cues, y) + left + 1;
            Sums *restrict sums = sums_row(cues, y + 1) + left + 1;
            int count = MIN(RUN, cues->width - left);
            uint8_t any = 0;
            for (int x = 0; x < RUN; x++)
                any |= solid[x] | shade[x];
            if (!any) {
                for (int x = 0; x < count; x++)
                    sums[x] = above[x] + running;
                continue;
            }
            uint32_t levels[2 * RUN];
            measure_run(picture, solid, shade, left, y, cues->full, levels);
            for (ptrdiff_t x = 0; x < count; x++) {
                Levels pixel;
                memcpy(&pixel, &levels[2 * x], sizeof pixel);
                running += __builtin_convertvector(pixel, Sums);
                sums[x] = above[x] + running;
            }
        }
    }
}

THRONG_INLINE int nearest(float position) {
    return (int)floorf(position + 0.5F);
}

THRONG_KERNEL float throng_cues_foreground(const ThrongCues *cues, ThrongBox box) {
    int left = MAX(nearest(box.left), 0), right = MIN(nearest(box.left + box.width), cues->width);
    int top = MAX(nearest(box.top), 0), bottom = MIN(nearest(box.top + box.height), cues->height), sum = 0;
    if (left >= right)
        return 0;
    /* In pieces whose sums cannot wrap. */
    int rows = MAX((int)(UINT16_MAX / (cues->full * (float)(right - left))), 1);
    for (int y = top; y < bottom; y += rows) {
        const Sums *upper = sums_row(cues, y), *lower = sums_row(cues, MIN(y + rows, bottom));
        Sums piece = lower[right] - lower[left] - upper[right] + upper[left];
        sum += piece[SOLID] + piece[SHADE] / 4;
    }
    return (float)sum / cues->full;
}

/* One side of a cell: where it lies in the picture, one over its whole length, and the share of it that is inside. No
 * cell is thinner than a pixel. */
typedef struct {
    int start, end;
    float per_length, inside;
} Side;

THRONG_INLINE Side side_between(float from, float to, int limit) {
    int start = nearest(from), end = MAX(nearest(to), start + 1);
    Side side = {CLAMP(start, 0, limit), CLAMP(end, 0, limit), 1 / (float)(end - start), 0};
    side.inside = (float)(side.end - side.start) * side.per_length;
    return side;
}

THRONG_KERNEL void throng_cues_pool(const ThrongCues *cues, ThrongPlace place,
                                    int16_t features[THRONG_COLUMN_FEATURES]) {
    enum {
        WHOLE_VECTORS = 16 /* of rows */
    };
    Side across = side_between(place.x, place.x + THRONG_CELL_WIDTH * place.span, cues->width);
    float top = place.y - GRID_TOP * place.height, step = CELL_HEIGHT * place.height;
    float per_heights[WHOLE_VECTORS], unseen[WHOLE_VECTORS];
    int uppers[WHOLE_VECTORS], lowers[WHOLE_VECTORS];
    for (int row = 0; row < WHOLE_VECTORS; row++) {
        Side down = side_between(top + (float)row * step, top + (float)(row + 1) * step, cues->height);
        uppers[row] = down.start * (cues->width + 1);
        lowers[row] = down.end * (cues->width + 1);
        per_heights[row] = down.per_length;
        unseen[row] = 1 - across.inside * down.inside;
    }
    /* Edges and colour are sparse, and are raised to count as much as the foreground. */
    const Means gains = (Means){1, 1, 2, 2, 2, 2, 1, 1.5F} * (THRONG_FEATURE_UNIT / cues->full * across.per_length),
                outside = {0, -THRONG_FEATURE_UNIT};
    const Sums *left = cues->sums + across.start, *right = cues->sums + across.end;
    for (int row = 0; row < THRONG_CUE_ROWS; row++, features += THRONG_CUES) {
        Sums sums = right[lowers[row]] - left[lowers[row]] - right[uppers[row]] + left[uppers[row]];
        Means means = __builtin_convertvector(__builtin_convertvector(sums, Wholes), Means) * gains * per_heights[row] +
                      outside * unseen[row];
        Sums rounded = __builtin_convertvector(__builtin_convertvector(means + 0.5F, Wholes), Sums);
        memcpy(features, &rounded, sizeof rounded);
    }
}
