#include "sim/floor_field/static_field.h"

#include "core/heap.h"
#include "core/kernel.h"

static const double LEAST_SINE = 0.2;

/* The cells about to be settled. Most get nearer a few times first, so only those within the horizon are kept in order.
 */
typedef struct {
    ThrongHeap near;
    GArray *far; /* of int */
    float horizon_m;
} Front;

static void seed(const ThrongLattice *lattice, ThrongPoints exit, float *field) {
    const ThrongGrid *grid = &lattice->grid;
    ThrongPoint low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < exit.count; i++) {
        ThrongPoint from = exit.points[i], to = exit.points[(i + 1) % exit.count];
        throng_extent_add(&low, &high, from);
        throng_cells_along(grid, from, to, grid->cell_m, cells);
        for (guint k = 0; k < cells->len; k++) {
            int cell = g_array_index(cells, int, k);
            ThrongPoint at = throng_lattice_point(lattice, cell);
            ThrongPoint rim = throng_between(from, to, throng_segment_share(from, to, at));
            /* The rim may lie on a wall, or in one. */
            ThrongPoint short_of_rim = throng_between(at, rim, 0.99);
            if (lattice->tiles[cell].links && throng_edges_clear(lattice->edges, cell, at, short_of_rim, 0))
                field[cell] = fmin(field[cell], throng_distance(at, rim));
        }
    }
    ThrongPoint middle = throng_between(low, high, 0.5);
    throng_cells_along(grid, middle, middle, throng_distance(middle, high) + grid->cell_m, cells);
    for (guint k = 0; k < cells->len; k++) {
        int cell = g_array_index(cells, int, k);
        if (lattice->tiles[cell].links && throng_polygon_contains(exit, throng_lattice_point(lattice, cell)))
            field[cell] = 0;
    }
}

/* The shortest way from the origin across the segment from `a` to `b`, along which the field is taken to be linear. */
static double across(ThrongPoint a, double at_a, ThrongPoint b, double at_b) {
    ThrongPoint side = throng_subtract(b, a);
    double length = throng_length(side), slope = (at_b - at_a) / length;
    if (!(fabs(slope) < 1))
        return INFINITY;
    double height = fabs(throng_cross(side, a)) / length, foot = -throng_dot(side, a) / length;
    double cosine = sqrt(1 - slope * slope), along = foot - slope * height / cosine;
    return along > 0 && along < length ? at_a + slope * along + height / cosine : INFINITY;
}

/* The distance of a cell by way of the neighbour at `step`, alone or with one that is settled beside it. */
static double by_way_of(const ThrongLattice *lattice, const float *field, const bool *settled, int cell, int step,
                        double slowness) {
    ThrongPoint offset = throng_scale(throng_lattice_step(lattice, cell, step), slowness);
    double known = field[cell + lattice->stride[step]], least = known + throng_length(offset);
    for (int turn = -1; turn <= 1; turn += 2) {
        int beside = throng_step_turned(step, turn), other = cell + lattice->stride[beside];
        if (throng_lattice_linked(lattice, cell, beside) && settled[other]) {
            double way =
                across(offset, known, throng_scale(throng_lattice_step(lattice, cell, beside), slowness), field[other]);
            least = MIN(way, least);
        }
    }
    return least;
}

/* False once the front is empty. */
static bool take_nearest(Front *front, const float *field, double cell_m, ThrongHeapItem *item) {
    if (throng_heap_pop(&front->near, item))
        return true;
    int *far = (int *)front->far->data, count = (int)front->far->len, kept = 0;
    float least_m = INFINITY;
    for (int i = 0; i < count; i++)
        least_m = MIN(field[far[i]], least_m);
    front->horizon_m = least_m + (float)cell_m;
    for (int i = 0; i < count; i++) {
        if (field[far[i]] <= front->horizon_m)
            throng_heap_push(&front->near, field[far[i]], far[i]);
        else
            far[kept++] = far[i];
    }
    g_array_set_size(front->far, kept);
    return throng_heap_pop(&front->near, item);
}

float *throng_static_field(const ThrongLattice *lattice, ThrongPoints exit, const float *slowness) {
    int cells = throng_grid_size(&lattice->grid);
    float *field = g_new(float, cells);
    for (int cell = 0; cell < cells; cell++)
        field[cell] = INFINITY;
    seed(lattice, exit, field);

    g_autofree bool *settled = g_new0(bool, cells);
    Front front = {.far = g_array_new(FALSE, FALSE, sizeof(int))};
    for (int cell = 0; cell < cells; cell++)
        if (isfinite(field[cell]))
            g_array_append_val(front.far, cell);
    for (ThrongHeapItem item; take_nearest(&front, field, lattice->grid.cell_m, &item);) {
        int cell = item.value;
        if (settled[cell])
            continue;
        settled[cell] = true;
        unsigned steps = 0;
        for (int step = 0; step < THRONG_STEPS; step++)
            steps |= (unsigned)!settled[cell + lattice->stride[step]] << step;
        for (steps &= lattice->tiles[cell].links; steps; steps &= steps - 1) {
            int step = __builtin_ctz(steps), next = cell + lattice->stride[step];
            float distance = by_way_of(lattice, field, settled, next, throng_step_turned(step, THRONG_STEPS / 2),
                                       slowness ? slowness[next] : 1);
            if (!(distance < field[next]))
                continue;
            if (distance <= front.horizon_m)
                throng_heap_push(&front.near, distance, next);
            else if (isinf(field[next]))
                g_array_append_val(front.far, next);
            field[next] = distance;
        }
    }
    throng_heap_clear(&front.near);
    g_array_unref(front.far);
    return field;
}

/* The plane through the steepest step and the steeper of the two beside it. */
THRONG_KERNEL ThrongPoint throng_static_descent(const ThrongLattice *lattice, const float *field, int cell) {
    double xs[THRONG_STEPS], ys[THRONG_STEPS], slopes[THRONG_STEPS];
    for (int step = 0; step < THRONG_STEPS; step++) {
        ThrongPoint offset = throng_lattice_step(lattice, cell, step);
        xs[step] = offset.x;
        ys[step] = offset.y;
        slopes[step] =
            throng_lattice_linked(lattice, cell, step) ? field[cell] - field[cell + lattice->stride[step]] : -INFINITY;
    }
    for (int step = 0; step < THRONG_STEPS; step++) {
        double inverse = 1 / throng_length((ThrongPoint){xs[step], ys[step]});
        xs[step] *= inverse;
        ys[step] *= inverse;
        slopes[step] *= inverse;
    }
    int best = 0;
    double steepest = slopes[0];
    for (int step = 1; step < THRONG_STEPS; step++) {
        best = slopes[step] > steepest ? step : best;
        steepest = MAX(slopes[step], steepest);
    }
    if (!(slopes[best] > 0))
        return (ThrongPoint){0, 0};
    int left = throng_step_turned(best, 1), right = throng_step_turned(best, -1);
    int second = slopes[left] > slopes[right] ? left : right;
    ThrongPoint a = {xs[best], ys[best]}, b = {xs[second], ys[second]};
    if (isinf(slopes[second]) || slopes[second] <= slopes[best] * throng_dot(a, b))
        return throng_scale(a, slopes[best]);
    /* Cells that were moved off a wall can lie in one line. */
    if (fabs(throng_cross(a, b)) < LEAST_SINE)
        return throng_scale(a, slopes[best]);
    ThrongPoint descent = {slopes[best] * b.y - slopes[second] * a.y, slopes[second] * a.x - slopes[best] * b.x};
    return throng_scale(descent, 1 / throng_cross(a, b));
}

bool throng_static_reached(const ThrongLattice *lattice, const float *field, int cell) {
    double cell_m = lattice->grid.cell_m;
    if (field[cell] == 0 || field[cell] > 1.5 * cell_m)
        return field[cell] == 0;
    for (int step = 0; step < THRONG_STEPS; step++) {
        double next = throng_lattice_linked(lattice, cell, step) ? field[cell + lattice->stride[step]] : INFINITY;
        if (next == 0 || next < field[cell] - cell_m / 4)
            return false;
    }
    return true;
}
