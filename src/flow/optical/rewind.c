#include "flow/optical/rewind.h"

#include <glib.h>

static void deposit(ThrongMotion *sums, float *weights, ThrongPoint cell, float u, float v) {
    int left = (int)floor(cell.x), top = (int)floor(cell.y);
    for (int y = MAX(top, 0); y <= MIN(top + 1, sums->u.rows - 1); y++) {
        for (int x = MAX(left, 0); x <= MIN(left + 1, sums->u.columns - 1); x++) {
            float weight = (float)((1 - fabs(cell.x - x)) * (1 - fabs(cell.y - y)));
            int index = y * sums->u.columns + x;
            sums->u.values[index] += weight * u;
            sums->v.values[index] += weight * v;
            weights[index] += weight;
        }
    }
}

void throng_motion_rewind(const ThrongMotion *motion, double seconds, ThrongMotion *earlier) {
    int columns = motion->u.columns, rows = motion->u.rows, cell_px = motion->u.cell_px;
    throng_map_clear(&earlier->u);
    throng_map_clear(&earlier->v);
    earlier->u = throng_map_new(columns * cell_px, rows * cell_px, cell_px);
    earlier->v = throng_map_new(columns * cell_px, rows * cell_px, cell_px);
    g_autofree float *weights = g_new0(float, (size_t)columns *rows);
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < columns; x++) {
            float u = throng_map_row(&motion->u, y)[x], v = throng_map_row(&motion->v, y)[x];
            if (u != 0 || v != 0)
                deposit(earlier, weights, (ThrongPoint){x - u * seconds / cell_px, y - v * seconds / cell_px}, u, v);
        }
    }
    for (int index = 0; index < columns * rows; index++) {
        bool reached = weights[index] > 0;
        earlier->u.values[index] = reached ? earlier->u.values[index] / weights[index] : motion->u.values[index];
        earlier->v.values[index] = reached ? earlier->v.values[index] / weights[index] : motion->v.values[index];
    }
}
