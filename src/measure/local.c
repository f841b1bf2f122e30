#include "measure/local.h"

#include "core/kernel.h"
#include "measure/used_floor.h"

static const double DENSITY_RADIUS_M = 0.7, MOTION_RADIUS_M = 1, SURROUNDING_RADIUS_M = 1.5;
/* A corner is corrected for no more than this, or one person in it would be a crowd. */
static const float LEAST_FLOOR_SHARE = 0.4F;
static const float WALKING_M_S = 0.25F;
static const double PRESSURE_WINDOW_S = 5;
/* Below this density the local velocity is that of whoever passes, and its variance says nothing. */
static const float CROWD_PER_M2 = 2;

enum {
    LEAST_PRESSURE_SLICES = 4
};

enum {
    PEOPLE,
    MEASURED, /* people whose velocity is known */
    VX,
    VY,
    SPEED,
    WALKERS,
    CHANNELS = 8 /* with two to spare, so that a cell fills a vector */
};

typedef struct {
    float of[CHANNELS];
} Sums;

/* A square of weights that add up to 1. */
typedef struct {
    int reach; /* in cells, to each side */
    float *weights;
    float *scales; /* for each cell, from a weighted sum to a density; 0 until it is needed */
    float *used;   /* for each cell, the share that is taken for floor where none is given; or NULL */
} Kernel;

typedef struct {
    float vx, vy, density;
} Moment;

typedef struct {
    int last_slice, length; /* of the unbroken run of slices with a crowd */
    Moment moments[];       /* a ring */
} History;

/* Arrays by cell have a margin that holds the widest kernel. */
struct ThrongLocality {
    ThrongGrid grid, padded;
    int margin, window, slice;
    float most_per_m2;
    const bool *in_view;
    const ThrongWalkable *floor;
    Kernel density, motion, surrounding;
    float *floor_shares; /* NaN until needed */
    Sums *binned, *spread;
    float *people; /* of `binned`, close together */
    float *near;   /* the people, spread by the density's kernel */
    float *lines;  /* room for two lines of its weights */
    History **histories;
    int *occupied, occupied_count;
    int *touched, touched_count;
    GArray *results;
};

static int reach_of(double radius_m, double cell_m) {
    return (int)lround(2 * radius_m / cell_m);
}

static Kernel kernel_new(double radius_m, const ThrongGrid *grid) {
    double cell_m = grid->cell_m;
    int reach = reach_of(radius_m, cell_m), side = 2 * reach + 1;
    Kernel kernel = {reach, g_new(float, (size_t)side *side), g_new0(float, throng_grid_size(grid)), NULL};
    double line = 0;
    for (int i = -reach; i <= reach; i++)
        line += exp(-throng_square(i * cell_m / radius_m));
    for (int i = 0; i < side * side; i++) {
        int column = i % side - reach, row = i / side - reach;
        double square = (column * column + row * row) * throng_square(cell_m / radius_m);
        kernel.weights[i] = (float)(exp(-square) / (line * line));
    }
    return kernel;
}

static void kernel_clear(Kernel *kernel) {
    g_free(kernel->weights);
    g_free(kernel->scales);
    g_free(kernel->used);
}

ThrongLocality *throng_locality_new(ThrongGrid grid, double slice_s, const bool *in_view, const ThrongWalkable *floor) {
    int margin = reach_of(SURROUNDING_RADIUS_M, grid.cell_m);
    ThrongGrid padded = {throng_subtract(grid.origin, (ThrongPoint){margin * grid.cell_m, margin * grid.cell_m}),
                         grid.cell_m, grid.columns + 2 * margin, grid.rows + 2 * margin};
    int size = throng_grid_size(&padded);
    ThrongLocality *locality = g_new(ThrongLocality, 1);
    *locality = (ThrongLocality){
        .grid = grid,
        .padded = padded,
        .margin = margin,
        .window = (int)lround(PRESSURE_WINDOW_S / slice_s),
        .in_view = in_view,
        .floor = floor,
        .most_per_m2 = INFINITY,
        .density = kernel_new(DENSITY_RADIUS_M, &padded),
        .motion = kernel_new(MOTION_RADIUS_M, &padded),
        .surrounding = kernel_new(SURROUNDING_RADIUS_M, &padded),
        .floor_shares = g_new(float, size),
        .binned = g_new0(Sums, size),
        .spread = g_new0(Sums, size),
        .people = g_new0(float, size),
        .near = g_new0(float, size),
        .lines = g_new(float, 4 * margin + 2),
        .histories = g_new0(History *, size),
        .occupied = g_new(int, size),
        .touched = g_new(int, size + 1),
        .results = g_array_new(FALSE, FALSE, sizeof(ThrongLocal)),
    };
    for (int i = 0; i < size; i++)
        locality->floor_shares[i] = NAN;
    return locality;
}

void throng_locality_infer_floor(ThrongLocality *locality, const ThrongField *field) {
    locality->surrounding.used = throng_used_floor(field, locality->padded);
}

void throng_locality_free(ThrongLocality *locality) {
    if (!locality)
        return;
    for (int i = 0; i < throng_grid_size(&locality->padded); i++)
        g_free(locality->histories[i]);
    kernel_clear(&locality->density);
    kernel_clear(&locality->motion);
    kernel_clear(&locality->surrounding);
    g_free(locality->floor_shares);
    g_free(locality->binned);
    g_free(locality->spread);
    g_free(locality->people);
    g_free(locality->near);
    g_free(locality->lines);
    g_free(locality->histories);
    g_free(locality->occupied);
    g_free(locality->touched);
    g_array_unref(locality->results);
    g_free(locality);
}

void throng_locality_limit(ThrongLocality *locality, double most_per_m2) {
    locality->most_per_m2 = (float)most_per_m2;
}

static int place_of(const ThrongLocality *locality, int cell) {
    int columns = locality->grid.columns;
    return (cell / columns + locality->margin) * locality->padded.columns + cell % columns + locality->margin;
}

/* -1 in the margin. */
static int cell_of(const ThrongLocality *locality, int place) {
    int column = place % locality->padded.columns - locality->margin;
    int row = place / locality->padded.columns - locality->margin;
    bool inside = column >= 0 && column < locality->grid.columns && row >= 0 && row < locality->grid.rows;
    return inside ? row * locality->grid.columns + column : -1;
}

static bool in_view(const ThrongLocality *locality, int place) {
    int cell = place >= 0 ? cell_of(locality, place) : -1;
    return !locality->in_view || (cell >= 0 && locality->in_view[cell]);
}

/* A cell is in view if its centre is, so up to half of the next one shows people too. Leaving that out would make
 * peaks along a slanted edge of the view. */
static float view_share(const ThrongLocality *locality, int place) {
    int columns = locality->padded.columns;
    if (in_view(locality, place))
        return 1;
    bool next_to_view = in_view(locality, place - 1) || in_view(locality, place + 1) ||
                        in_view(locality, place - columns) || in_view(locality, place + columns);
    return next_to_view && cell_of(locality, place) >= 0 ? 0.5F : 0;
}

static float floor_share(ThrongLocality *locality, int place) {
    float *share = &locality->floor_shares[place];
    if (!isnan(*share))
        return *share;
    *share = view_share(locality, place);
    if (locality->floor && *share > 0) {
        ThrongPoint centre = throng_grid_centre(&locality->padded, place);
        ThrongBounds square = throng_bounds_grown((ThrongBounds){centre, centre}, locality->grid.cell_m / 2);
        *share *= (float)(throng_walkable_area(locality->floor, square) / throng_square(locality->grid.cell_m));
    }
    return *share;
}

/* People who stand where there should be no floor are not corrected for its lack. */
static float scale_at(ThrongLocality *locality, Kernel *kernel, int place) {
    if (kernel->scales[place] > 0)
        return kernel->scales[place];
    float share = 1;
    if ((locality->floor || locality->in_view || kernel->used) && floor_share(locality, place) > 0) {
        const float *weight = kernel->weights;
        share = 0;
        for (int row = -kernel->reach; row <= kernel->reach; row++) {
            int middle = place + row * locality->padded.columns;
            for (int other = middle - kernel->reach; other <= middle + kernel->reach; other++)
                share += *weight++ * floor_share(locality, other) * (kernel->used ? kernel->used[other] : 1);
        }
    }
    return kernel->scales[place] = 1 / (MAX(share, LEAST_FLOOR_SHARE) * (float)throng_square(locality->grid.cell_m));
}

/* The weights, which add up to 1, of the cells in a line for someone `offset_m` from the middle one's centre. */
static void weigh_line(const Kernel *kernel, double cell_m, double offset_m, float *weights) {
    int reach = kernel->reach;
    const float *centred = kernel->weights + (ptrdiff_t)reach * (2 * reach + 2);
    float tilt = reach ? expf((float)(2 * cell_m * offset_m / throng_square(DENSITY_RADIUS_M))) : 1;
    float rising = 1, falling = 1, sum = weights[reach] = centred[0];
    for (int i = 1; i <= reach; i++) {
        rising *= tilt;
        falling /= tilt;
        weights[reach + i] = centred[i] * rising;
        weights[reach - i] = centred[i] * falling;
        sum += weights[reach + i] + weights[reach - i];
    }
    for (int i = 0; i <= 2 * reach; i++)
        weights[i] /= sum;
}

/* From the very position: rounding it to a cell would make rows of people beat against the rows of cells. */
static void spread_people(ThrongLocality *locality, const ThrongParcel *parcel, int cell, int place) {
    int reach = locality->density.reach, side = 2 * reach + 1;
    float *across = locality->lines, *along = locality->lines + side;
    ThrongPoint offset = throng_subtract(parcel->at, throng_grid_centre(&locality->grid, cell));
    weigh_line(&locality->density, locality->grid.cell_m, offset.x, across);
    weigh_line(&locality->density, locality->grid.cell_m, offset.y, along);
    for (int row = 0; row < side; row++) {
        float *near = &locality->near[place + (row - reach) * locality->padded.columns - reach];
        float people = parcel->people * along[row];
        for (int column = 0; column < side; column++)
            near[column] += people * across[column];
    }
}

static void bin(ThrongLocality *locality, const ThrongParcel *parcel) {
    int cell = throng_grid_cell(&locality->grid, parcel->at);
    /* Less than this would vanish when it is spread. */
    if (cell < 0 || !(parcel->people > 1e-9F))
        return;
    int place = place_of(locality, cell);
    spread_people(locality, parcel, cell, place);
    float *sums = locality->binned[place].of, people = parcel->people;
    if (sums[PEOPLE] == 0)
        locality->occupied[locality->occupied_count++] = place;
    locality->people[place] = sums[PEOPLE] += people;
    float speed = sqrtf(parcel->vx * parcel->vx + parcel->vy * parcel->vy);
    if (!isfinite(speed))
        return;
    sums[MEASURED] += people;
    sums[VX] += people * parcel->vx;
    sums[VY] += people * parcel->vy;
    sums[SPEED] += people * speed;
    sums[WALKERS] += speed >= WALKING_M_S ? people : 0;
}

THRONG_KERNEL static void spread_motion(ThrongLocality *locality) {
    int reach = locality->motion.reach, count = 0;
    for (int i = 0; i < locality->occupied_count; i++) {
        const Sums from = locality->binned[locality->occupied[i]];
        const float *weight = locality->motion.weights;
        for (int row = -reach; row <= reach; row++) {
            int middle = locality->occupied[i] + row * locality->padded.columns;
            for (int place = middle - reach; place <= middle + reach; place++) {
                float *to = locality->spread[place].of, share = *weight++;
                locality->touched[count] = place;
                count += to[PEOPLE] == 0;
                for (int channel = 0; channel < CHANNELS; channel++)
                    to[channel] += share * from.of[channel];
            }
        }
    }
    locality->touched_count = count;
}

static void find_pressure(ThrongLocality *locality, int place, Moment now, ThrongLocal *result) {
    int window = locality->window;
    if (!locality->histories[place])
        locality->histories[place] = g_malloc0(sizeof(History) + window * sizeof(Moment));
    History *history = locality->histories[place];
    history->length = history->last_slice == locality->slice - 1 ? history->length + 1 : 1;
    history->last_slice = locality->slice;
    history->moments[locality->slice % window] = now;
    if (history->length < window)
        return;
    double density = 0, x = 0, y = 0, square = 0;
    result->least_density = now.density;
    for (const Moment *then = history->moments; then < history->moments + window; then++) {
        double dx = then->vx - now.vx, dy = then->vy - now.vy;
        x += dx / window;
        y += dy / window;
        square += (dx * dx + dy * dy) / window;
        density += (double)then->density / window;
        result->least_density = MIN(result->least_density, then->density);
    }
    result->pressure = (float)(density * MAX(square - x * x - y * y, 0));
}

static ThrongLocal conclude(ThrongLocality *locality, int place, int cell) {
    const float *sums = locality->spread[place].of;
    float scale = scale_at(locality, &locality->motion, place);
    float per_person = sums[MEASURED] > sums[PEOPLE] / 2 ? 1 / sums[MEASURED] : NAN;
    Moment now = {sums[VX] * per_person, sums[VY] * per_person, sums[PEOPLE] * scale};
    ThrongLocal result = {
        .cell = cell,
        .density = fminf(locality->near[place] * scale_at(locality, &locality->density, place), locality->most_per_m2),
        .speed = sums[SPEED] * per_person,
        .drift = sqrtf(now.vx * now.vx + now.vy * now.vy),
        .walkers = sums[WALKERS] * scale,
        .pressure = NAN,
        .least_density = NAN,
    };
    if (now.density >= CROWD_PER_M2 && !isnan(now.vx) && locality->window >= LEAST_PRESSURE_SLICES)
        find_pressure(locality, place, now, &result);
    return result;
}

const GArray *throng_locality_push(ThrongLocality *locality, const ThrongParcel *parcels, int count) {
    for (; locality->occupied_count > 0; locality->occupied_count--) {
        int place = locality->occupied[locality->occupied_count - 1];
        locality->binned[place] = (Sums){0};
        locality->people[place] = 0;
    }
    locality->slice++;
    for (int i = 0; i < count; i++)
        bin(locality, &parcels[i]);
    spread_motion(locality);
    GArray *results = g_array_set_size(locality->results, locality->touched_count);
    int kept = 0;
    for (int i = 0; i < locality->touched_count; i++) {
        int place = locality->touched[i], cell = cell_of(locality, place);
        if (cell >= 0)
            g_array_index(results, ThrongLocal, kept++) = conclude(locality, place, cell);
        locality->spread[place] = (Sums){0};
        locality->near[place] = 0;
    }
    return g_array_set_size(results, kept);
}

float throng_locality_surrounding(ThrongLocality *locality, int cell) {
    Kernel *kernel = &locality->surrounding;
    int place = place_of(locality, cell), side = 2 * kernel->reach + 1;
    const float *weights = kernel->weights;
    float sum = 0;
    for (int row = -kernel->reach; row <= kernel->reach; row++, weights += side) {
        const float *people = &locality->people[place + row * locality->padded.columns - kernel->reach];
        float line = 0;
        for (int column = 0; column < side; column++)
            line += weights[column] * people[column];
        sum += line;
    }
    return sum * scale_at(locality, kernel, place);
}

bool throng_locality_is_floor(ThrongLocality *locality, int cell) {
    int place = place_of(locality, cell);
    return in_view(locality, place) && floor_share(locality, place) > 0;
}
