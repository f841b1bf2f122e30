#include "measure/dwell.h"

#include "core/statistics.h"
#include "measure/convex.h"
#include "measure/coverage.h"
#include "measure/crossings.h"

/* Little's law needs the zone's whole edge in view, and some turnover. */
static const double WHOLLY_SEEN_SHARE = 0.99;
static const double FEWEST_VISITS = 3;
/* Visits are taken from the tracks only in a zone that they cover for this share of the time. */
static const double WELL_TRACKED_SHARE = 0.9;

static bool near_edge(ThrongPoints polygon, ThrongPoint at, double band_m) {
    for (int i = 0, before = polygon.count - 1; i < polygon.count; before = i++)
        if (throng_segment_distance(polygon.points[before], polygon.points[i], at) < band_m)
            return true;
    return false;
}

/* Someone who steps back in without having left the dead band only stood on the edge. */
static void add_visits(const ThrongTrack *track, const ThrongMeasureInput *input, int zone, GArray *visits) {
    ThrongClock clock = throng_tracks_clock(input->trajectories);
    ThrongPoints polygon = input->site->zones[zone].polygon;
    ThrongBounds bounds = throng_bounds_of(polygon.points, polygon.count);
    for (int i = 0, first = -1, last = -1; i <= track->count; i++) {
        bool inside = i < track->count && throng_bounds_hold(bounds, track->at[i]) &&
                      throng_polygon_contains(polygon, track->at[i]);
        if (inside) {
            first = first < 0 ? i : first;
            last = i;
        } else if (first >= 0 &&
                   (i == track->count || !near_edge(polygon, track->at[i], input->settings.dead_band_m))) {
            ThrongVisit visit = {zone, track->id, throng_clock_time(clock, track->first_frame + first),
                                 throng_clock_time(clock, track->first_frame + last + 1),
                                 first > 0 && last < track->count - 1};
            g_array_append_val(visits, visit);
            first = -1;
        }
    }
}

/* Stays that the track's ends cut short count too: leaving them out would hide the longest. */
static void summarize_visits(const GArray *visits, int zone, ThrongArea *area) {
    g_autoptr(GArray) stays = throng_values_new();
    double total_s = 0;
    for (guint i = 0; i < visits->len; i++) {
        const ThrongVisit *visit = &g_array_index(visits, ThrongVisit, i);
        if (visit->zone == zone) {
            throng_values_add(stays, visit->leave_s - visit->enter_s);
            total_s += visit->leave_s - visit->enter_s;
            area->whole_visits += visit->whole;
        }
    }
    area->visits = stays->len;
    area->dwell_mean_s = stays->len ? total_s / stays->len : NAN;
    area->dwell_median_s = throng_values_median(stays);
    area->dwell_longest_s = throng_values_quantile(stays, 1);
}

static void dwell_from_tracks(const ThrongMeasureInput *input, ThrongMeasures *measures) {
    for (int i = 0; i < throng_tracks_count(input->trajectories); i++) {
        ThrongTrack track = throng_tracks_load(input->trajectories, i);
        for (int zone = 0; zone < input->site->zone_count; zone++)
            if (measures->areas[zone + 1].tracked_share >= WELL_TRACKED_SHARE)
                add_visits(&track, input, zone, measures->visits);
        throng_track_clear(&track);
    }
    for (int zone = 0; zone < input->site->zone_count; zone++) {
        ThrongArea *area = &measures->areas[zone + 1];
        if (!isnan(area->people_mean) && area->tracked_share >= WELL_TRACKED_SHARE) {
            area->whole_visits = 0;
            summarize_visits(measures->visits, zone, area);
        }
    }
}

static void dwell_from_field(const ThrongMeasureInput *input, ThrongPoints polygon, ThrongArea *area) {
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autofree ThrongFluxCounter *counters = g_new0(ThrongFluxCounter, polygon.count);
    double passages = 0, observed_s = 0;
    for (int slice = 0; slice < throng_field_slices(input->field); slice++) {
        if (!throng_field_parcels(input->field, slice, parcels))
            continue;
        ThrongPeriod period = throng_coverage_slice(input, slice);
        double known = 0, edge_m = 0;
        for (int i = 0, before = polygon.count - 1; i < polygon.count; before = i++) {
            ThrongPoint from = polygon.points[before], to = polygon.points[i];
            ThrongFlux flux = throng_parcels_flux(parcels, from, to, input->field->grid.cell_m);
            edge_m += throng_distance(from, to);
            if (isnan(flux.forward))
                continue;
            int passed[2];
            throng_flux_counter_add(&counters[i], flux, period.end_s - period.start_s, passed);
            passages += passed[0] + passed[1];
            known += throng_distance(from, to);
        }
        observed_s += (period.end_s - period.start_s) * known / edge_m;
    }
    if (passages / 2 >= FEWEST_VISITS) {
        area->visits = passages / 2;
        area->dwell_mean_s = area->people_mean * observed_s / area->visits;
    }
}

void throng_dwell_measure(const ThrongMeasureInput *input, ThrongMeasures *measures) {
    if (input->trajectories && input->site->zone_count)
        dwell_from_tracks(input, measures);
    for (int zone = 0; zone < input->site->zone_count; zone++)
        if (measures->areas[zone + 1].tracked_share < WELL_TRACKED_SHARE &&
            measures->areas[zone + 1].seen_share >= WHOLLY_SEEN_SHARE)
            dwell_from_field(input, input->site->zones[zone].polygon, &measures->areas[zone + 1]);
}
