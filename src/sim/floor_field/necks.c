#include "sim/floor_field/necks.h"

#include "sim/routing/openings.h"

/* In a wider opening, a cell more or less hardly matters. */
static const double WIDEST_M = 4;
static const double SAME_NECK_M = 0.5;
/* In cells: every step across a neck starts within this distance of it. */
static const double SURROUNDS = 1.8;

static GArray *necks_under(const ThrongEdges *edges, double widest_m) {
    g_autoptr(GArray) openings = throng_openings_among(edges, widest_m);
    GArray *necks = g_array_new(FALSE, FALSE, sizeof(ThrongNeck));
    for (guint i = 0; i < openings->len; i++) {
        ThrongWall opening = g_array_index(openings, ThrongWall, i);
        g_array_append_vals(necks, &(ThrongNeck){opening.from, opening.to, 0}, 1);
    }
    return necks;
}

static void *key_of(int cell, int step) {
    return GINT_TO_POINTER(cell * THRONG_STEPS + step);
}

ThrongNeck *throng_neck_crossed(const ThrongNecks *necks, int cell, int step) {
    return g_hash_table_lookup(necks->of_step, key_of(cell, step));
}

static bool crosses(const ThrongLattice *lattice, const ThrongNeck *neck, int cell, int step) {
    return throng_lattice_linked(lattice, cell, step) &&
           throng_segments_cross(neck->from, neck->to, throng_lattice_point(lattice, cell),
                                 throng_lattice_point(lattice, cell + lattice->stride[step]));
}

/* Both jambs of a door find it, as do both faces of a thin wall. */
static bool is_known(const ThrongLattice *lattice, const ThrongNecks *necks, const ThrongNeck *neck,
                     const GArray *cells) {
    for (guint i = 0; i < cells->len * THRONG_STEPS; i++) {
        int cell = g_array_index(cells, int, i / THRONG_STEPS);
        const ThrongNeck *known =
            lattice->tiles[cell].by_door ? throng_neck_crossed(necks, cell, (int)i % THRONG_STEPS) : NULL;
        if (known && throng_segment_distance(neck->from, neck->to, known->from) < SAME_NECK_M &&
            throng_segment_distance(neck->from, neck->to, known->to) < SAME_NECK_M)
            return true;
    }
    return false;
}

static void mark(ThrongLattice *lattice, ThrongNecks *necks, ThrongNeck *neck, const GArray *cells) {
    for (guint i = 0; i < cells->len; i++) {
        int cell = g_array_index(cells, int, i);
        lattice->tiles[cell].by_door = true;
        for (int step = 0; step < THRONG_STEPS; step++)
            if (crosses(lattice, neck, cell, step) && !throng_neck_crossed(necks, cell, step))
                g_hash_table_insert(necks->of_step, key_of(cell, step), neck);
    }
}

ThrongNecks throng_necks_find(ThrongLattice *lattice) {
    ThrongNecks necks = {necks_under(lattice->edges, WIDEST_M), g_hash_table_new(NULL, NULL)};
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < necks.all->len; i++) {
        ThrongNeck *neck = &g_array_index(necks.all, ThrongNeck, i);
        throng_cells_along(&lattice->grid, neck->from, neck->to, SURROUNDS * lattice->grid.cell_m, cells);
        if (!is_known(lattice, &necks, neck, cells))
            mark(lattice, &necks, neck, cells);
    }
    return necks;
}

void throng_necks_shut(ThrongLattice *lattice, double narrowest_m) {
    g_autoptr(GArray) necks = necks_under(lattice->edges, narrowest_m);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < necks->len; i++) {
        const ThrongNeck *neck = &g_array_index(necks, ThrongNeck, i);
        throng_cells_along(&lattice->grid, neck->from, neck->to, SURROUNDS * lattice->grid.cell_m, cells);
        for (guint k = 0; k < cells->len * THRONG_STEPS; k++) {
            int cell = g_array_index(cells, int, k / THRONG_STEPS), step = (int)k % THRONG_STEPS;
            if (crosses(lattice, neck, cell, step)) {
                throng_lattice_unlink(lattice, cell, step);
                throng_lattice_close_pocket(lattice, cell);
                throng_lattice_close_pocket(lattice, cell + lattice->stride[step]);
            }
        }
    }
}

void throng_necks_clear(ThrongNecks *necks) {
    g_clear_pointer(&necks->all, g_array_unref);
    g_clear_pointer(&necks->of_step, g_hash_table_unref);
}
