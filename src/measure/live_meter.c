#include "measure/live_meter.h"

#include "measure/alerts/alert_monitor.h"
#include "measure/convex.h"
#include "measure/crossings.h"
#include "measure/headcount.h"

enum {
    MINUTE_S = 60
};

/* A flow over a line is given once this much of the last minute was observed. */
static const double LEAST_FLOW_S = 5;

typedef struct {
    int64_t second;
    double people[2], observed_s;
} Second;

typedef struct {
    char *name;
    bool is_seen;
    ThrongFluxCounter counter;
    double people[2];
    Second seconds[MINUTE_S]; /* a ring */
} Line;

struct ThrongLiveMeter {
    ThrongMeasureInput input; /* its field is NULL until the site's first slice */
    ThrongAlertHandler *handler;
    void *user;
    ThrongLiveReadings readings;
    ThrongAlertMonitor *monitor;
    GArray *over; /* of ThrongAlert */
    Line *lines;
    int line_count, zone_count;
    double *zones_m2;
    /* The ground, which is kept for as long as fields agree on it. */
    ThrongGrid grid;
    double slice_s;
    bool *in_view;
    char *walkable_wkt;
    ThrongWalkable *floor;
    ThrongLocality *locality;
};

ThrongLiveMeter *throng_live_meter_new(ThrongMeasureSettings settings, ThrongAlertSettings alert_settings,
                                       ThrongAlertHandler *handler, void *user) {
    ThrongLiveMeter *meter = g_new(ThrongLiveMeter, 1);
    *meter = (ThrongLiveMeter){
        .input = {.through_camera = true, .settings = settings, .alert_settings = alert_settings},
        .handler = handler,
        .user = user,
        .readings = {.density = NAN, .speed_m_s = NAN, .alerts = g_array_new(FALSE, FALSE, sizeof(ThrongAlert))},
        .over = g_array_new(FALSE, FALSE, sizeof(ThrongAlert)),
    };
    return meter;
}

const ThrongLiveReadings *throng_live_meter_readings(const ThrongLiveMeter *meter) {
    return &meter->readings;
}

static void free_lines(ThrongLiveMeter *meter) {
    for (int i = 0; i < meter->line_count; i++)
        g_free(meter->lines[i].name);
    g_free(meter->lines);
    g_free(meter->readings.lines);
}

static void carry_lines(ThrongLiveMeter *meter, const ThrongSite *site) {
    Line *lines = g_new0(Line, site->line_count);
    ThrongLiveLine *readings = g_new(ThrongLiveLine, site->line_count);
    for (int i = 0; i < site->line_count; i++) {
        readings[i] = (ThrongLiveLine){{NAN, NAN}, {NAN, NAN}};
        for (int old = 0; old < meter->line_count; old++) {
            if (g_str_equal(meter->lines[old].name, site->lines[i].name)) {
                lines[i] = meter->lines[old];
                readings[i] = meter->readings.lines[old];
            }
        }
        lines[i].name = g_strdup(site->lines[i].name);
    }
    free_lines(meter);
    meter->lines = lines;
    meter->readings.lines = readings;
    meter->line_count = site->line_count;
}

static void forget_zones(ThrongLiveMeter *meter) {
    for (int i = 0; i < meter->zone_count; i++)
        meter->readings.zones[i] = (ThrongLiveZone){NAN, NAN};
}

void throng_live_meter_begin(ThrongLiveMeter *meter, const ThrongSite *site) {
    carry_lines(meter, site);
    meter->zone_count = site->zone_count;
    meter->readings.zones = g_renew(ThrongLiveZone, meter->readings.zones, site->zone_count);
    meter->zones_m2 = g_renew(double, meter->zones_m2, site->zone_count);
    forget_zones(meter);
    meter->input.site = site;
    meter->input.field = NULL;
    if (meter->monitor)
        throng_alert_monitor_change_model(meter->monitor);
}

static void clear_ground(ThrongLiveMeter *meter) {
    throng_locality_free(meter->locality);
    throng_walkable_free(meter->floor);
    g_free(meter->in_view);
    g_free(meter->walkable_wkt);
}

static bool is_same_grid(const ThrongGrid *one, const ThrongGrid *other) {
    return one->columns == other->columns && one->rows == other->rows && one->cell_m == other->cell_m &&
           throng_distance(one->origin, other->origin) == 0;
}

/* On the same ground, the last seconds of pressure and the halts so far still count. */
static void take_field(ThrongLiveMeter *meter, const ThrongField *field) {
    const ThrongSite *site = meter->input.site;
    bool keeps_grid = is_same_grid(&meter->grid, &field->grid);
    if (!meter->monitor)
        meter->monitor = throng_alert_monitor_new(field->grid, meter->input.alert_settings);
    else if (!keeps_grid)
        throng_alert_monitor_regrid(meter->monitor, field->grid);
    if (!keeps_grid || meter->slice_s != field->slice_s || g_strcmp0(meter->walkable_wkt, site->walkable_wkt)) {
        clear_ground(meter);
        meter->grid = field->grid;
        meter->slice_s = field->slice_s;
        meter->in_view = g_memdup2(field->in_view, throng_grid_size(&field->grid) * sizeof *field->in_view);
        meter->walkable_wkt = g_strdup(site->walkable_wkt);
        meter->floor = throng_walkable_new(site->walkable_wkt);
        meter->locality = throng_locality_new(field->grid, field->slice_s, meter->in_view, meter->floor);
    }
    meter->input.field = field;
    for (int i = 0; i < site->zone_count; i++)
        meter->zones_m2[i] = throng_coverage_m2(&meter->input, site->zones[i].polygon);
    for (int i = 0; i < site->line_count; i++)
        meter->lines[i].is_seen =
            throng_coverage_of_line(&meter->input, &site->lines[i], meter->input.settings.dead_band_m) > 0;
}

static const ThrongAlert *find_alert(const GArray *alerts, int id) {
    for (guint i = 0; i < alerts->len; i++)
        if (g_array_index(alerts, ThrongAlert, i).id == id)
            return &g_array_index(alerts, ThrongAlert, i);
    return NULL;
}

/* The alert of the same kind that covers its place, or else any of that kind. */
static const ThrongAlert *find_absorber(const GArray *alerts, const ThrongAlert *absorbed, bool takes_any) {
    for (guint i = 0; i < alerts->len; i++) {
        const ThrongAlert *alert = &g_array_index(alerts, ThrongAlert, i);
        if (alert->kind == absorbed->kind &&
            (takes_any || throng_bounds_hold((ThrongBounds){alert->low, alert->high}, absorbed->at)))
            return alert;
    }
    return NULL;
}

/* An alert that has grown into another was announced by itself, so it stays open until that one ends. */
static void announce_alerts(ThrongLiveMeter *meter) {
    g_autoptr(GArray) before = meter->readings.alerts;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(ThrongAlert));
    throng_alert_monitor_list_open(meter->monitor, open);
    meter->readings.alerts = g_array_copy(open);
    for (guint i = 0; i < open->len; i++)
        if (!find_alert(before, g_array_index(open, ThrongAlert, i).id))
            meter->handler(&g_array_index(open, ThrongAlert, i), false, meter->user);
    for (guint i = 0; i < before->len; i++) {
        ThrongAlert alert = g_array_index(before, ThrongAlert, i);
        const ThrongAlert *over = find_alert(meter->over, alert.id);
        if (over)
            meter->handler(over, true, meter->user);
        if (over || find_alert(open, alert.id))
            continue;
        over = find_absorber(meter->over, &alert, !find_absorber(open, &alert, true));
        if (!over) {
            g_array_append_val(meter->readings.alerts, alert);
            continue;
        }
        alert.end_s = over->end_s;
        alert.cut_short = over->cut_short;
        meter->handler(&alert, true, meter->user);
    }
    g_array_set_size(meter->over, 0);
}

static void count_line(ThrongLiveMeter *meter, int index, ThrongPeriod slice, const GArray *parcels) {
    Line *line = &meter->lines[index];
    const ThrongLine *ends = &meter->input.site->lines[index];
    int64_t second = (int64_t)slice.end_s;
    Second *latest = &line->seconds[second % MINUTE_S];
    if (latest->second != second)
        *latest = (Second){.second = second};
    int passed[2];
    ThrongFlux flux = throng_parcels_flux(parcels, ends->from, ends->to, meter->grid.cell_m);
    if (throng_flux_counter_add(&line->counter, flux, slice.end_s - slice.start_s, passed) &&
        !meter->readings.lacks_motion)
        latest->observed_s += slice.end_s - slice.start_s;
    ThrongLiveLine *reading = &meter->readings.lines[index];
    for (int forward = 0; forward < 2; forward++) {
        latest->people[forward] += passed[forward];
        line->people[forward] += passed[forward];
        double people = 0, observed_s = 0;
        for (const Second *past = line->seconds; past < line->seconds + MINUTE_S; past++) {
            people += past->second > second - MINUTE_S ? past->people[forward] : 0;
            observed_s += past->second > second - MINUTE_S ? past->observed_s : 0;
        }
        reading->people[forward] = observed_s > 0 ? line->people[forward] : reading->people[forward];
        reading->per_minute[forward] = observed_s >= LEAST_FLOW_S ? MINUTE_S * people / observed_s : NAN;
    }
}

void throng_live_meter_push(ThrongLiveMeter *meter, const ThrongField *field, ThrongPeriod slice,
                            const GArray *parcels) {
    if (!meter->input.field)
        take_field(meter, field);
    ThrongLiveReadings *readings = &meter->readings;
    const GArray *locals =
        throng_locality_push(meter->locality, (const ThrongParcel *)parcels->data, (int)parcels->len);
    readings->density = 0;
    for (guint i = 0; i < locals->len; i++)
        readings->density = MAX(readings->density, g_array_index(locals, ThrongLocal, i).density);
    ThrongHeadcount present = throng_headcount_of(parcels, NULL);
    readings->speed_m_s = throng_headcount_speed(present);
    if (present.people >= THRONG_SOMEONE)
        readings->lacks_motion = throng_headcount_lacks_motion(present);
    for (int i = 0; i < meter->zone_count; i++) {
        double people = throng_headcount_of(parcels, &meter->input.site->zones[i].polygon).people;
        readings->zones[i] = (ThrongLiveZone){isnan(meter->zones_m2[i]) ? NAN : people, people / meter->zones_m2[i]};
    }
    for (int i = 0; i < meter->line_count; i++)
        if (meter->lines[i].is_seen)
            count_line(meter, i, slice, parcels);
    throng_alert_monitor_push(meter->monitor, slice, parcels, locals, meter->over);
    announce_alerts(meter);
}

void throng_live_meter_interrupt(ThrongLiveMeter *meter) {
    meter->readings.density = meter->readings.speed_m_s = NAN;
    forget_zones(meter);
    for (int i = 0; i < meter->line_count; i++)
        meter->readings.lines[i].per_minute[0] = meter->readings.lines[i].per_minute[1] = NAN;
    if (meter->locality)
        throng_locality_push(meter->locality, NULL, 0);
}

void throng_live_meter_cut_short(ThrongLiveMeter *meter) {
    if (!meter->monitor)
        return;
    throng_alert_monitor_cut_short(meter->monitor, meter->over);
    announce_alerts(meter);
}

void throng_live_meter_free(ThrongLiveMeter *meter) {
    clear_ground(meter);
    free_lines(meter);
    throng_alert_monitor_free(meter->monitor);
    g_array_unref(meter->readings.alerts);
    g_array_unref(meter->over);
    g_free(meter->readings.zones);
    g_free(meter->zones_m2);
    g_free(meter);
}
