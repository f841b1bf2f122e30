#include "core/field.h"

#include "core/files/spill.h"

enum {
    LONGEST_SIDE = 256,
    SECTORS = 8,
    STANDING = SECTORS,
    UNKNOWN,
    DIRECTIONS
};

/* Below this speed a direction is mostly noise. */
static const float STANDING_M_S = 0.1F;

typedef struct {
    int64_t offset;
    int count;
    float people, factor;
} Slice;

ThrongGrid throng_grid_covering(ThrongPoint low, ThrongPoint high, double cell_m) {
    if (!(low.x <= high.x && low.y <= high.y))
        low = high = (ThrongPoint){0, 0};
    while (MAX(high.x - low.x, high.y - low.y) / cell_m > LONGEST_SIDE - 2)
        cell_m *= 2;
    ThrongPoint origin = {floor(low.x / cell_m) * cell_m, floor(low.y / cell_m) * cell_m};
    return (ThrongGrid){origin, cell_m, (int)((high.x - origin.x) / cell_m) + 1,
                        (int)((high.y - origin.y) / cell_m) + 1};
}

int throng_grid_cell(const ThrongGrid *grid, ThrongPoint at) {
    double column = (at.x - grid->origin.x) / grid->cell_m, row = (at.y - grid->origin.y) / grid->cell_m;
    bool inside = column >= 0 && column < grid->columns && row >= 0 && row < grid->rows;
    return inside ? (int)row * grid->columns + (int)column : -1;
}

ThrongPoint throng_grid_centre(const ThrongGrid *grid, int cell) {
    int column = cell % grid->columns, row = cell / grid->columns;
    return throng_add(grid->origin, throng_scale((ThrongPoint){column + 0.5, row + 0.5}, grid->cell_m));
}

ThrongField *throng_field_new(ThrongGrid grid, double start_s, double slice_s) {
    ThrongField *field = g_new(ThrongField, 1);
    *field = (ThrongField){
        .grid = grid,
        .start_s = start_s,
        .slice_s = slice_s,
        .in_view = g_new(bool, throng_grid_size(&grid)),
        .slices = g_array_new(FALSE, FALSE, sizeof(Slice)),
        .parcels = throng_spill_new(),
    };
    for (int cell = 0; cell < throng_grid_size(&grid); cell++)
        field->in_view[cell] = true;
    return field;
}

static int direction_of(const ThrongParcel *parcel) {
    if (isnan(parcel->vx))
        return UNKNOWN;
    if (parcel->vx * parcel->vx + parcel->vy * parcel->vy < STANDING_M_S * STANDING_M_S)
        return STANDING;
    return (int)(atan2f(parcel->vy, parcel->vx) * (SECTORS / (2 * G_PI)) + SECTORS + 0.5) % SECTORS;
}

static void merge(ThrongParcel *into, const ThrongParcel *parcel) {
    into->segment = into->segment ? into->segment : parcel->segment;
    into->people += parcel->people;
    float share = parcel->people / into->people;
    into->at = throng_between(into->at, parcel->at, share);
    into->vx += share * (parcel->vx - into->vx);
    into->vy += share * (parcel->vy - into->vy);
}

void throng_field_append(ThrongField *field, const ThrongParcel *parcels, int count) {
    g_autoptr(GHashTable) by_key = g_hash_table_new(NULL, NULL);
    g_autofree ThrongParcel *merged = g_new(ThrongParcel, count + 1);
    Slice slice = {.factor = 1};
    for (int i = 0; i < count; i++) {
        int cell = throng_grid_cell(&field->grid, parcels[i].at);
        if (cell < 0 || !(parcels[i].people > 0))
            continue;
        void *key = GINT_TO_POINTER(cell * DIRECTIONS + direction_of(&parcels[i]));
        ThrongParcel *into = g_hash_table_lookup(by_key, key);
        if (into) {
            merge(into, &parcels[i]);
        } else {
            merged[slice.count] = parcels[i];
            g_hash_table_insert(by_key, key, &merged[slice.count++]);
        }
        slice.people += parcels[i].people;
    }
    slice.offset = throng_spill_append(field->parcels, merged, slice.count * sizeof *merged);
    g_array_append_val(field->slices, slice);
}

void throng_field_rescale(ThrongField *field, int slice, float factor) {
    g_array_index(field->slices, Slice, slice).factor *= factor;
}

bool throng_field_check(const ThrongField *field, ThrongError *error) {
    return throng_spill_check(field->parcels, error);
}

void throng_field_free(ThrongField *field) {
    if (!field)
        return;
    g_free(field->in_view);
    g_array_unref(field->slices);
    throng_spill_free(field->parcels);
    g_free(field);
}

int throng_field_slices(const ThrongField *field) {
    return (int)field->slices->len;
}

double throng_field_time(const ThrongField *field, int slice) {
    return field->start_s + (slice + 0.5) * field->slice_s;
}

float throng_field_people(const ThrongField *field, int slice) {
    const Slice *stored = &g_array_index(field->slices, Slice, slice);
    return stored->people * stored->factor;
}

bool throng_field_parcels(const ThrongField *field, int slice, GArray *parcels) {
    const Slice *stored = &g_array_index(field->slices, Slice, slice);
    g_array_set_size(parcels, stored->factor > 0 ? stored->count : 0);
    throng_spill_read(field->parcels, stored->offset, parcels->data, parcels->len * sizeof(ThrongParcel));
    for (guint i = 0; i < parcels->len; i++)
        g_array_index(parcels, ThrongParcel, i).people *= stored->factor;
    return !isnan(stored->factor);
}

void throng_field_cells(const ThrongField *field, int slice, ThrongCell *cells) {
    int size = throng_grid_size(&field->grid);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autofree float *with_velocity = g_new0(float, size);
    bool observed = throng_field_parcels(field, slice, parcels);
    for (int cell = 0; cell < size; cell++)
        cells[cell] = (ThrongCell){0};
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        int cell = throng_grid_cell(&field->grid, parcel->at);
        if (cell < 0)
            continue;
        cells[cell].density += parcel->people;
        if (!isnan(parcel->vx)) {
            with_velocity[cell] += parcel->people;
            cells[cell].vx += parcel->people * parcel->vx;
            cells[cell].vy += parcel->people * parcel->vy;
            cells[cell].speed += parcel->people * hypotf(parcel->vx, parcel->vy);
        }
    }
    float area = (float)throng_square(field->grid.cell_m);
    for (int cell = 0; cell < size; cell++) {
        ThrongCell sum = cells[cell];
        float share = with_velocity[cell] > 0 ? 1 / with_velocity[cell] : NAN;
        bool seen = observed && (field->in_view[cell] || sum.density > 0);
        cells[cell] = (ThrongCell){seen ? sum.density / area : NAN, sum.vx * share, sum.vy * share, sum.speed * share};
    }
}
