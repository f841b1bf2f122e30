#include "flow/optical/drift.h"

#include <glib.h>
#include <string.h>

static const float MEMORY_S = 0.5F;
/* A change of velocity beyond this, in body heights a second, is someone else coming into sight. */
static const float SOMEONE_ELSE = 0.8F;

/* Makes `map` an empty one like `like`, and `spare` what `map` was. */
static void turn_over(ThrongMap *map, ThrongMap *spare, const ThrongMap *like) {
    if (!map->values) {
        *map = throng_map_new(like->columns * like->cell_px, like->rows * like->cell_px, like->cell_px);
        *spare = throng_map_new(like->columns * like->cell_px, like->rows * like->cell_px, like->cell_px);
    }
    ThrongMap last = *map;
    *map = *spare;
    *spare = last;
    memset(map->values, 0, sizeof(float) * like->columns * like->rows);
}

static void follow_row(ThrongDrift *drift, const ThrongMotion *motion, int row, float height_px, float elapsed_s) {
    int columns = motion->u.columns, rows = motion->u.rows;
    float to_cells = elapsed_s / (float)motion->u.cell_px, limit = SOMEONE_ELSE * height_px;
    for (int column = 0, cell = row * columns; column < columns; column++, cell++) {
        float u = motion->u.values[cell], v = motion->v.values[cell];
        if (u == 0 && v == 0)
            continue;
        int x = (int)((float)column + 0.5F - u * to_cells), y = (int)((float)row + 0.5F - v * to_cells);
        int from = CLAMP(y, 0, rows - 1) * columns + CLAMP(x, 0, columns - 1);
        float du = drift->spare_motion.u.values[from] - u, dv = drift->spare_motion.v.values[from] - v;
        bool same = du * du + dv * dv < limit * limit && elapsed_s < MEMORY_S;
        float before_s = same ? drift->spare_seen_s.values[from] : 0, kept = before_s / (before_s + elapsed_s);
        drift->motion.u.values[cell] = u + kept * du;
        drift->motion.v.values[cell] = v + kept * dv;
        drift->seen_s.values[cell] = MIN(before_s + elapsed_s, MEMORY_S);
    }
}

void throng_drift_push(ThrongDrift *drift, const ThrongMotion *motion, const ThrongPerspective *perspective,
                       double elapsed_s) {
    turn_over(&drift->motion.u, &drift->spare_motion.u, &motion->u);
    turn_over(&drift->motion.v, &drift->spare_motion.v, &motion->u);
    turn_over(&drift->seen_s, &drift->spare_seen_s, &motion->u);
    for (int row = 0; row < motion->u.rows; row++) {
        ThrongPoint middle = throng_scale((ThrongPoint){motion->u.columns / 2.0, row + 0.5}, motion->u.cell_px);
        follow_row(drift, motion, row, (float)throng_height_at_middle(perspective, middle), (float)elapsed_s);
    }
}

void throng_drift_clear(ThrongDrift *drift) {
    ThrongMap *maps[] = {&drift->motion.u,       &drift->motion.v,       &drift->seen_s,
                         &drift->spare_motion.u, &drift->spare_motion.v, &drift->spare_seen_s};
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
        throng_map_clear(maps[i]);
}
