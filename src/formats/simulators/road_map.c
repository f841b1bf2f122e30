#include "formats/simulators/road_map.h"

#include "formats/table/number.h"

static const double SPARE_M = 0.02, LONGEST_SIDE_M = 2;

typedef struct {
    ThrongPoint at;
    int degree;
} Vertex;

typedef struct {
    GArray *vertices, *edges; /* an edge is two ints */
    GHashTable *sides;        /* from the middle of a side that has been seen once, to its triangle's vertex */
} Graph;

static int add_vertex(Graph *graph, ThrongPoint at) {
    return (int)g_array_append_vals(graph->vertices, &(Vertex){at, 0}, 1)->len - 1;
}

static void join(Graph *graph, int from, int to) {
    g_array_append_vals(graph->edges, (int[]){from, to}, 2);
    g_array_index(graph->vertices, Vertex, from).degree++;
    g_array_index(graph->vertices, Vertex, to).degree++;
}

static void add_triangle(Graph *graph, const ThrongPoint *corners) {
    int middle = add_vertex(graph, throng_scale(throng_add(throng_add(corners[0], corners[1]), corners[2]), 1.0 / 3));
    for (int i = 0; i < 3; i++) {
        /* A sum is the same, to the bit, from either side. */
        ThrongPoint side = throng_scale(throng_add(corners[i], corners[(i + 1) % 3]), 0.5);
        g_autoptr(GBytes) key = g_bytes_new(&side, sizeof side);
        void *other = NULL;
        if (!g_hash_table_lookup_extended(graph->sides, key, NULL, &other)) {
            g_hash_table_insert(graph->sides, g_steal_pointer(&key), GINT_TO_POINTER(middle));
            continue;
        }
        int between = add_vertex(graph, side);
        join(graph, middle, between);
        join(graph, between, GPOINTER_TO_INT(other));
    }
}

static void print_graph(const Graph *graph, FILE *file) {
    fprintf(file, "%u\n", graph->vertices->len);
    for (guint i = 0; i < graph->vertices->len; i++) {
        const Vertex *vertex = &g_array_index(graph->vertices, Vertex, i);
        fprintf(file, "%d ", vertex->degree);
        throng_number_write(file, vertex->at.x, 3, ' ');
        throng_number_write(file, vertex->at.y, 3, '\n');
    }
    fprintf(file, "%u\n", graph->edges->len / 2);
    for (guint i = 0; i < graph->edges->len; i += 2)
        fprintf(file, "%d %d\n", g_array_index(graph->edges, int, i), g_array_index(graph->edges, int, i + 1));
}

bool throng_road_map_write(const ThrongExport *export, const char *name, ThrongError *error) {
    GEOSContextHandle_t geos = throng_geos();
    const ThrongRoster *roster = export->roster;
    g_autoptr(ThrongShape) clear = GEOSBuffer_r(geos, roster->floor, -roster->radius_m - SPARE_M, 3);
    if (GEOSGetNumGeometries_r(geos, clear) > GEOSGetNumGeometries_r(geos, roster->floor))
        throng_export_note(export,
                           "Some gaps are too narrow for a body, so the road map is in %d pieces. Menge stops if "
                           "someone's way leads through one; lower export.radius_m then.",
                           GEOSGetNumGeometries_r(geos, clear));
    throng_shape_replace(&clear, GEOSDensify_r(geos, clear, LONGEST_SIDE_M));
    g_autoptr(ThrongShape) mesh = clear ? GEOSConstrainedDelaunayTriangulation_r(geos, clear) : NULL;
    if (!mesh || GEOSisEmpty_r(geos, mesh))
        return throng_fail(error, "no road map can be laid on the walkable area; widen it, or lower export.radius_m");
    g_autoptr(GArray) triangles = throng_shape_rings(mesh);
    g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(Vertex));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GHashTable) sides =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Graph graph = {vertices, edges, sides};
    for (guint i = 0; i < triangles->len; i++)
        add_triangle(&graph, g_array_index(triangles, ThrongPoints, i).points);
    FILE *file = throng_output_open(export->output, name, error);
    if (file)
        print_graph(&graph, file);
    return file && throng_output_close(export->output, name, file, error);
}
