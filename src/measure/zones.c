#include "measure/zones.h"

#include "measure/area_sums.h"
#include "measure/coverage.h"
#include "measure/headcount.h"
#include "measure/track_coverage.h"
#include "measure/track_field.h"
#include "measure/voronoi.h"

static const double WELL_SEEN_SHARE = 0.9;
/* A head can lean this far over a wall; further out, the walls are not where the scene says. */
static const double LEANING_M = 0.3;
static const double ON_WALL_M = 0.01;
static const double INSTANT_S = 1e-6;

typedef struct {
    ThrongPoints polygon;
    ThrongBounds bounds;
    double seen_m2; /* NaN if too little is in view */
    int middle;     /* the cell that stands in for a zone too small to hold a cell's centre, or -1 */
    ThrongAreaSums tally;
    float peak_density, pressure;      /* of the slice */
    bool is_tracked;                   /* in the slice */
    ThrongHeadcount in_field, present; /* in the slice, and by the tracks in the frame */
} Zone;

/* Positions off the walkable area. */
typedef struct {
    int64_t count;
    int id; /* of the furthest, with its time and distance */
    double time_s, distance_m;
} Strays;

struct ThrongZoneMeter {
    const ThrongMeasureInput *input;
    ThrongWalkable *floor;
    ThrongMeasures *measures;
    Zone *zones;
    int count;
    ThrongVoronoiShare *shares;
    ThrongSweep sweep;
    int frame;      /* the next */
    int *triangles; /* of the floor, where each track last was */
    GArray *occupants;
    Strays strays;
};

ThrongZoneMeter *throng_zone_meter_new(const ThrongMeasureInput *input, ThrongWalkable *floor,
                                       ThrongMeasures *measures) {
    int count = input->site->zone_count;
    ThrongZoneMeter *meter = g_new(ThrongZoneMeter, 1);
    *meter = (ThrongZoneMeter){
        .input = input,
        .floor = floor,
        .measures = measures,
        .zones = g_new0(Zone, count),
        .count = count,
        .shares = g_new(ThrongVoronoiShare, count),
        .sweep = {.tracks = input->trajectories},
        .triangles = g_new0(int, throng_tracks_count(input->trajectories)),
        .occupants = g_array_new(FALSE, FALSE, sizeof(ThrongOccupant)),
    };
    if (input->trajectories) {
        ThrongClock clock = throng_tracks_clock(input->trajectories);
        meter->frame = (int)lround(input->start_s * clock.fps) + clock.frame_at_zero;
    }
    for (int i = 0; i < count; i++) {
        ThrongPoints polygon = input->site->zones[i].polygon;
        ThrongArea *area = &measures->areas[i + 1];
        area->name = g_strdup(input->site->zones[i].name);
        area->area_m2 = fabs(throng_polygon_area(polygon));
        area->seen_share = throng_coverage_of_zone(input, polygon);
        area->tracked_share = throng_tracked_time_share(input, i);
        ThrongBounds bounds = throng_bounds_of(polygon.points, polygon.count);
        ThrongPoint middle = throng_between(bounds.low, bounds.high, 0.5);
        meter->zones[i] = (Zone){
            .polygon = polygon,
            .bounds = bounds,
            .seen_m2 = throng_coverage_m2(input, polygon),
            .middle = throng_polygon_contains(polygon, middle) ? throng_grid_cell(&input->field->grid, middle) : -1,
        };
    }
    return meter;
}

void throng_zone_meter_free(ThrongZoneMeter *meter) {
    if (!meter)
        return;
    g_free(meter->zones);
    g_free(meter->shares);
    throng_sweep_clear(&meter->sweep);
    g_free(meter->triangles);
    g_array_unref(meter->occupants);
    g_free(meter);
}

static bool holds(const Zone *zone, ThrongPoint at) {
    return throng_bounds_hold(zone->bounds, at) && throng_polygon_contains(zone->polygon, at);
}

static void take_locals(ThrongZoneMeter *meter, const GArray *locals) {
    const ThrongGrid *grid = &meter->input->field->grid;
    for (Zone *zone = meter->zones; zone < meter->zones + meter->count; zone++) {
        zone->peak_density = 0;
        zone->pressure = NAN;
    }
    for (guint i = 0; i < locals->len; i++) {
        const ThrongLocal *local = &g_array_index(locals, ThrongLocal, i);
        ThrongPoint centre = throng_grid_centre(grid, local->cell);
        for (Zone *zone = meter->zones; zone < meter->zones + meter->count; zone++) {
            if (local->cell == zone->middle || holds(zone, centre)) {
                zone->peak_density = MAX(zone->peak_density, local->density);
                zone->pressure = fmaxf(zone->pressure, local->pressure);
            }
        }
    }
}

static ThrongAreaSample sample_of(const Zone *zone, double time_s, const ThrongVoronoiShare *share) {
    return (ThrongAreaSample){
        .time_s = time_s,
        .people = (float)zone->present.people,
        .density = (float)(zone->present.people / zone->seen_m2),
        .speed = (float)throng_headcount_speed(zone->present),
        .voronoi_density = share ? (float)(share->people / zone->seen_m2) : NAN,
        .voronoi_speed = share ? (float)share->speed : NAN,
        .peak_density = zone->peak_density,
        .pressure = zone->pressure,
    };
}

static void record(ThrongZoneMeter *meter, double time_s, double seconds, bool observed) {
    for (int i = 0; i < meter->count; i++) {
        Zone *zone = &meter->zones[i];
        bool voronoi = zone->is_tracked;
        zone->present = zone->is_tracked ? zone->present : zone->in_field;
        ThrongAreaSample sample = observed && zone->seen_m2 > 0
                                      ? sample_of(zone, time_s, voronoi ? &meter->shares[i] : NULL)
                                      : throng_sample_unknown(time_s);
        throng_spill_append(meter->measures->zone_samples, &sample, sizeof sample);
        throng_area_sums_sample(&zone->tally, &sample);
        if (sample.people > 0)
            throng_area_sums_point(&zone->tally, voronoi ? sample.voronoi_density : sample.density,
                                   voronoi ? sample.voronoi_speed : sample.speed, seconds);
        zone->present = (ThrongHeadcount){0};
    }
}

/* The triangle of the floor from which the person's cell is measured, or -1. */
static int find_footing(ThrongZoneMeter *meter, int present, ThrongPoint at, double time_s) {
    if (!meter->floor)
        return -1;
    int *triangle = &meter->triangles[meter->sweep.indices[present]];
    double distance_m = throng_walkable_locate(meter->floor, at, triangle);
    Strays *strays = &meter->strays;
    strays->count += distance_m > ON_WALL_M;
    if (distance_m > strays->distance_m)
        *strays = (Strays){strays->count, meter->sweep.present[present].id, time_s, distance_m};
    return distance_m <= LEANING_M ? *triangle : -1;
}

static void measure_frame(ThrongZoneMeter *meter, ThrongClock clock) {
    const ThrongMeasureInput *input = meter->input;
    int half_window = throng_half_window(input->settings.speed_window_s, clock.fps), frame = meter->frame;
    throng_sweep_to(&meter->sweep, frame);
    ThrongOccupant *occupants = (ThrongOccupant *)g_array_set_size(meter->occupants, meter->sweep.count)->data;
    for (int i = 0; i < meter->sweep.count; i++) {
        const ThrongTrack *track = &meter->sweep.present[i];
        ThrongPoint at = track->at[frame - track->first_frame];
        double speed = throng_length(throng_track_velocity(track, frame, half_window, clock.fps));
        occupants[i] = (ThrongOccupant){at, speed, find_footing(meter, i, at, throng_clock_time(clock, frame))};
        for (Zone *zone = meter->zones; zone < meter->zones + meter->count; zone++)
            if (holds(zone, at))
                throng_headcount_add(&zone->present, 1, speed);
    }
    /* Out of view there may be anyone, so a cell does not reach far into it. */
    double radius_m = input->settings.voronoi_radius_m;
    radius_m = radius_m == 0 && input->through_camera ? THRONG_OPEN_VORONOI_RADIUS_M : radius_m;
    throng_voronoi_shares(occupants, meter->sweep.count, input->site, meter->floor, radius_m, meter->shares);
}

void throng_zone_meter_push(ThrongZoneMeter *meter, int slice, const GArray *parcels, const GArray *locals) {
    if (!meter->count)
        return;
    if (locals)
        take_locals(meter, locals);
    ThrongPeriod period = throng_coverage_slice(meter->input, slice);
    for (int i = 0; i < meter->count; i++) {
        Zone *zone = &meter->zones[i];
        zone->is_tracked = throng_is_tracked(meter->input, i, throng_field_time(meter->input->field, slice));
        if (parcels && !zone->is_tracked)
            zone->in_field = throng_headcount_of(parcels, &zone->polygon);
    }
    if (meter->input->trajectories) {
        ThrongClock clock = throng_tracks_clock(meter->input->trajectories);
        for (; throng_clock_time(clock, meter->frame) < period.end_s - INSTANT_S; meter->frame++) {
            if (parcels)
                measure_frame(meter, clock);
            record(meter, throng_clock_time(clock, meter->frame), 1 / clock.fps, parcels);
        }
        return;
    }
    record(meter, (period.start_s + period.end_s) / 2, period.end_s - period.start_s, parcels);
}

void throng_zone_meter_finish(ThrongZoneMeter *meter, GPtrArray *warnings) {
    for (int i = 0; i < meter->count; i++) {
        ThrongArea *area = &meter->measures->areas[i + 1];
        throng_area_sums_conclude(&meter->zones[i].tally, area);
        const char *outcome = isnan(meter->zones[i].seen_m2) ? "it is not measured" : "its figures are for that part";
        if (area->seen_share < WELL_SEEN_SHARE)
            g_ptr_array_add(warnings, g_strdup_printf("Only %.0f %% of zone \"%s\" is in view, so %s.",
                                                      100 * area->seen_share, area->name, outcome));
    }
    const Strays *strays = &meter->strays;
    if (strays->count)
        g_ptr_array_add(
            warnings,
            g_strdup_printf("%" G_GINT64_FORMAT " positions lie outside the walkable area; the furthest is "
                            "id %d at %.0f s, by %.0f cm. Up to %.0f cm out, people get the nearest floor as "
                            "their Voronoi cell; further out, walls are ignored for them. Check the "
                            "scene's \"walkable\".",
                            strays->count, strays->id, strays->time_s, 100 * strays->distance_m, 100 * LEANING_M));
}
