#include "sim/routing/mesh.h"

#include "sim/routing/triangles.h"

/* Smaller pieces of floor than this, beside a larger one, are nooks that the clearance has cut off. */
static const double SMALLEST_ROOM_M2 = 0.5;
static const double OFF_WALL_M = 2e-4, SMALLEST_CELL_M = 0.5, MOST_CELLS = 250000, MITRE_LIMIT = 2;

enum {
    SLIDES = 3
};

static ThrongShape *without_nooks(const ThrongShape *shape) {
    GEOSContextHandle_t geos = throng_geos();
    int count = GEOSGetNumGeometries_r(geos, shape);
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, throng_shape_area(GEOSGetGeometryN_r(geos, shape, i)));
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (int i = 0; i < count && largest > 0; i++)
        if (throng_shape_area(GEOSGetGeometryN_r(geos, shape, i)) >= fmin(largest, SMALLEST_ROOM_M2))
            g_ptr_array_add(kept, GEOSGeom_clone_r(geos, GEOSGetGeometryN_r(geos, shape, i)));
    return GEOSGeom_createCollection_r(geos, GEOS_MULTIPOLYGON, (ThrongShape **)kept->pdata, kept->len);
}

static void number_rooms(ThrongMesh *mesh) {
    g_autofree int *stack = g_new(int, mesh->triangle_count + 1);
    for (int first = 0; first < mesh->triangle_count; first++) {
        if (mesh->triangles[first].room >= 0)
            continue;
        mesh->triangles[first].room = stack[0] = first;
        for (int height = 1; height > 0;) {
            const int *across = mesh->triangles[stack[--height]].across;
            for (int k = 0; k < 3; k++) {
                if (across[k] >= 0 && mesh->triangles[across[k]].room < 0) {
                    mesh->triangles[across[k]].room = first;
                    stack[height++] = across[k];
                }
            }
        }
    }
}

static void list_walls(ThrongMesh *mesh) {
    mesh->walls = g_array_new(FALSE, FALSE, sizeof(ThrongWall));
    for (int i = 0; i < mesh->triangle_count; i++) {
        const ThrongTriangle *triangle = &mesh->triangles[i];
        for (int k = 0; k < 3; k++)
            if (triangle->across[k] < 0)
                g_array_append_vals(mesh->walls, &(ThrongWall){triangle->corners[k], triangle->corners[(k + 1) % 3]},
                                    1);
    }
}

/* Counts the wall in each cell that it reaches, or, once there is a list, puts it there. */
static void file_wall(ThrongMesh *mesh, int index) {
    ThrongWall wall = g_array_index(mesh->walls, ThrongWall, index);
    ThrongPoint from = throng_scale(throng_subtract(wall.from, mesh->origin), mesh->cells_per_m);
    ThrongPoint to = throng_scale(throng_subtract(wall.to, mesh->origin), mesh->cells_per_m);
    double reach = THRONG_WALL_REACH_M * mesh->cells_per_m;
    int last_row = MIN((int)(fmax(from.y, to.y) + reach), mesh->rows - 1);
    int last_column = MIN((int)(fmax(from.x, to.x) + reach), mesh->columns - 1);
    for (int row = MAX((int)(fmin(from.y, to.y) - reach), 0); row <= last_row; row++) {
        for (int column = MAX((int)(fmin(from.x, to.x) - reach), 0); column <= last_column; column++) {
            if (throng_segment_distance(from, to, (ThrongPoint){column + 0.5, row + 0.5}) > reach + M_SQRT1_2)
                continue;
            int *start = &mesh->cell_starts[row * mesh->columns + column];
            if (mesh->cell_walls)
                mesh->cell_walls[--*start] = index;
            else
                ++*start;
        }
    }
}

static void index_walls(ThrongMesh *mesh) {
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (guint i = 0; i < mesh->walls->len; i++)
        throng_extent_add(&low, &high, g_array_index(mesh->walls, ThrongWall, i).from);
    ThrongPoint size = mesh->walls->len ? throng_subtract(high, low) : (ThrongPoint){0, 0};
    mesh->origin = mesh->walls->len ? low : size;
    mesh->cells_per_m =
        1 / fmax(SMALLEST_CELL_M, fmax(sqrt(size.x * size.y / MOST_CELLS), (size.x + size.y) / MOST_CELLS));
    mesh->columns = (int)(size.x * mesh->cells_per_m) + 1;
    mesh->rows = (int)(size.y * mesh->cells_per_m) + 1;
    int cells = mesh->columns * mesh->rows;
    mesh->cell_starts = g_new0(int, cells + 1);
    for (guint i = 0; i < mesh->walls->len; i++)
        file_wall(mesh, (int)i);
    for (int cell = 1; cell <= cells; cell++)
        mesh->cell_starts[cell] += mesh->cell_starts[cell - 1];
    mesh->cell_walls = g_new(int, mesh->cell_starts[cells] + 1);
    for (guint i = 0; i < mesh->walls->len; i++)
        file_wall(mesh, (int)i);
}

static int strip_at(const ThrongMesh *mesh, double y) {
    double row = (y - mesh->origin.y) * mesh->cells_per_m;
    return (row > 0 ? (int)MIN(row, mesh->rows - 1) : 0) / mesh->rows_a_strip;
}

static void index_triangles(ThrongMesh *mesh) {
    mesh->rows_a_strip = 1 + (int)(mesh->rows / sqrt(mesh->triangle_count + 1));
    mesh->strips = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int row = 0; row < mesh->rows; row += mesh->rows_a_strip)
        g_ptr_array_add(mesh->strips, g_array_new(FALSE, FALSE, sizeof(int)));
    for (int i = 0; i < mesh->triangle_count; i++) {
        ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
        for (int k = 0; k < 3; k++)
            throng_extent_add(&low, &high, mesh->triangles[i].corners[k]);
        for (int strip = strip_at(mesh, low.y); strip <= strip_at(mesh, high.y); strip++)
            g_array_append_val(mesh->strips->pdata[strip], i);
    }
}

ThrongMesh *throng_mesh_new(const ThrongShape *floor, double clearance_m, bool bevels) {
    /* A round join of one segment a quarter is a chamfer. */
    g_autoptr(ThrongShape) inner = GEOSBufferWithStyle_r(throng_geos(), floor, -clearance_m, 1, GEOSBUF_CAP_FLAT,
                                                         bevels ? GEOSBUF_JOIN_ROUND : GEOSBUF_JOIN_MITRE, MITRE_LIMIT);
    g_autoptr(ThrongShape) shape = inner ? without_nooks(inner) : NULL;
    g_autoptr(GArray) triangles = shape ? throng_triangulate(shape) : NULL;
    if (!triangles)
        return NULL;
    ThrongMesh *mesh = g_new0(ThrongMesh, 1);
    mesh->shape = g_steal_pointer(&shape);
    mesh->triangle_count = (int)triangles->len;
    mesh->triangles = g_array_steal(triangles, NULL);
    number_rooms(mesh);
    list_walls(mesh);
    index_walls(mesh);
    index_triangles(mesh);
    return mesh;
}

void throng_mesh_free(ThrongMesh *mesh) {
    if (!mesh)
        return;
    throng_shape_free(mesh->shape);
    g_free(mesh->triangles);
    g_array_unref(mesh->walls);
    g_free(mesh->cell_starts);
    g_free(mesh->cell_walls);
    g_ptr_array_unref(mesh->strips);
    g_free(mesh);
}

int throng_mesh_locate(const ThrongMesh *mesh, ThrongPoint at) {
    const GArray *strip = mesh->strips->pdata[strip_at(mesh, at.y)];
    for (guint i = 0; i < strip->len; i++)
        if (throng_triangle_holds(&mesh->triangles[g_array_index(strip, int, i)], at))
            return g_array_index(strip, int, i);
    return -1;
}

static ThrongPoint off_wall(ThrongWall wall, double share) {
    ThrongPoint along = throng_subtract(wall.to, wall.from);
    ThrongPoint inwards = throng_scale((ThrongPoint){-along.y, along.x}, OFF_WALL_M / throng_length(along));
    return throng_add(throng_between(wall.from, wall.to, share), inwards);
}

ThrongSpot throng_mesh_nearest(const ThrongMesh *mesh, ThrongPoint at, const ThrongMesh *within) {
    ThrongSpot best = {at, throng_mesh_locate(mesh, at)};
    if (best.triangle >= 0)
        return best;
    ThrongSpot start = within ? throng_mesh_nearest(within, at, NULL) : best;
    double least_m = INFINITY;
    for (guint i = 0; i < mesh->walls->len; i++) {
        ThrongWall wall = g_array_index(mesh->walls, ThrongWall, i);
        double end = fmin(0.5, 20 * OFF_WALL_M / throng_distance(wall.from, wall.to));
        ThrongPoint near = off_wall(wall, fmin(fmax(throng_segment_share(wall.from, wall.to, at), end), 1 - end));
        if (throng_distance(near, at) >= least_m || (within && throng_mesh_sight(within, start, near) < 0))
            continue;
        int triangle = throng_mesh_locate(mesh, near);
        if (triangle >= 0) {
            best = (ThrongSpot){near, triangle};
            least_m = throng_distance(near, at);
        }
    }
    return best;
}

typedef struct {
    int triangle; /* the last one */
    int edge;     /* of it: the wall that was met; -1 if none was */
    double share;
} Walk;

static inline Walk walk(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to) {
    Walk walked = {from.triangle, 0, 0};
    for (int left = from.triangle < 0 ? 0 : mesh->triangle_count; left > 0; left--) {
        const ThrongTriangle *triangle = &mesh->triangles[walked.triangle];
        walked.edge = -1;
        walked.share = 1;
        for (int k = 0; k < 3; k++) {
            ThrongPoint a = triangle->corners[k], b = triangle->corners[k == 2 ? 0 : k + 1];
            double after = throng_leftness(a, b, to);
            if (after >= 0)
                continue;
            double before = throng_leftness(a, b, from.at), share = before > 0 ? before / (before - after) : 0;
            if (share <= walked.share) {
                walked.share = share;
                walked.edge = k;
            }
        }
        if (walked.edge < 0 || triangle->across[walked.edge] < 0)
            break;
        walked.triangle = triangle->across[walked.edge];
    }
    return walked;
}

int throng_mesh_sight(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to) {
    Walk walked = walk(mesh, from, to);
    return walked.edge < 0 ? walked.triangle : -1;
}

double throng_mesh_free_share(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to) {
    return walk(mesh, from, to).share;
}

ThrongSpot throng_mesh_slide_across(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to) {
    for (int slide = 0; slide < SLIDES && from.triangle >= 0; slide++) {
        Walk walked = walk(mesh, from, to);
        if (walked.edge < 0)
            return (ThrongSpot){to, walked.triangle};
        const ThrongPoint *corners = mesh->triangles[walked.triangle].corners;
        ThrongWall wall = {corners[walked.edge], corners[(walked.edge + 1) % 3]};
        ThrongPoint along = throng_subtract(wall.to, wall.from);
        to = off_wall(wall, throng_dot(throng_subtract(to, wall.from), along) / throng_dot(along, along));
    }
    return from;
}
