#include "sim/floor_field/crowding.h"

/* A crowd is felt from afar, so that people turn aside before they are in it; a knot only from near by. */
typedef struct {
    double felt_m, ignored_per_m2;
} Sense;

static const Sense SENSES[] = {{4, 0.1}, {1, 1.3}};

/* Old counts fade rather than vanish, or the crowd would swing from one side of a jam to the other. */
static const float KEPT = 0.3F;
/* Added everywhere, it keeps fading counts clear of the subnormal numbers, on which arithmetic crawls. */
static const float FAINTEST = 1e-9F;

/* People and floor are blurred alike, and their ratio is the density, also along walls. */
typedef struct {
    float people, floor;
} Share;

ThrongCrowding throng_crowding_new(const ThrongGrid *grid) {
    ThrongCrowding crowding = {g_new0(float, throng_grid_size(grid)), g_new(float, throng_grid_size(grid)), false};
    for (int cell = 0; cell < throng_grid_size(grid); cell++)
        crowding.slowness[cell] = 1;
    return crowding;
}

void throng_crowding_clear(ThrongCrowding *crowding) {
    g_clear_pointer(&crowding->people, g_free);
    g_clear_pointer(&crowding->slowness, g_free);
}

void throng_crowding_count(ThrongCrowding *crowding, int cell) {
    crowding->people[cell] += 1 - KEPT;
}

/* Each cell takes on part of what the one at `step` from it has gathered, unless a wall parts them. */
static void smear(const ThrongLattice *lattice, Share *shares, int step, float carried) {
    int cells = throng_grid_size(&lattice->grid), stride = lattice->stride[step];
    for (int i = 0; i < cells; i++) {
        int cell = stride < 0 ? i : cells - 1 - i;
        if (throng_lattice_linked(lattice, cell, step)) {
            shares[cell].people += carried * shares[cell + stride].people;
            shares[cell].floor += carried * shares[cell + stride].floor;
        }
    }
}

static void add_slowness(ThrongCrowding *crowding, const ThrongLattice *lattice, Sense sense, double weight) {
    unsigned cells = throng_grid_size(&lattice->grid);
    double cell_m = lattice->grid.cell_m;
    g_autofree Share *shares = g_new0(Share, cells);
    for (unsigned cell = 0; cell < cells; cell++)
        shares[cell] = (Share){crowding->people[cell], lattice->tiles[cell].room * cell_m * cell_m};
    for (int step = 0; step < THRONG_STEPS; step += 2)
        smear(lattice, shares, step, exp(-cell_m / sense.felt_m));
    for (unsigned cell = 0; cell < cells; cell++) {
        double excess = shares[cell].floor > 0 ? shares[cell].people / shares[cell].floor - sense.ignored_per_m2 : 0;
        crowding->slowness[cell] += weight * MAX(excess, 0);
        crowding->any |= excess > 0;
    }
}

void throng_crowding_update(ThrongCrowding *crowding, const ThrongLattice *lattice, double weight) {
    crowding->any = false;
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++)
        crowding->slowness[cell] = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(SENSES); i++)
        add_slowness(crowding, lattice, SENSES[i], weight);
    for (int cell = 0; cell < throng_grid_size(&lattice->grid); cell++)
        crowding->people[cell] = crowding->people[cell] * KEPT + FAINTEST;
}
