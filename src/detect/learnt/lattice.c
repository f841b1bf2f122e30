#include "detect/learnt/lattice.h"

enum {
    STRETCH = 24, /* places that are passed over together */
};

/* In spans: half the width of the body that a place must partly fill. Then the share that is enough. */
static const float BODY_REACH = 0.2F, LEAST_FILL = 0.1F;
/* In spans, the lattice reaches this far beyond the sides of the picture. In heights, it begins this far down. */
static const double SIDE_MARGIN = 0.2, TOP_MARGIN = 0.2;

ThrongLatticeRow throng_lattice_row_new(const ThrongCues *cues, const ThrongBodySizes *bodies, int width, int height) {
    return (ThrongLatticeRow){.cues = cues,
                              .bodies = bodies,
                              .width = width,
                              .height = height,
                              .edges = g_array_new(FALSE, FALSE, sizeof(float)),
                              .columns = g_array_new(FALSE, FALSE, THRONG_COLUMN_FEATURES * sizeof(int16_t)),
                              .is_pooled = g_array_new(FALSE, TRUE, sizeof(bool))};
}

void throng_lattice_row_clear(ThrongLatticeRow *row) {
    g_array_unref(row->edges);
    g_array_unref(row->columns);
    g_array_unref(row->is_pooled);
}

/* Rows are spaced for their middle. */
static double middle_height(const ThrongLatticeRow *row, double y) {
    return throng_height_at_foot(&row->bodies->heights, (ThrongPoint){row->width / 2.0, y});
}

double throng_lattice_top(const ThrongLatticeRow *row) {
    return TOP_MARGIN * middle_height(row, 0);
}

double throng_lattice_below(const ThrongLatticeRow *row, double y, double heights) {
    y += heights * middle_height(row, y);
    return y < row->height + THRONG_BOTTOM_MARGIN * middle_height(row, row->height) ? y : NAN;
}

void throng_lattice_row_lay(ThrongLatticeRow *row, double y, double phase) {
    ThrongPlace first = throng_place_at(row->bodies, (ThrongPoint){0, y});
    ThrongPlace last = throng_place_at(row->bodies, (ThrongPoint){row->width, y});
    row->y = y;
    row->count = 0;
    if (MAX(first.height, last.height) <= (float)row->bodies->heights.least)
        return;
    float least = THRONG_CELL_WIDTH * MIN(first.span, last.span);
    float at_zero = THRONG_CELL_WIDTH * first.span,
          growth = (THRONG_CELL_WIDTH * last.span - at_zero) / (float)row->width;
    float x = (float)(-SIDE_MARGIN * first.span + (phase - 0.5 * THRONG_CUE_COLUMNS) * at_zero);
    float end = (float)(row->width + (SIDE_MARGIN + 0.5 * THRONG_CUE_COLUMNS * THRONG_CELL_WIDTH) * last.span);
    int most = (int)((end - x) / least) + 1, count = 0;
    float *edges = (float *)g_array_set_size(row->edges, most)->data;
    for (; count < most && x < end; x += MAX(at_zero + growth * x, least))
        edges[count++] = x;
    row->count = MAX(count - THRONG_CUE_COLUMNS, 0);
    g_array_set_size(row->columns, count);
    g_array_set_size(g_array_set_size(row->is_pooled, 0), count);
}

/* Whether the places from the one to the other hold that share of the foreground which someone would need. */
static bool holds_enough(const ThrongLatticeRow *row, int first, int last, float share) {
    ThrongPlace left = throng_lattice_row_place(row, first), right = throng_lattice_row_place(row, last);
    float height = MAX(left.height, right.height), from = left.x - BODY_REACH * left.span;
    ThrongBox bodies = {from, left.y - height, right.x + BODY_REACH * right.span - from, height};
    return height > (float)row->bodies->heights.least &&
           throng_cues_foreground(row->cues, bodies) > share * LEAST_FILL * 2 * BODY_REACH * left.span * left.height;
}

void throng_lattice_row_suggest(const ThrongLatticeRow *row, GArray *indices) {
    g_array_set_size(indices, 0);
    for (int first = 0; first < row->count; first += STRETCH) {
        int last = MIN(first + STRETCH, row->count) - 1;
        if (!holds_enough(row, first, last, 0.5F))
            continue;
        for (int index = first; index <= last; index += 2)
            if (holds_enough(row, index, index, 1))
                g_array_append_val(indices, index);
    }
}

const int16_t *throng_lattice_row_features(ThrongLatticeRow *row, int index) {
    int16_t(*columns)[THRONG_COLUMN_FEATURES] = (void *)row->columns->data;
    bool *is_pooled = (bool *)row->is_pooled->data;
    for (int column = index; column < index + THRONG_CUE_COLUMNS; column++) {
        if (!is_pooled[column]) {
            ThrongPoint foot = {g_array_index(row->edges, float, column), row->y};
            throng_cues_pool(row->cues, throng_place_at(row->bodies, foot), columns[column]);
        }
        is_pooled[column] = true;
    }
    return (const int16_t *)columns + (ptrdiff_t)index * THRONG_COLUMN_FEATURES;
}
