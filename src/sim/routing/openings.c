#include "sim/routing/openings.h"

/* The cosine by which a direction may miss a right angle, through rounding. */
static const double SQUARE = 0.02;
/* No queue forms at a wider opening before it forms at the exit. */
static const double WIDEST_M = 4;
static const double SAME_M = 0.01, CELL_M = 1;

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

static bool is_unbroken(const ThrongEdges *edges, const GArray *nearby, ThrongWall opening) {
    ThrongPoint from = throng_between(opening.from, opening.to, 0.01),
                to = throng_between(opening.from, opening.to, 0.99);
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

static double width_of(const ThrongWall *opening) {
    return throng_distance(opening->from, opening->to);
}

static void add_openings_from(const ThrongEdges *edges, const ThrongEdge *jamb, double widest_m, GArray *openings) {
    if (!juts_towards(edges, jamb, jamb->from))
        return;
    g_autoptr(GArray) nearby = edges_near(edges, jamb->from, widest_m);
    for (guint i = 0; i < nearby->len; i++) {
        ThrongWall opening = {.from = jamb->from};
        if (faces(edges, edge_at(edges, g_array_index(nearby, int, i)), opening.from, &opening.to) &&
            width_of(&opening) > 0 && width_of(&opening) < widest_m && juts_towards(edges, jamb, opening.to) &&
            is_unbroken(edges, nearby, opening))
            g_array_append_val(openings, opening);
    }
}

static int by_width(const void *a, const void *b) {
    return (width_of(a) > width_of(b)) - (width_of(a) < width_of(b));
}

GArray *throng_openings_among(const ThrongEdges *edges, double widest_m) {
    GArray *openings = g_array_new(FALSE, FALSE, sizeof(ThrongWall));
    for (int i = 0; i < (int)edges->all->len; i++)
        add_openings_from(edges, edge_at(edges, i), widest_m, openings);
    g_array_sort(openings, by_width);
    return openings;
}

/* Both jambs of a door find it. */
static bool is_repeated(const ThrongWall *openings, int count, ThrongWall opening) {
    for (int i = count - 1; i >= 0 && width_of(&openings[i]) > width_of(&opening) - SAME_M; i--)
        if (throng_segment_distance(openings[i].from, openings[i].to, opening.from) < SAME_M &&
            throng_segment_distance(openings[i].from, openings[i].to, opening.to) < SAME_M)
            return true;
    return false;
}

GArray *throng_openings_find(const ThrongShape *floor) {
    ThrongPoint low, high;
    throng_shape_extent(floor, &low, &high);
    ThrongEdges *edges = throng_edges_new(floor, throng_grid_covering(low, high, CELL_M));
    GArray *openings = throng_openings_among(edges, WIDEST_M);
    throng_edges_free(edges);
    ThrongWall *all = (ThrongWall *)openings->data;
    int kept = 0;
    for (guint i = 0; i < openings->len; i++)
        if (!is_repeated(all, kept, all[i]))
            all[kept++] = all[i];
    return g_array_set_size(openings, kept);
}
