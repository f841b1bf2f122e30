#include "detect/learnt/cues.h"

#include <string.h>

#include "core/kernel.h"

enum {
    SOLID,
    SHADE,
    RUN = 32,
    STRETCH = 12, /* places of a row */
};

/* The grid, in spans across and in heights above the feet. */
static const float CELL_WIDTH = 0.09F, CELL_HEIGHT = 0.108F, GRID_TOP = 1.15F;
/* The body that a place must partly fill, and the share that is enough. */
static const float BODY_REACH = 0.2F, LEAST_FILL = 0.1F;
/* The lattice reaches this far beyond the picture, for those who are partly in it. */
static const double SIDE_MARGIN = 0.2, BOTTOM_MARGIN = 0.8, TOP_MARGIN = -0.2;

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
    corner.y += BOTTOM_MARGIN * throng_height_at_foot(&bodies->heights, corner);
    return throng_place_at(bodies, corner);
}

ThrongCues *throng_cues_new(int width, int height, const ThrongBodySizes *bodies) {
    ThrongCues *cues = g_new(ThrongCues, 1);
    *cues =
        (ThrongCues){width, height, *bodies, 0, g_aligned_alloc0((size_t)(width + 1) * (height + 1), sizeof(Sums), 64)};
    ThrongPlace largest = largest_place(cues);
    float cell_px = (CELL_WIDTH * largest.span + 2) * (CELL_HEIGHT * largest.height + 2);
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

/* Whether the box holds that share of the foreground which someone at the place would need. */
THRONG_INLINE bool holds_enough(const ThrongCues *cues, ThrongBox box, ThrongPlace place, float share) {
    int left = MAX(nearest(box.left), 0), right = MIN(nearest(box.left + box.width), cues->width);
    int top = MAX(nearest(box.top), 0), bottom = MIN(nearest(box.top + box.height), cues->height), sum = 0;
    if (left >= right)
        return false;
    /* In pieces whose sums cannot wrap. */
    int rows = MAX((int)(UINT16_MAX / (cues->full * (float)(right - left))), 1);
    for (int y = top; y < bottom; y += rows) {
        const Sums *upper = sums_row(cues, y), *lower = sums_row(cues, MIN(y + rows, bottom));
        Sums piece = lower[right] - lower[left] - upper[right] + upper[left];
        sum += piece[SOLID] + piece[SHADE] / 4;
    }
    return (float)sum > share * LEAST_FILL * cues->full * 2 * BODY_REACH * place.span * place.height;
}

THRONG_KERNEL void throng_cues_list(const ThrongCues *cues, ThrongPoint step, ThrongPoint phase, GArray *places) {
    const ThrongBodySizes *bodies = &cues->bodies;
    g_array_set_size(places, 0);
    /* Columns are fixed in pixels along a row, and rows are spaced for its middle. */
    double y = -TOP_MARGIN * throng_height_at_foot(&bodies->heights, (ThrongPoint){cues->width / 2.0, 0});
    double end = cues->height + BOTTOM_MARGIN * throng_height_at_foot(&bodies->heights,
                                                                      (ThrongPoint){cues->width / 2.0, cues->height});
    while (y < end) {
        ThrongPlace middle = throng_place_at(bodies, (ThrongPoint){cues->width / 2.0, y});
        double margin = SIDE_MARGIN * middle.span, across = step.x * middle.span, down = step.y * middle.height;
        for (int column = 0, columns = (int)((cues->width + 2 * margin) / across); column < columns; column++) {
            /* Where a stretch of the row holds less than one place needs, none of its places is tried. */
            if (column % STRETCH == 0 &&
                !holds_enough(cues,
                              (ThrongBox){(float)(column * across - margin - middle.span / 4),
                                          (float)(y + phase.y * down - 1.2 * middle.height),
                                          (float)(STRETCH * across + middle.span / 2), 1.2F * middle.height},
                              middle, 0.5F)) {
                column += STRETCH - 1;
                continue;
            }
            ThrongPoint foot = {(column + phase.x) * across - margin, y + phase.y * down};
            ThrongPlace place = throng_place_at(bodies, foot);
            if (place.height > (float)bodies->heights.least &&
                holds_enough(cues,
                             (ThrongBox){place.x - BODY_REACH * place.span, place.y - place.height,
                                         2 * BODY_REACH * place.span, place.height},
                             place, 1))
                g_array_append_val(places, place);
        }
        y += down;
    }
}

/* Where the grid's lines fall in the picture; and for each cell between them, one over its length, and the share of it
 * that is inside. No cell is thinner than a pixel. */
typedef struct {
    int starts[THRONG_CUE_ROWS], ends[THRONG_CUE_ROWS];
    float per_length[THRONG_CUE_ROWS], inside[THRONG_CUE_ROWS];
} Ruling;

THRONG_INLINE void rule(Ruling *ruling, float first, float step, int limit) {
    for (int i = 0; i < THRONG_CUE_ROWS; i++) {
        int start = nearest(first + (float)i * step), end = MAX(nearest(first + (float)(i + 1) * step), start + 1);
        ruling->starts[i] = CLAMP(start, 0, limit);
        ruling->ends[i] = CLAMP(end, 0, limit);
        ruling->per_length[i] = 1 / (float)(end - start);
        ruling->inside[i] = (float)(ruling->ends[i] - ruling->starts[i]) * ruling->per_length[i];
    }
}

THRONG_KERNEL void throng_cues_pool(const ThrongCues *cues, ThrongPlace place, int16_t features[THRONG_FEATURES]) {
    /* Edges and colour are sparse, and are raised to count as much as the foreground. */
    const Means gains = (Means){1, 1, 2, 2, 2, 2, 1, 1.5F} * (THRONG_FEATURE_UNIT / cues->full),
                unseen = {0, -THRONG_FEATURE_UNIT};
    Ruling across, down;
    rule(&across, place.x - CELL_WIDTH * place.span * THRONG_CUE_COLUMNS / 2, CELL_WIDTH * place.span, cues->width);
    rule(&down, place.y - GRID_TOP * place.height, CELL_HEIGHT * place.height, cues->height);
    for (int row = 0; row < THRONG_CUE_ROWS; row++) {
        const Sums *upper = sums_row(cues, down.starts[row]), *lower = sums_row(cues, down.ends[row]);
        Means row_gains = gains * down.per_length[row];
        for (int column = 0; column < THRONG_CUE_COLUMNS; column++, features += THRONG_CUES) {
            int left = across.starts[column], right = across.ends[column];
            Sums sums = lower[right] - lower[left] - upper[right] + upper[left];
            Means means = __builtin_convertvector(__builtin_convertvector(sums, Wholes), Means) * row_gains *
                              across.per_length[column] +
                          unseen * (1 - across.inside[column] * down.inside[row]);
            Sums rounded = __builtin_convertvector(__builtin_convertvector(means + 0.5F, Wholes), Sums);
            memcpy(features, &rounded, sizeof rounded);
        }
    }
}
