#include "formats/run/field_file.h"

#include "core/limits.h"
#include "formats/run/npz.h"

typedef struct {
    int32_t slice;
    uint16_t row, column;
    float dx_m, dy_m; /* from the grid's origin */
    float vx, vy, people;
} Record;

static const ThrongArray ORIGIN = {"origin_m", "'<f8'", sizeof(double), 1, {2}},
                         CELL = {"cell_m", "'<f8'", sizeof(double), 0, {0}},
                         START = {"start_s", "'<f8'", sizeof(double), 0, {0}},
                         SLICE = {"slice_s", "'<f8'", sizeof(double), 0, {0}},
                         ESTIMATED = {"scale_estimated", "'|b1'", sizeof(bool), 0, {0}},
                         IN_VIEW = {"in_view", "'|b1'", sizeof(bool), 2, {0}},
                         DENSITY = {"mean_density_per_m2", "'<f4'", sizeof(float), 2, {0}},
                         PEOPLE = {"people", "'<f4'", sizeof(float), 1, {0}},
                         PARCELS = {"parcels",
                                    "[('slice', '<i4'), ('row', '<u2'), ('column', '<u2'), ('dx_m', '<f4'), "
                                    "('dy_m', '<f4'), ('vx_m_s', '<f4'), ('vy_m_s', '<f4'), ('people', '<f4')]",
                                    sizeof(Record),
                                    1,
                                    {0}};

static ThrongArray shaped(ThrongArray array, int64_t rows, int64_t columns) {
    array.shape[0] = rows;
    array.shape[1] = columns;
    return array;
}

static void put_whole(ThrongNpz *npz, ThrongArray array, const void *items) {
    throng_npz_begin(npz, &array);
    throng_npz_put(npz, items, array.item_size * (array.dimensions ? array.shape[0] : 1) * MAX(array.shape[1], 1));
}

/* Refills `records`, and tells whether the slice was observed. */
static bool list_records(const ThrongField *field, int slice, GArray *parcels, GArray *records) {
    const ThrongGrid *grid = &field->grid;
    bool observed = throng_field_parcels(field, slice, parcels);
    g_array_set_size(records, parcels->len);
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        ThrongPoint from_origin = throng_subtract(parcel->at, grid->origin);
        g_array_index(records, Record, i) = (Record){slice,
                                                     CLAMP(from_origin.y / grid->cell_m, 0, grid->rows - 1),
                                                     CLAMP(from_origin.x / grid->cell_m, 0, grid->columns - 1),
                                                     from_origin.x,
                                                     from_origin.y,
                                                     parcel->vx,
                                                     parcel->vy,
                                                     parcel->people};
    }
    return observed;
}

/* Returns how many parcels there are. */
static int64_t put_density(ThrongNpz *npz, const ThrongField *field, GArray *parcels, GArray *records) {
    const ThrongGrid *grid = &field->grid;
    g_autofree double *sums = g_new0(double, throng_grid_size(grid));
    g_autofree float *means = g_new(float, throng_grid_size(grid));
    int64_t total = 0, observed = 0;
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        observed += list_records(field, slice, parcels, records);
        total += records->len;
        for (guint i = 0; i < records->len; i++) {
            const Record *record = &g_array_index(records, Record, i);
            sums[record->row * grid->columns + record->column] += record->people;
        }
    }
    for (int cell = 0; cell < throng_grid_size(grid); cell++)
        means[cell] =
            field->in_view[cell] || sums[cell] > 0 ? sums[cell] / observed / throng_square(grid->cell_m) : NAN;
    put_whole(npz, shaped(DENSITY, grid->rows, grid->columns), means);
    return total;
}

static void put_slices(ThrongNpz *npz, const ThrongField *field) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(Record));
    ThrongArray all = shaped(PARCELS, put_density(npz, field, parcels, records), 0);
    ThrongArray people = shaped(PEOPLE, throng_field_slices(field), 0);
    throng_npz_begin(npz, &people);
    for (int slice = 0; slice < throng_field_slices(field); slice++)
        throng_npz_put(npz, &(float){throng_field_people(field, slice)}, sizeof(float));
    throng_npz_begin(npz, &all);
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        list_records(field, slice, parcels, records);
        throng_npz_put(npz, records->data, records->len * sizeof(Record));
    }
}

bool throng_field_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    const ThrongField *field = run->field;
    if (!field)
        return true;
    FILE *file = throng_output_open(output, THRONG_FIELD_FILE, error);
    if (!file)
        return false;
    ThrongNpz *npz = throng_npz_create(file);
    put_whole(npz, ORIGIN, &field->grid.origin);
    put_whole(npz, CELL, &field->grid.cell_m);
    put_whole(npz, START, &field->start_s);
    put_whole(npz, SLICE, &field->slice_s);
    put_whole(npz, ESTIMATED, &(bool){throng_camera_is_estimated(&run->camera)});
    put_whole(npz, shaped(IN_VIEW, field->grid.rows, field->grid.columns), field->in_view);
    put_slices(npz, field);
    bool packed = throng_npz_finish(npz);
    return throng_output_close(output, THRONG_FIELD_FILE, file, error) && throng_field_check(field, error) &&
           (packed || throng_fail(error, "%s: could not be packed", THRONG_FIELD_FILE));
}

static bool get_numbers(ThrongNpz *npz, ThrongArray array, double *values, int count) {
    bool sound = throng_npz_find(npz, &array) && throng_npz_get(npz, values, count * sizeof *values);
    return sound && fabs(values[0]) + fabs(values[count - 1]) < 1e10;
}

static ThrongField *get_frame(ThrongNpz *npz) {
    double origin[2], cell_m = 0, start_s = 0, slice_s = 0;
    ThrongArray view = IN_VIEW;
    if (!get_numbers(npz, ORIGIN, origin, 2) || !get_numbers(npz, CELL, &cell_m, 1) ||
        !get_numbers(npz, START, &start_s, 1) || !get_numbers(npz, SLICE, &slice_s, 1) ||
        MIN(cell_m, slice_s) < 1.0 / THRONG_FASTEST_FPS || !throng_npz_find(npz, &view) ||
        MAX(view.shape[0], view.shape[1]) > THRONG_MOST_FIELD_SIDE || MIN(view.shape[0], view.shape[1]) < 1)
        return NULL;
    ThrongGrid grid = {{origin[0], origin[1]}, cell_m, (int)view.shape[1], (int)view.shape[0]};
    ThrongField *field = throng_field_new(grid, start_s, slice_s);
    g_autofree uint8_t *bytes = g_malloc0(throng_grid_size(&grid));
    throng_npz_get(npz, bytes, throng_grid_size(&grid));
    for (int cell = 0; cell < throng_grid_size(&grid); cell++)
        field->in_view[cell] = bytes[cell];
    return field;
}

static bool get_slices(ThrongNpz *npz, ThrongField *field) {
    ThrongArray totals = PEOPLE, all = PARCELS;
    if (!throng_npz_find(npz, &totals) || totals.shape[0] > THRONG_MOST_SLICES)
        return false;
    g_autofree float *people = g_new(float, totals.shape[0]);
    if (!throng_npz_get(npz, people, totals.shape[0] * sizeof *people) || !throng_npz_find(npz, &all))
        return false;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    int64_t left = all.shape[0];
    Record next;
    bool waiting = left-- > 0 && throng_npz_get(npz, &next, sizeof next);
    for (int slice = 0; slice < totals.shape[0]; slice++) {
        g_array_set_size(parcels, 0);
        for (; waiting && next.slice == slice; waiting = left-- > 0 && throng_npz_get(npz, &next, sizeof next)) {
            ThrongParcel parcel = {throng_add(field->grid.origin, (ThrongPoint){next.dx_m, next.dy_m}), next.vx,
                                   next.vy, next.people, 0};
            if (isinf(next.people) || isinf(next.vx) || isinf(next.vy) || isnan(next.vx) != isnan(next.vy) ||
                parcels->len > THRONG_MOST_PEOPLE)
                return false;
            g_array_append_val(parcels, parcel);
        }
        throng_field_append(field, (const ThrongParcel *)parcels->data, (int)parcels->len);
        if (isnan(people[slice]))
            throng_field_rescale(field, slice, NAN);
    }
    return !waiting;
}

ThrongField *throng_field_read(const char *path, ThrongError *error) {
    ThrongNpz *npz = throng_npz_open(path);
    ThrongField *field = get_frame(npz);
    bool sound = field && get_slices(npz, field);
    if (!throng_npz_finish(npz) || !sound)
        throng_fail(error, "%s: is damaged, or is not a field that Throng wrote; analyse the input again", path);
    else if (throng_field_check(field, error))
        return field;
    throng_field_free(field);
    return NULL;
}
