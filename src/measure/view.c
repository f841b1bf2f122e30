#include "measure/view.h"

#include "measure/area_sums.h"
#include "measure/coverage.h"
#include "measure/headcount.h"

/* A cell's speed is known once the people around it add up to this, in people/m² times seconds. */
static const double LEAST_EXPOSURE = 0.05;
static const double IMPOSSIBLE_PER_M2 = 12;
static const double NOTABLE_SHARE = 0.05;

typedef struct {
    double exposure; /* density times seconds */
    double measured, speed;
    int slice; /* from 1: that for which `surrounding` holds */
    float surrounding;
} Cell;

struct ThrongViewMeter {
    const ThrongMeasureInput *input;
    ThrongLocality *locality;
    ThrongMeasures *measures;
    ThrongAreaSums tally;
    Cell *cells;
    double observed_s, motionless_s;
};

ThrongViewMeter *throng_view_meter_new(const ThrongMeasureInput *input, ThrongLocality *locality,
                                       ThrongMeasures *measures) {
    int size = throng_grid_size(&input->field->grid);
    measures->maps = (ThrongMeasureMaps){input->field->grid, g_new0(float, size), g_new0(float, size),
                                         g_new0(float, size), g_new0(float, size)};
    for (int i = 0; i < size; i++)
        measures->maps.pressure[i] = NAN;
    measures->density_peak = measures->density_peak_time_s = NAN;
    measures->density_peak_at = (ThrongPoint){NAN, NAN};
    ThrongViewMeter *meter = g_new(ThrongViewMeter, 1);
    *meter = (ThrongViewMeter){.input = input, .locality = locality, .measures = measures, .cells = g_new0(Cell, size)};
    return meter;
}

void throng_view_meter_free(ThrongViewMeter *meter) {
    if (meter)
        g_free(meter->cells);
    g_free(meter);
}

static void take_locals(ThrongViewMeter *meter, const GArray *locals, double seconds, ThrongAreaSample *sample) {
    ThrongMeasures *measures = meter->measures;
    ThrongMeasureMaps *maps = &measures->maps;
    int densest = -1;
    sample->peak_density = 0;
    for (guint i = 0; i < locals->len; i++) {
        const ThrongLocal *local = &g_array_index(locals, ThrongLocal, i);
        Cell *cell = &meter->cells[local->cell];
        cell->exposure += local->density * seconds;
        maps->peak_density[local->cell] = MAX(maps->peak_density[local->cell], local->density);
        if (!isnan(local->speed) && !isnan(sample->speed)) {
            cell->measured += local->density * seconds;
            cell->speed += local->density * seconds * local->speed;
        }
        if (!isnan(local->pressure)) {
            maps->pressure[local->cell] = fmaxf(maps->pressure[local->cell], local->pressure);
            sample->pressure = fmaxf(sample->pressure, local->pressure);
        }
        if (local->density > sample->peak_density) {
            sample->peak_density = local->density;
            densest = local->cell;
        }
    }
    if (!(sample->peak_density <= measures->density_peak)) {
        measures->density_peak = sample->peak_density;
        measures->density_peak_time_s = sample->time_s;
        measures->density_peak_at = densest < 0 ? (ThrongPoint){NAN, NAN} : throng_grid_centre(&maps->grid, densest);
    }
}

static float surrounding(ThrongViewMeter *meter, int slice, int index) {
    Cell *cell = &meter->cells[index];
    if (cell->slice != slice + 1) {
        cell->slice = slice + 1;
        cell->surrounding = throng_locality_surrounding(meter->locality, index);
    }
    return cell->surrounding;
}

static void take_parcels(ThrongViewMeter *meter, int slice, const GArray *parcels, double seconds,
                         ThrongAreaSample *sample) {
    ThrongHeadcount present = throng_headcount_of(parcels, NULL);
    bool has_speed = !isnan(throng_headcount_speed(present));
    double density_sum = 0;
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        int cell = throng_grid_cell(&meter->input->field->grid, parcel->at);
        if (cell < 0)
            continue;
        double density = surrounding(meter, slice, cell), speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
        density_sum += parcel->people * density;
        throng_area_sums_point(&meter->tally, density, has_speed ? speed : NAN, parcel->people * seconds);
    }
    sample->people = (float)present.people;
    sample->density = present.people > 0 ? (float)(density_sum / present.people) : 0;
    sample->speed = (float)throng_headcount_speed(present);
    meter->motionless_s += throng_headcount_lacks_motion(present) ? seconds : 0;
}

void throng_view_meter_push(ThrongViewMeter *meter, int slice, const GArray *parcels, const GArray *locals) {
    ThrongPeriod period = throng_coverage_slice(meter->input, slice);
    double seconds = period.end_s - period.start_s;
    ThrongAreaSample sample = throng_sample_unknown((period.start_s + period.end_s) / 2);
    if (parcels) {
        meter->observed_s += seconds;
        take_parcels(meter, slice, parcels, seconds, &sample);
        take_locals(meter, locals, seconds, &sample);
    }
    throng_spill_append(meter->measures->view_samples, &sample, sizeof sample);
    throng_area_sums_sample(&meter->tally, &sample);
}

static void finish_maps(ThrongViewMeter *meter) {
    ThrongMeasureMaps *maps = &meter->measures->maps;
    for (int i = 0; i < throng_grid_size(&maps->grid); i++) {
        const Cell *cell = &meter->cells[i];
        bool known = meter->observed_s > 0 && (cell->slice || throng_locality_is_floor(meter->locality, i));
        maps->density[i] = known ? (float)(cell->exposure / meter->observed_s) : NAN;
        maps->speed[i] = known && cell->measured >= LEAST_EXPOSURE ? (float)(cell->speed / cell->measured) : NAN;
        if (!known)
            maps->peak_density[i] = maps->pressure[i] = NAN;
    }
}

static bool has_strays(const ThrongMeasureInput *input) {
    if (!input->trajectories || input->through_camera)
        return false;
    ThrongPoint low, high;
    throng_tracks_extent(input->trajectories, &low, &high);
    return throng_grid_cell(&input->field->grid, low) < 0 || throng_grid_cell(&input->field->grid, high) < 0;
}

static void warn_of_limits(const ThrongViewMeter *meter, GPtrArray *warnings) {
    if (has_strays(meter->input))
        g_ptr_array_add(warnings, g_strdup("A few positions lie far from all the others, and are left out of the "
                                           "whole view's figures, the maps and the alerts. Look for stray rows."));
    if (meter->motionless_s > 1 + NOTABLE_SHARE * meter->observed_s)
        g_ptr_array_add(warnings, g_strdup_printf("People's motion is unknown for %.0f %% of the time; then, high "
                                                  "density is the only alert that can be raised.",
                                                  100 * meter->motionless_s / meter->observed_s));
    if (meter->measures->density_peak > IMPOSSIBLE_PER_M2)
        g_ptr_array_add(warnings, g_strdup_printf("The densest spot has %.0f people/m², which is more than can stand "
                                                  "there: the scale or the count is probably wrong, and densities "
                                                  "with it.",
                                                  meter->measures->density_peak));
    double cell_m = meter->input->field->grid.cell_m;
    if (cell_m > 1)
        g_ptr_array_add(warnings, g_strdup_printf("The site is so large that local density and alerts are taken over "
                                                  "squares of %.0f m, in which a smaller knot of people is evened out.",
                                                  cell_m));
}

void throng_view_meter_finish(ThrongViewMeter *meter, GPtrArray *warnings) {
    ThrongArea *area = &meter->measures->areas[0];
    *area = (ThrongArea){.name = g_strdup("whole view"), .area_m2 = NAN, .seen_share = 1};
    throng_area_sums_conclude(&meter->tally, area);
    finish_maps(meter);
    warn_of_limits(meter, warnings);
}
