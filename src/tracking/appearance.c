#include "tracking/appearance.h"

#include <glib.h>

#include "core/kernel.h"

enum {
    LUMA_BINS = 6,
    CHROMA_BINS = (THRONG_PART_BINS - LUMA_BINS) / 2,
    PART_ROWS = 3,
    COLUMNS = 7,
    LANES = 8,
};

/* Half widths in body heights: of the head, which is the first part, and of the middle of the body. */
static const double HEAD_HALF_WIDTH = 0.06, BODY_HALF_WIDTH = 0.11;

static const double BACKGROUND_WEIGHT = 0.3;
/* Clothes are mostly dull, so colour bins are narrow near grey: half of them lie within this many levels of it. */
static const double CHROMA_SPAN = 15;
static const double HIDING_HALF_WIDTH = 0.13;

/* The columns of a row of the picture that a nearer body covers. */
static bool hidden_span(ThrongBox body, float y, float *from, float *to) {
    float down = (y - body.top) / body.height;
    float half_width = body.height * (float)(down * THRONG_BODY_PARTS < 1 ? HEAD_HALF_WIDTH : HIDING_HALF_WIDTH);
    *from = body.left + body.width / 2 - half_width;
    *to = *from + 2 * half_width;
    return down >= 0 && down <= 1;
}

/* Shares a sample between the two bins around `place`, which runs from 0 to 1. */
static void vote(float *bins, int count, float place, float weight) {
    float at = place * ((float)count - 1.001F);
    int bin = (int)at;
    float upper = (at - bin) * weight;
    bins[bin] += weight - upper;
    bins[bin + 1] += upper;
}

static float chroma_place(int value) {
    float offset = value - 128;
    return 0.5F + 0.5F * offset / (fabsf(offset) + (float)CHROMA_SPAN);
}

typedef struct {
    const ThrongPicture *picture;
    const ThrongImagePlane *mask;
    const ThrongBox *nearer;
    int nearer_count;
} Source;

/* Returns the weight that it added to each channel. */
static float sample_row(float *bins, const Source *source, float left, float step, float y) {
    const ThrongPicture *picture = source->picture;
    if (y < 0 || y >= picture->y.height)
        return 0;
    unsigned hidden = 0;
    for (int i = 0; i < source->nearer_count; i++) {
        float from, to;
        if (!hidden_span(source->nearer[i], y, &from, &to))
            continue;
        for (int column = 0; column < COLUMNS; column++)
            hidden |= (unsigned)(left + column * step >= from && left + column * step <= to) << column;
    }
    int row = (int)y;
    const uint8_t *luma = throng_row(&picture->y, row), *mask = source->mask ? throng_row(source->mask, row) : NULL;
    const uint8_t *cb = throng_row(&picture->cb, row / 2), *cr = throng_row(&picture->cr, row / 2);
    float total = 0;
    for (int column = 0; column < COLUMNS; column++) {
        float at = left + column * step;
        if (hidden >> column & 1 || at < 0 || at >= picture->y.width)
            continue;
        int x = (int)at;
        float weight = !mask || mask[x] ? 1 : (float)BACKGROUND_WEIGHT;
        vote(bins, LUMA_BINS, sqrtf(luma[x] * (1 / 255.0F)), weight);
        vote(bins + LUMA_BINS, CHROMA_BINS, chroma_place(cb[x / 2]), weight);
        vote(bins + LUMA_BINS + CHROMA_BINS, CHROMA_BINS, chroma_place(cr[x / 2]), weight);
        total += weight;
    }
    return total;
}

void throng_look_describe(ThrongLook *look, const ThrongPicture *picture, const ThrongImagePlane *mask, ThrongBox box,
                          const ThrongBox *nearer, int nearer_count) {
    *look = (ThrongLook){0};
    Source source = {picture, mask, nearer, nearer_count};
    for (int part = 0; part < THRONG_BODY_PARTS; part++) {
        float half_width = (float)(part ? BODY_HALF_WIDTH : HEAD_HALF_WIDTH) * box.height, total = 0;
        float row_step = box.height / (THRONG_BODY_PARTS * PART_ROWS);
        for (int row = 0; row < PART_ROWS; row++)
            total += sample_row(look->bins[part], &source, box.left + box.width / 2 - half_width,
                                2 * half_width / (COLUMNS - 1),
                                box.top + ((float)(part * PART_ROWS + row) + 0.5F) * row_step);
        if (total == 0)
            continue;
        float scale = 1 / (3 * total), share = total / (PART_ROWS * COLUMNS);
        for (int bin = 0; bin < THRONG_PART_BINS; bin++)
            look->bins[part][bin] *= scale;
        look->seen[part] = share;
    }
}

THRONG_KERNEL void throng_look_blend(ThrongLook *result, const ThrongLook *first, float keep,
                                     const ThrongLook *second) {
    for (int part = 0; part < THRONG_BODY_PARTS; part++) {
        float seen = keep * first->seen[part] + second->seen[part];
        float share = seen > 0 ? second->seen[part] / seen : 0;
        for (int bin = 0; bin < THRONG_PART_BINS; bin++)
            result->bins[part][bin] = (1 - share) * first->bins[part][bin] + share * second->bins[part][bin];
        result->seen[part] = seen;
    }
}

/* Summed in lanes, in one order on every CPU. */
THRONG_INLINE float intersection(const float *a, const float *b) {
    float sums[LANES] = {0};
    for (int bin = 0; bin < THRONG_PART_BINS; bin += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += MIN(a[bin + lane], b[bin + lane]);
    return ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
}

THRONG_KERNEL ThrongLikeness throng_look_compare(const ThrongLook *a, const ThrongLook *b) {
    float shared = 0, weights = 0, views = 0;
    for (int part = 0; part < THRONG_BODY_PARTS; part++) {
        if (!(a->seen[part] > 0 && b->seen[part] > 0))
            continue;
        float both = 2 * a->seen[part] * b->seen[part] / (a->seen[part] + b->seen[part]), weight = both / (both + 1);
        shared += weight * intersection(a->bins[part], b->bins[part]);
        weights += weight;
        views += both;
    }
    return weights > 0 ? (ThrongLikeness){1 - shared / weights, views / THRONG_BODY_PARTS} : (ThrongLikeness){0};
}
