#include "measure/used_floor.h"

enum {
    DOTS_A_CELL = 4, /* along a side: walls are placed more finely than cells */
};

/* A dot is trodden once people have spent this many person-seconds on it. */
static const float TRODDEN_S = 0.05F;
/* A narrower strip that no one treads is a gap between two lanes, not an obstacle. */
static const double WIDEST_GAP_M = 1.5;
/* People's middles keep this far from a wall. */
static const double CLEARANCE_M = 0.2;
/* Untrodden ground counts as a wall if it is this near a cell that this many people have walked through. */
static const double TELLING_M = 3;
static const float TELLING_PASSAGES = 5;
static const double COARSEST_CELL_M = 1;

/* Sets each flag that has one of `value` within `reach` along x and y to that value. */
static void spread(bool *flags, int columns, int rows, int reach, bool value) {
    g_autofree bool *line = g_new(bool, MAX(columns, rows));
    for (int is_across = 0; is_across < 2; is_across++) {
        int length = is_across ? columns : rows, lines = is_across ? rows : columns;
        ptrdiff_t step = is_across ? 1 : columns, next = is_across ? columns : 1;
        for (bool *first = flags; lines-- > 0; first += next) {
            for (int i = 0; i < length; i++)
                line[i] = first[i * step];
            for (int i = 0; i < length; i++)
                if (line[i] == value && (i == 0 || i == length - 1 || line[i - 1] != value || line[i + 1] != value))
                    for (int near = MAX(i - reach, 0); near <= MIN(i + reach, length - 1); near++)
                        first[near * step] = value;
        }
    }
}

/* Fills `stood_s`, by dot, and `passages`, by cell. */
static void add_up(const ThrongField *field, const ThrongGrid *cells, const ThrongGrid *dots, float *stood_s,
                   float *passages) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            int dot = throng_grid_cell(dots, parcel->at), cell = throng_grid_cell(cells, parcel->at);
            if (dot < 0 || cell < 0)
                continue;
            double speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
            stood_s[dot] += parcel->people * (float)field->slice_s;
            passages[cell] += isnan(speed) ? 0 : (float)(parcel->people * speed * field->slice_s / field->grid.cell_m);
        }
    }
}

float *throng_used_floor(const ThrongField *field, ThrongGrid cells) {
    if (cells.cell_m > COARSEST_CELL_M)
        return NULL;
    ThrongGrid dots = {cells.origin, cells.cell_m / DOTS_A_CELL, cells.columns * DOTS_A_CELL, cells.rows * DOTS_A_CELL};
    g_autofree float *stood_s = g_new0(float, throng_grid_size(&dots));
    g_autofree float *passages = g_new0(float, throng_grid_size(&cells));
    add_up(field, &cells, &dots, stood_s, passages);
    g_autofree bool *is_floor = g_new0(bool, throng_grid_size(&dots));
    g_autofree bool *is_known = g_new0(bool, throng_grid_size(&cells));
    for (int dot = 0; dot < throng_grid_size(&dots); dot++)
        is_floor[dot] = stood_s[dot] >= TRODDEN_S;
    for (int cell = 0; cell < throng_grid_size(&cells); cell++)
        is_known[cell] = passages[cell] >= TELLING_PASSAGES;
    /* A morphological closing, which leaves the floor wider by the clearance. */
    int closing = (int)lround(WIDEST_GAP_M / 2 / dots.cell_m);
    spread(is_floor, dots.columns, dots.rows, closing + (int)lround(CLEARANCE_M / dots.cell_m), true);
    spread(is_floor, dots.columns, dots.rows, closing, false);
    spread(is_known, cells.columns, cells.rows, (int)lround(TELLING_M / cells.cell_m), true);
    float *shares = g_new0(float, throng_grid_size(&cells));
    for (int dot = 0; dot < throng_grid_size(&dots); dot++) {
        int cell = dot / dots.columns / DOTS_A_CELL * cells.columns + dot % dots.columns / DOTS_A_CELL;
        shares[cell] += is_floor[dot] || !is_known[cell] ? 1.0F / (DOTS_A_CELL * DOTS_A_CELL) : 0;
    }
    return shares;
}
