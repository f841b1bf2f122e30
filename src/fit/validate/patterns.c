#include "fit/validate/patterns.h"

#include "run/summary.h"

/* Directions are compared in cells that hold several people abreast. */
static const double DIRECTION_CELL_M = 1;

static const ThrongTraitKind DENSITIES = {
    "density_map", "Density map", "people/m²", THRONG_TRAIT_MAP, THRONG_LIMIT_DETAIL, 0, false};
static const ThrongTraitKind SPEEDS = {"speed_map",         "Speed map", "m/s", THRONG_TRAIT_MAP,
                                       THRONG_LIMIT_DETAIL, 0.2,         false};
static const ThrongTraitKind DIRECTIONS = {
    "direction_field", "Direction field", "people/(m s)", THRONG_TRAIT_DIRECTIONS, THRONG_LIMIT_DIRECTION, 0, false};
static const ThrongTraitKind DIAGRAM = {
    "fundamental_diagram", "Fundamental diagram", "m/s", THRONG_TRAIT_DIAGRAM, THRONG_LIMIT_DETAIL, 0.2, false};
static const ThrongTraitKind SPREAD = {
    "speed_distribution", "Distribution of speeds", "m/s", THRONG_TRAIT_DISTRIBUTION, THRONG_LIMIT_DETAIL, 0.2, false};
static const ThrongTraitKind PATHS = {
    "dominant_flows", "Dominant flows", "", THRONG_TRAIT_FLOWS, THRONG_LIMIT_PATHS, 0, true};

static void add_maps(const ThrongMeasureMaps *maps, GArray *traits) {
    int size = throng_grid_size(&maps->grid);
    ThrongTrait *trait = throng_traits_add(traits, &DENSITIES, NULL, size);
    trait->grid = maps->grid;
    for (int cell = 0; cell < size; cell++)
        throng_trait_set(trait, cell, maps->density[cell], 1);
    trait = throng_traits_add(traits, &SPEEDS, NULL, size);
    trait->grid = maps->grid;
    for (int cell = 0; cell < size; cell++)
        throng_trait_set(trait, cell, maps->speed[cell], maps->density[cell]);
}

static void add_directions(const ThrongField *field, GArray *traits) {
    int step = (int)ceil(DIRECTION_CELL_M / field->grid.cell_m), observed = 0;
    ThrongGrid grid = {field->grid.origin, step * field->grid.cell_m, (field->grid.columns + step - 1) / step,
                       (field->grid.rows + step - 1) / step};
    ThrongTrait *trait = throng_traits_add(traits, &DIRECTIONS, NULL, 2 * throng_grid_size(&grid));
    trait->grid = grid;
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    bool moves = false;
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        observed += throng_field_parcels(field, slice, parcels);
        for (guint i = 0; i < parcels->len; i++) {
            const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
            ptrdiff_t cell = throng_grid_cell(&grid, parcel->at);
            if (cell < 0 || isnan(parcel->vx))
                continue;
            trait->values[2 * cell] += parcel->people * parcel->vx;
            trait->values[2 * cell + 1] += parcel->people * parcel->vy;
            moves |= parcel->vx != 0 || parcel->vy != 0;
        }
    }
    for (int i = 0; i < trait->count; i++)
        throng_trait_set(trait, i, trait->values[i] / observed / throng_square(grid.cell_m), moves);
}

static void add_diagram(const ThrongArea *view, GArray *traits) {
    ThrongTrait *trait = throng_traits_add(traits, &DIAGRAM, NULL, THRONG_DIAGRAM_BINS);
    for (int bin = 0; bin < THRONG_DIAGRAM_BINS; bin++)
        throng_trait_set(trait, bin, view->diagram[bin].speed_m_s, view->diagram[bin].seconds);
}

static void add_speeds(const ThrongRun *excerpt, GArray *traits) {
    ThrongSummary summary = throng_summarize(excerpt);
    ThrongTrait *trait = throng_traits_add(traits, &SPREAD, NULL, THRONG_QUANTILES);
    double below = 0;
    for (int i = 0, bin = 0; i < THRONG_QUANTILES; i++) {
        double wanted = (i + 0.5) / THRONG_QUANTILES;
        while (bin < THRONG_SPEED_BINS - 1 && below + summary.speed_shares[bin] < wanted)
            below += summary.speed_shares[bin++];
        throng_trait_set(trait, i, (bin + (wanted - below) / summary.speed_shares[bin]) * THRONG_SPEED_BIN_M_S, 1);
    }
}

void throng_patterns_add(const ThrongRun *excerpt, GArray *traits) {
    add_maps(&excerpt->measures->maps, traits);
    add_directions(excerpt->field, traits);
    add_diagram(excerpt->measures->areas, traits);
    add_speeds(excerpt, traits);
}

bool throng_patterns_add_flows(const ThrongRun *excerpt, GArray *traits, ThrongError *error) {
    ThrongFlows found = {0};
    bool sound = throng_flows_find(&found, excerpt->field, excerpt->trajectories, throng_flow_defaults(), error);
    ThrongTrait *trait = throng_traits_add(traits, &PATHS, NULL, found.flow_count);
    trait->flows = g_new(ThrongTraitFlow, found.flow_count);
    for (int i = 0; i < found.flow_count; i++) {
        const ThrongFlow *flow = &found.flows[i];
        trait->flows[i] =
            (ThrongTraitFlow){throng_points_copy(flow->path.points, flow->path.count), flow->closed, flow->width_m};
        throng_trait_set(trait, i, flow->share, 1);
    }
    throng_flows_clear(&found);
    return sound;
}
