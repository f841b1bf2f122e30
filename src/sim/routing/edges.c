#include "sim/routing/edges.h"

typedef struct {
    int edge, next;
} Entry;

static int clamped_index(double offset_m, double cell_m, int count) {
    return (int)CLAMP(offset_m / cell_m, 0, count - 1);
}

void throng_cells_along(const ThrongGrid *grid, ThrongPoint from, ThrongPoint to, double reach, GArray *cells) {
    g_array_set_size(cells, 0);
    int first_row = clamped_index(fmin(from.y, to.y) - reach - grid->origin.y, grid->cell_m, grid->rows);
    int last_row = clamped_index(fmax(from.y, to.y) + reach - grid->origin.y, grid->cell_m, grid->rows);
    for (int row = first_row; row <= last_row; row++) {
        double y = grid->origin.y + (row + 0.5) * grid->cell_m, rise = to.y - from.y;
        double a = rise ? throng_between(from, to, CLAMP((y - reach - from.y) / rise, 0, 1)).x : from.x;
        double b = rise ? throng_between(from, to, CLAMP((y + reach - from.y) / rise, 0, 1)).x : to.x;
        int last = clamped_index(fmax(a, b) + reach - grid->origin.x, grid->cell_m, grid->columns);
        for (int column = clamped_index(fmin(a, b) - reach - grid->origin.x, grid->cell_m, grid->columns);
             column <= last; column++) {
            int cell = row * grid->columns + column;
            if (throng_segment_distance(from, to, throng_grid_centre(grid, cell)) <= reach)
                g_array_append_val(cells, cell);
        }
    }
}

static void add_ring(GArray *all, ThrongPoints ring) {
    int first = (int)all->len;
    for (int i = 0; i < ring.count; i++) {
        ThrongEdge edge = {ring.points[i], ring.points[(i + 1) % ring.count], (int)all->len - 1, (int)all->len + 1};
        if (throng_distance(edge.from, edge.to) > 0)
            g_array_append_val(all, edge);
    }
    if ((int)all->len > first) {
        g_array_index(all, ThrongEdge, first).before = (int)all->len - 1;
        g_array_index(all, ThrongEdge, all->len - 1).after = first;
    }
}

ThrongEdges *throng_edges_new(const ThrongShape *floor, ThrongGrid grid) {
    ThrongEdges *edges = g_new(ThrongEdges, 1);
    *edges = (ThrongEdges){grid, g_array_new(FALSE, FALSE, sizeof(ThrongEdge)), g_new(int, throng_grid_size(&grid)),
                           g_array_new(FALSE, FALSE, sizeof(Entry))};
    for (int cell = 0; cell < throng_grid_size(&grid); cell++)
        edges->first[cell] = -1;
    g_autoptr(GArray) rings = throng_shape_rings(floor);
    for (guint i = 0; i < rings->len; i++)
        add_ring(edges->all, g_array_index(rings, ThrongPoints, i));

    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < (int)edges->all->len; i++) {
        const ThrongEdge *edge = &g_array_index(edges->all, ThrongEdge, i);
        throng_cells_along(&grid, edge->from, edge->to, THRONG_EDGE_REACH * grid.cell_m, cells);
        for (guint k = 0; k < cells->len; k++) {
            int *first = &edges->first[g_array_index(cells, int, k)];
            Entry entry = {i, *first};
            *first = (int)edges->lists->len;
            g_array_append_val(edges->lists, entry);
        }
    }
    return edges;
}

void throng_edges_free(ThrongEdges *edges) {
    g_array_unref(edges->all);
    g_array_unref(edges->lists);
    g_free(edges->first);
    g_free(edges);
}

/* Each wall flips the first cell to its east in every row that it crosses, and the flips are summed along the rows. */
bool *throng_edges_enclosed(const ThrongEdges *edges) {
    const ThrongGrid *grid = &edges->grid;
    bool *inside = g_new0(bool, throng_grid_size(grid));
    for (guint i = 0; i < edges->all->len; i++) {
        const ThrongEdge *edge = &g_array_index(edges->all, ThrongEdge, i);
        double from = (edge->from.y - grid->origin.y) / grid->cell_m - 0.5;
        double to = (edge->to.y - grid->origin.y) / grid->cell_m - 0.5;
        for (int row = (int)ceil(fmin(from, to)); row < fmax(from, to); row++) {
            double x = throng_between(edge->from, edge->to, (row - from) / (to - from)).x;
            inside[row * grid->columns + (int)ceil((x - grid->origin.x) / grid->cell_m - 0.5)] ^= true;
        }
    }
    for (int cell = 1; cell < throng_grid_size(grid); cell++)
        inside[cell] ^= inside[cell - 1];
    return inside;
}

/* Takes the wall at `*entry` in a cell's list, and moves on. */
static const ThrongEdge *take(const ThrongEdges *edges, int *entry) {
    Entry found = g_array_index(edges->lists, Entry, *entry);
    *entry = found.next;
    return &g_array_index(edges->all, ThrongEdge, found.edge);
}

double throng_edges_nearest(const ThrongEdges *edges, int cell, ThrongPoint at, ThrongPoint *place) {
    double least = INFINITY;
    *place = at;
    for (int entry = edges->first[cell]; entry >= 0;) {
        const ThrongEdge *edge = take(edges, &entry);
        ThrongPoint on = throng_between(edge->from, edge->to, throng_segment_share(edge->from, edge->to, at));
        if (throng_distance(on, at) < least) {
            least = throng_distance(on, at);
            *place = on;
        }
    }
    return least;
}

static bool comes_within(const ThrongEdge *edge, ThrongPoint from, ThrongPoint to, double margin) {
    if (throng_segments_cross(edge->from, edge->to, from, to))
        return true;
    return margin > 0 && (throng_segment_distance(from, to, edge->from) < margin ||
                          throng_segment_distance(from, to, edge->to) < margin);
}

bool throng_edges_clear(const ThrongEdges *edges, int cell, ThrongPoint from, ThrongPoint to, double margin) {
    for (int entry = edges->first[cell]; entry >= 0;)
        if (comes_within(take(edges, &entry), from, to, margin))
            return false;
    return true;
}

void throng_edges_list(const ThrongEdges *edges, int cell, GArray *indices) {
    for (int entry = edges->first[cell]; entry >= 0;) {
        int index = (int)(take(edges, &entry) - (const ThrongEdge *)edges->all->data);
        g_array_append_val(indices, index);
    }
}
