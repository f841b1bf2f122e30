/* Maps of density and speed on the plan. */
#include "core/statistics.h"
#include "report/draw/layers.h"
#include "report/draw/legend.h"

/* The two maps of density have ranges of their own, so they must not share colours. */
static const ThrongColour MEANS[THRONG_RAMP_COLOURS] = {0xeaf3fb, 0xa8cfec, 0x5a9fd8, 0x2466b4, 0x12306b};
static const ThrongColour PEAKS[THRONG_RAMP_COLOURS] = {0xfff7d1, 0xfecb62, 0xf5803c, 0xcf2a3a, 0x5c0a4a};
static const ThrongColour SPEEDS[THRONG_RAMP_COLOURS] = {0x46115e, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725};
/* A cell's speed shows in full once its density is this share of the usual one: less rests on too few people. */
static const double SOLID_SHARE = 0.1;
/* The colour bar of speed leaves out the fastest, who would press everyone else into one colour. */
static const double SPEED_RANK = 0.98;
/* The highest density is always drawn up to a dense crowd's, so that an empty square does not glow red. */
static const double LEAST_PEAK_RANGE = 2;

/* The least top of a colour bar that is at least `value` and has round quarters. */
static double round_range(double value) {
    static const double steps[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double quarter = fmax(value, 1e-3) / (THRONG_RAMP_COLOURS - 1), decade = pow(10, floor(log10(quarter)));
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(steps) && steps[i] * decade < quarter)
        i++;
    return steps[i] * decade * (THRONG_RAMP_COLOURS - 1);
}

/* Of the values in the cells where someone was. */
static double rank_of(const ThrongMeasureMaps *maps, const float *values, double share) {
    g_autoptr(GArray) found = throng_values_new();
    for (int cell = 0; cell < throng_grid_size(&maps->grid); cell++)
        if (maps->density[cell] > 0 && isfinite(values[cell]))
            throng_values_add(found, values[cell]);
    return throng_values_quantile(found, share);
}

/* A cell fades out as its weight falls below `solid`. */
static void paint_map(ThrongSheet *sheet, const ThrongGrid *grid, const float *values, const float *weights,
                      double solid) {
    g_autoptr(cairo_surface_t) image = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, grid->columns, grid->rows);
    ThrongRaster raster = throng_surface_raster(image);
    for (int cell = 0; cell < throng_grid_size(grid); cell++) {
        if (!(weights[cell] > 0) || !isfinite(values[cell]))
            continue;
        double opacity = fmin(weights[cell] / solid, 1);
        throng_raster_row(raster, grid->rows - 1 - cell / grid->columns)[cell % grid->columns] =
            (uint32_t)ceil(255 * opacity) << 24 |
            throng_colour_mix(0, throng_ramp_colour(&sheet->ramp, values[cell]), opacity);
    }
    cairo_surface_mark_dirty(image);
    const ThrongLayout *layout = &sheet->layout;
    double side = grid->cell_m * layout->scale;
    ThrongBox place = {layout->origin.x + grid->origin.x * layout->scale,
                       layout->origin.y - grid->origin.y * layout->scale - grid->rows * side, grid->columns * side,
                       grid->rows * side};
    cairo_save(sheet->pen.cairo);
    throng_clip_to_walkable(sheet);
    throng_pen_image(&sheet->pen, image, place, 1);
    cairo_restore(sheet->pen.cairo);
}

static ThrongWords unit_words(const ThrongRun *run, const char *unit) {
    return throng_words("%s%s", unit, throng_camera_is_estimated(&run->camera) ? " (estimated)" : "");
}

static bool draw_densities(ThrongSheet *sheet, const float *values, const ThrongColour *colours, double least_range) {
    const ThrongMeasureMaps *maps = &sheet->run->measures->maps;
    double most = rank_of(maps, values, 1);
    if (!(most > 0))
        return false;
    sheet->ramp = (ThrongRamp){colours, round_range(fmax(most, least_range)), unit_words(sheet->run, "people/m²")};
    paint_map(sheet, &maps->grid, values, values, 0.08 * most);
    return true;
}

bool throng_draw_density(ThrongSheet *sheet, const ThrongMoment *moment) {
    (void)moment;
    g_string_append(sheet->caption, "Where people spent their time.");
    return sheet->run->measures && draw_densities(sheet, sheet->run->measures->maps.density, MEANS, 0);
}

bool throng_draw_peak_density(ThrongSheet *sheet, const ThrongMoment *moment) {
    (void)moment;
    const ThrongRun *run = sheet->run;
    if (!run->measures || !draw_densities(sheet, run->measures->maps.peak_density, PEAKS, LEAST_PEAK_RANGE))
        return false;
    g_string_append(sheet->caption, "The most crowded that each place ever was.");
    return true;
}

bool throng_draw_speed(ThrongSheet *sheet, const ThrongMoment *moment) {
    (void)moment;
    if (!sheet->run->measures)
        return false;
    const ThrongMeasureMaps *maps = &sheet->run->measures->maps;
    double fast = rank_of(maps, maps->speed, SPEED_RANK);
    if (isnan(fast))
        return false;
    sheet->ramp = (ThrongRamp){SPEEDS, round_range(fmax(fast, 1)), unit_words(sheet->run, "m/s")};
    paint_map(sheet, &maps->grid, maps->speed, maps->density, SOLID_SHARE * rank_of(maps, maps->density, 0.75));
    g_string_append(sheet->caption, "The mean over everyone who passed each place; faint where few did.");
    return true;
}
