#include "sim/floor_field/lattice.h"

#include "core/limits.h"

enum {
    BORDER_CELLS = 2,
    POCKET_CELLS = 12,
    SAMPLES_A_SIDE = 8, /* of a cell by a wall, in finding how much floor it has */
};

/* In cells. */
static const double WALL_CLEARANCE = 0.35, LEAST_CLEARANCE = 0.1, SLIT_DEPTH = 0.25, SLIT_SPACING = 0.8, WALLS_FELT = 2;

bool throng_lattice_grid(const ThrongShape *floor, double cell_m, ThrongGrid *grid, ThrongError *error) {
    ThrongPoint low, high;
    GEOSGeom_getExtent_r(throng_geos(), floor, &low.x, &low.y, &high.x, &high.y);
    double columns = ceil((high.x - low.x) / cell_m) + 2 * BORDER_CELLS;
    double rows = ceil((high.y - low.y) / cell_m) + 2 * BORDER_CELLS;
    if (columns * rows > THRONG_MOST_FLOOR_CELLS)
        return throng_fail(error,
                           "a floor of %.0f by %.0f m needs more than the floor field's %d million cells; "
                           "use --model orca, or a larger floor_field.cell_m",
                           high.x - low.x, high.y - low.y, THRONG_MOST_FLOOR_CELLS / 1000000);
    ThrongPoint border = {BORDER_CELLS * cell_m, BORDER_CELLS * cell_m};
    *grid = (ThrongGrid){throng_subtract(low, border), cell_m, (int)columns, (int)rows};
    return true;
}

static void stand_at(ThrongLattice *lattice, int cell, ThrongPoint at, double wall_m) {
    ThrongPoint offset = throng_subtract(at, lattice->grid.origin);
    lattice->tiles[cell] = (ThrongLatticeCell){
        .x = offset.x, .y = offset.y, .wall_m = fmin(wall_m, WALLS_FELT * lattice->grid.cell_m), .room = 1};
}

static bool is_open(const ThrongLattice *lattice, int cell) {
    return lattice->tiles[cell].room > 0;
}

/* Moves a point on the floor out from the walls, one after the other in a corner. Returns its distance from them. */
static double stand_off(const ThrongLattice *lattice, int cell, ThrongPoint *at) {
    double wanted_m = WALL_CLEARANCE * lattice->grid.cell_m;
    ThrongPoint wall;
    double wall_m = throng_edges_nearest(lattice->edges, cell, *at, &wall);
    for (int round = 0; round < 2 && wall_m > 0 && wall_m < wanted_m; round++) {
        ThrongPoint moved = throng_between(wall, *at, wanted_m / wall_m);
        if (!throng_edges_clear(lattice->edges, cell, *at, moved, 0))
            return 0;
        *at = moved;
        wall_m = throng_edges_nearest(lattice->edges, cell, *at, &wall);
    }
    return wall_m;
}

static bool is_crowded(const ThrongLattice *lattice, int cell, ThrongPoint at) {
    for (int step = 0; step < THRONG_STEPS; step++) {
        int next = cell + lattice->stride[step];
        ThrongPoint other = throng_lattice_point(lattice, next);
        if (is_open(lattice, next) && throng_distance(at, other) < SLIT_SPACING * lattice->grid.cell_m &&
            throng_edges_clear(lattice->edges, cell, at, other, 0))
            return true;
    }
    return false;
}

/* A passage may be so narrow that it misses every centre. A cell in the wall then stands in for it. */
static void open_slit(ThrongLattice *lattice, int cell, GArray *nearby) {
    double cell_m = lattice->grid.cell_m, least_m = LEAST_CLEARANCE * cell_m;
    ThrongPoint centre = throng_grid_centre(&lattice->grid, cell), wall;
    throng_edges_list(lattice->edges, cell, g_array_set_size(nearby, 0));
    for (guint i = 0; i < nearby->len && !is_open(lattice, cell); i++) {
        ThrongEdge edge = g_array_index(lattice->edges->all, ThrongEdge, g_array_index(nearby, int, i));
        ThrongPoint on = throng_between(edge.from, edge.to, throng_segment_share(edge.from, edge.to, centre));
        ThrongPoint along = throng_direction(throng_subtract(edge.to, edge.from));
        ThrongPoint at = throng_add(on, throng_scale((ThrongPoint){-along.y, along.x}, least_m));
        /* With no other wall as near, it is on the floor. */
        if (throng_distance(on, centre) > SLIT_DEPTH * cell_m ||
            throng_edges_nearest(lattice->edges, cell, at, &wall) < 0.999 * least_m)
            continue;
        double wall_m = stand_off(lattice, cell, &at);
        if (wall_m > least_m && !is_crowded(lattice, cell, at))
            stand_at(lattice, cell, at, wall_m);
    }
}

static void open_cells(ThrongLattice *lattice, const bool *enclosed) {
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++) {
        ThrongPoint at = throng_grid_centre(&lattice->grid, cell);
        double wall_m = enclosed[cell] ? stand_off(lattice, cell, &at) : 0;
        if (wall_m > LEAST_CLEARANCE * lattice->grid.cell_m)
            stand_at(lattice, cell, at, wall_m);
    }
    g_autoptr(GArray) nearby = g_array_new(FALSE, FALSE, sizeof(int));
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++)
        if (!is_open(lattice, cell))
            open_slit(lattice, cell, nearby);
}

static void link_cells(ThrongLattice *lattice) {
    double margin = LEAST_CLEARANCE * lattice->grid.cell_m;
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++) {
        for (int step = 0; step < THRONG_STEPS / 2 && is_open(lattice, cell); step++) {
            int next = cell + lattice->stride[step];
            if (is_open(lattice, next) && throng_edges_clear(lattice->edges, cell, throng_lattice_point(lattice, cell),
                                                             throng_lattice_point(lattice, next), margin)) {
                lattice->tiles[cell].links |= 1 << step;
                lattice->tiles[next].links |= 1 << throng_step_turned(step, THRONG_STEPS / 2);
            }
        }
    }
}

static int nearest_seen(const ThrongLattice *lattice, int cell, ThrongPoint at) {
    int best = -1;
    double least = INFINITY;
    for (int step = -1; step < THRONG_STEPS; step++) {
        int next = step < 0 ? cell : cell + lattice->stride[step];
        ThrongPoint stand = throng_lattice_point(lattice, next);
        double distance = throng_distance(at, stand);
        if (lattice->tiles[next].links && distance < least && throng_edges_clear(lattice->edges, cell, at, stand, 0)) {
            best = next;
            least = distance;
        }
    }
    return best;
}

int throng_lattice_nearest(const ThrongLattice *lattice, ThrongPoint at) {
    const ThrongGrid *grid = &lattice->grid;
    int cell = throng_grid_cell(grid, at), column = cell % grid->columns, row = cell / grid->columns;
    bool inner = column > 0 && column < grid->columns - 1 && row > 0 && row < grid->rows - 1;
    return inner ? nearest_seen(lattice, cell, at) : -1;
}

/* Hands the floor in a cell that a wall cuts to those who stand nearest, so that a passage has its true area. */
static void share_out(const ThrongLattice *lattice, int cell, float *room) {
    ThrongPoint centre = throng_grid_centre(&lattice->grid, cell);
    for (int i = 0; i < SAMPLES_A_SIDE * SAMPLES_A_SIDE; i++) {
        int column = i % SAMPLES_A_SIDE, row = i / SAMPLES_A_SIDE;
        /* Sheared, so that no two samples are equally far from a wall along the grid. */
        ThrongPoint offset = {(column + (row + 0.5) / SAMPLES_A_SIDE) / SAMPLES_A_SIDE - 0.5,
                              (row + (column + 0.5) / SAMPLES_A_SIDE) / SAMPLES_A_SIDE - 0.5};
        ThrongPoint at = throng_add(centre, throng_scale(offset, lattice->grid.cell_m));
        bool own = lattice->tiles[cell].links &&
                   throng_edges_clear(lattice->edges, cell, at, throng_lattice_point(lattice, cell), 0);
        int owner = own ? cell : nearest_seen(lattice, cell, at);
        if (owner >= 0)
            room[owner] += 1.0F / (SAMPLES_A_SIDE * SAMPLES_A_SIDE);
    }
}

static void find_room(ThrongLattice *lattice) {
    static const float LEAST_ROOM = 0.25F;
    int cells = throng_grid_size(&lattice->grid);
    g_autofree float *room = g_new0(float, (unsigned)cells);
    for (int cell = 0; cell < cells; cell++) {
        ThrongPoint centre = throng_grid_centre(&lattice->grid, cell), wall;
        if (throng_edges_nearest(lattice->edges, cell, centre, &wall) < lattice->grid.cell_m * M_SQRT1_2)
            share_out(lattice, cell, room);
        else
            room[cell] += 1;
    }
    for (int cell = 0; cell < cells; cell++)
        lattice->tiles[cell].room = lattice->tiles[cell].links ? fmaxf(room[cell], LEAST_ROOM) : 0;
}

ThrongLattice *throng_lattice_new(const ThrongShape *floor, ThrongGrid grid) {
    int up = grid.columns;
    ThrongLattice *lattice = g_new(ThrongLattice, 1);
    *lattice = (ThrongLattice){grid,
                               g_new0(ThrongLatticeCell, throng_grid_size(&grid)),
                               {1, up + 1, up, up - 1, -1, -up - 1, -up, 1 - up},
                               throng_edges_new(floor, grid)};
    g_autofree bool *enclosed = throng_edges_enclosed(lattice->edges);
    open_cells(lattice, enclosed);
    link_cells(lattice);
    find_room(lattice);
    return lattice;
}

void throng_lattice_unlink(ThrongLattice *lattice, int cell, int step) {
    lattice->tiles[cell].links &= ~(1 << step);
    lattice->tiles[cell + lattice->stride[step]].links &= ~(1 << throng_step_turned(step, THRONG_STEPS / 2));
}

static bool is_among(const int *cells, int count, int cell) {
    while (count && cells[count - 1] != cell)
        count--;
    return count;
}

void throng_lattice_close_pocket(ThrongLattice *lattice, int cell) {
    int cells[POCKET_CELLS] = {cell}, count = 1;
    for (int i = 0; i < count * THRONG_STEPS; i++) {
        int from = cells[i / THRONG_STEPS], next = from + lattice->stride[i % THRONG_STEPS];
        if (!throng_lattice_linked(lattice, from, i % THRONG_STEPS) || is_among(cells, count, next))
            continue;
        if (count == POCKET_CELLS)
            return;
        cells[count++] = next;
    }
    for (int i = 0; i < count; i++)
        lattice->tiles[cells[i]].links = 0;
}

void throng_lattice_free(ThrongLattice *lattice) {
    if (!lattice)
        return;
    throng_edges_free(lattice->edges);
    g_free(lattice->tiles);
    g_free(lattice);
}
