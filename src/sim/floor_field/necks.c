#include "sim/floor_field/necks.h"

/* In a wider opening, a cell more or less hardly matters. */
static const double WIDEST_M = 4;
static const double SAME_NECK_M = 0.5;
/* In cells: every step across a neck starts within this distance of it. */
static const double SURROUNDS = 1.8;
/* The cosine by which a direction may miss a right angle, through rounding. */
static const double SQUARE = 0.02;

static const ThrongEdge *edge_at(const ThrongEdges *edges, int index) {
    return &g_array_index(edges->all, ThrongEdge, index);
}

static bool leads_towards(ThrongPoint corner, ThrongPoint along, ThrongPoint other) {
    ThrongPoint wall = throng_subtract(along, corner), across = throng_subtract(other, corner);
    return throng_dot(wall, across) > SQUARE * throng_length(wall) * throng_length(across);
}

/* Whether both walls at the start of the edge lead away from `other`, and it juts into the floor. */
static bool juts_towards(const ThrongEdges *edges, const ThrongEdge *edge, ThrongPoint other) {
    ThrongPoint corner = edge->from, before = edge_at(edges, edge->before)->from;
    return throng_cross(throng_subtract(corner, before), throng_subtract(edge->to, corner)) <= 0 &&
           !leads_towards(corner, before, other) && !leads_towards(corner, edge->to, other);
}

/* Whether the wall comes nearest to the corner along this edge, and if so where. */
static bool faces(const ThrongEdges *edges, const ThrongEdge *edge, ThrongPoint corner, ThrongPoint *place) {
    double share = throng_segment_share(edge->from, edge->to, corner);
    *place = throng_between(edge->from, edge->to, share);
    if (share <= 0 || share >= 1)
        return juts_towards(edges, share <= 0 ? edge : edge_at(edges, edge->after), corner);
    return throng_cross(throng_subtract(edge->to, edge->from), throng_subtract(corner, edge->from)) > 0;
}

static bool is_unbroken(const ThrongEdges *edges, const GArray *nearby, ThrongNeck neck) {
    ThrongPoint from = throng_between(neck.from, neck.to, 0.01), to = throng_between(neck.from, neck.to, 0.99);
    for (guint i = 0; i < nearby->len; i++) {
        const ThrongEdge *edge = edge_at(edges, g_array_index(nearby, int, i));
        if (throng_segments_cross(edge->from, edge->to, from, to))
            return false;
    }
    return true;
}

static int by_value(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static GArray *edges_near(const ThrongEdges *edges, ThrongPoint corner, double reach_m) {
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int));
    GArray *nearby = g_array_new(FALSE, FALSE, sizeof(int));
    throng_cells_along(&edges->grid, corner, corner, reach_m + edges->grid.cell_m, cells);
    for (guint i = 0; i < cells->len; i++) {
        int cell = g_array_index(cells, int, i);
        /* Neighbouring cells list much the same walls. */
        if (cell % edges->grid.columns % 2 == 0 && cell / edges->grid.columns % 2 == 0)
            throng_edges_list(edges, cell, nearby);
    }
    g_array_sort(nearby, by_value);
    guint kept = 0;
    for (guint i = 0; i < nearby->len; i++)
        if (!kept || g_array_index(nearby, int, i) != g_array_index(nearby, int, kept - 1))
            g_array_index(nearby, int, kept++) = g_array_index(nearby, int, i);
    return g_array_set_size(nearby, kept);
}

static double width_of(const ThrongNeck *neck) {
    return throng_distance(neck->from, neck->to);
}

static void add_necks_from(const ThrongEdges *edges, const ThrongEdge *jamb, double widest_m, GArray *necks) {
    if (!juts_towards(edges, jamb, jamb->from))
        return;
    g_autoptr(GArray) nearby = edges_near(edges, jamb->from, widest_m);
    for (guint i = 0; i < nearby->len; i++) {
        ThrongNeck neck = {.from = jamb->from};
        if (faces(edges, edge_at(edges, g_array_index(nearby, int, i)), neck.from, &neck.to) && width_of(&neck) > 0 &&
            width_of(&neck) < widest_m && juts_towards(edges, jamb, neck.to) && is_unbroken(edges, nearby, neck))
            g_array_append_val(necks, neck);
    }
}

static GArray *necks_under(const ThrongEdges *edges, double widest_m) {
    GArray *necks = g_array_new(FALSE, FALSE, sizeof(ThrongNeck));
    for (int i = 0; i < (int)edges->all->len; i++)
        add_necks_from(edges, edge_at(edges, i), widest_m, necks);
    return necks;
}

static int by_width(const void *a, const void *b) {
    return (width_of(a) > width_of(b)) - (width_of(a) < width_of(b));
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
    g_array_sort(necks.all, by_width);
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
