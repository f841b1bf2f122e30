#include "pipeline/live_measures.h"

#include "foreground/masks.h"
#include "measure/alert_monitor.h"
#include "measure/coverage.h"
#include "measure/crossings.h"

enum {
    MINUTE_S = 60
};

/* A flow over a line is told once this much of the last minute was observed. */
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
    Second seconds[MINUTE_S];
} Gate;

struct ThrongLiveMeasures {
    ThrongAlertSettings settings;
    ThrongAlertHandler *alarm;
    void *user;
    ThrongLiveFigures now;
    ThrongAlertMonitor *watch;
    double factor;
    double until_s; /* the end of the last slice; NaN after a break */
    GArray *parcels, *over;
    Gate *gates;
    int gate_count, zone_count;

    /* Of the current stream. */
    const ThrongSite *site;
    double origin_s;
    bool has_field;
    ThrongGrid grid;
    double slice_s;
    bool *in_view;
    char *walkable_wkt;
    ThrongWalkable *floor;
    ThrongLocality *locality;
    double *zones_m2;
};

static void forget_figures(ThrongLiveMeasures *live) {
    ThrongLiveFigures *now = &live->now;
    now->count = (ThrongCountEstimate){NAN, NAN, NAN};
    now->density = now->speed_m_s = live->until_s = NAN;
    now->flows.count = 0;
    now->is_observed = false;
    for (int i = 0; i < live->zone_count; i++)
        now->zones[i] = (ThrongLiveZone){NAN, NAN};
    for (int i = 0; i < live->gate_count; i++)
        now->lines[i].per_minute[0] = now->lines[i].per_minute[1] = NAN;
    now->version++;
}

ThrongLiveMeasures *throng_live_measures_new(ThrongAlertSettings settings, ThrongAlertHandler *alarm, void *user) {
    ThrongLiveMeasures *live = g_new(ThrongLiveMeasures, 1);
    *live = (ThrongLiveMeasures){
        .settings = settings,
        .alarm = alarm,
        .user = user,
        .now.alerts = g_array_new(FALSE, FALSE, sizeof(ThrongAlert)),
        .factor = 1,
        .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel)),
        .over = g_array_new(FALSE, FALSE, sizeof(ThrongAlert)),
    };
    forget_figures(live);
    return live;
}

const ThrongLiveFigures *throng_live_measures_now(const ThrongLiveMeasures *live) {
    return &live->now;
}

static void free_gates(Gate *gates, int count) {
    for (int i = 0; i < count; i++)
        g_free(gates[i].name);
    g_free(gates);
}

/* A line that keeps its name keeps its counts. */
static void carry_gates(ThrongLiveMeasures *live, const ThrongSite *site) {
    Gate *gates = g_new0(Gate, site->line_count);
    ThrongLiveLine *lines = g_new(ThrongLiveLine, site->line_count);
    for (int i = 0; i < site->line_count; i++) {
        lines[i] = (ThrongLiveLine){{NAN, NAN}, {NAN, NAN}};
        for (int old = 0; old < live->gate_count; old++) {
            if (g_str_equal(live->gates[old].name, site->lines[i].name)) {
                gates[i] = live->gates[old];
                lines[i] = live->now.lines[old];
            }
        }
        gates[i].name = g_strdup(site->lines[i].name);
    }
    free_gates(live->gates, live->gate_count);
    g_free(live->now.lines);
    live->gates = gates;
    live->now.lines = lines;
    live->gate_count = site->line_count;
}

void throng_live_measures_begin(ThrongLiveMeasures *live, const ThrongSite *site, double origin_s) {
    carry_gates(live, site);
    live->now.zones = g_renew(ThrongLiveZone, live->now.zones, site->zone_count);
    for (int i = 0; i < site->zone_count; i++)
        live->now.zones[i] = (ThrongLiveZone){NAN, NAN};
    live->zone_count = site->zone_count;
    live->site = site;
    live->origin_s = origin_s;
    live->has_field = false;
}

static void clear_ground(ThrongLiveMeasures *live) {
    throng_locality_free(live->locality);
    throng_walkable_free(live->floor);
    g_free(live->in_view);
    g_free(live->walkable_wkt);
}

static bool is_same_ground(const ThrongLiveMeasures *live, const ThrongField *field) {
    const ThrongGrid *one = &live->grid, *other = &field->grid;
    return live->locality && one->columns == other->columns && one->rows == other->rows &&
           one->cell_m == other->cell_m && throng_distance(one->origin, other->origin) == 0 &&
           live->slice_s == field->slice_s && !g_strcmp0(live->walkable_wkt, live->site->walkable_wkt);
}

/* On the same ground, the last seconds of pressure and the halts so far still count. */
static void take_field(ThrongLiveMeasures *live, const ThrongField *field) {
    const ThrongSite *site = live->site;
    if (!is_same_ground(live, field)) {
        clear_ground(live);
        live->grid = field->grid;
        live->slice_s = field->slice_s;
        live->in_view = g_memdup2(field->in_view, throng_grid_size(&field->grid) * sizeof *field->in_view);
        live->walkable_wkt = g_strdup(site->walkable_wkt);
        live->floor = throng_walkable_new(site->walkable_wkt);
        live->locality = throng_locality_new(field->grid, field->slice_s, live->in_view, live->floor);
        if (live->watch)
            throng_alert_monitor_regrid(live->watch, field->grid);
        else
            live->watch = throng_alert_monitor_new(field->grid, live->settings);
    }
    ThrongMeasureInput input = {.field = field, .site = site, .through_camera = true};
    live->zones_m2 = g_renew(double, live->zones_m2, site->zone_count);
    for (int i = 0; i < site->zone_count; i++)
        live->zones_m2[i] = throng_coverage_m2(&input, site->zones[i].polygon);
    for (int i = 0; i < site->line_count; i++)
        live->gates[i].is_seen = throng_coverage_of_line(&input, &site->lines[i], field->grid.cell_m / 2) > 0;
    live->has_field = true;
}

static const ThrongAlert *find_alert(const GArray *alerts, int id) {
    for (guint i = 0; i < alerts->len; i++)
        if (g_array_index(alerts, ThrongAlert, i).id == id)
            return &g_array_index(alerts, ThrongAlert, i);
    return NULL;
}

/* An alert that grew into another is neither open nor over; it ends as it last was. */
static void sound_alarms(ThrongLiveMeasures *live) {
    g_autoptr(GArray) before = live->now.alerts;
    GArray *open = live->now.alerts = g_array_new(FALSE, FALSE, sizeof(ThrongAlert));
    throng_alert_monitor_list_open(live->watch, open);
    for (guint i = 0; i < open->len; i++)
        if (!find_alert(before, g_array_index(open, ThrongAlert, i).id))
            live->alarm(&g_array_index(open, ThrongAlert, i), false, live->user);
    for (guint i = 0; i < before->len; i++) {
        const ThrongAlert *alert = &g_array_index(before, ThrongAlert, i), *over = find_alert(live->over, alert->id);
        if (!find_alert(open, alert->id))
            live->alarm(over ? over : alert, true, live->user);
    }
    g_array_set_size(live->over, 0);
}

void throng_live_measures_interrupt(ThrongLiveMeasures *live) {
    forget_figures(live);
    if (!live->watch)
        return;
    throng_locality_push(live->locality, NULL, 0);
    throng_alert_monitor_interrupt(live->watch, live->over);
    sound_alarms(live);
}

static void measure_people(ThrongLiveMeasures *live, const GArray *locals) {
    ThrongLiveFigures *now = &live->now;
    const ThrongSite *site = live->site;
    now->density = 0;
    for (guint i = 0; i < locals->len; i++)
        now->density = MAX(now->density, g_array_index(locals, ThrongLocal, i).density);
    for (int zone = 0; zone < site->zone_count; zone++)
        now->zones[zone].people = isnan(live->zones_m2[zone]) ? NAN : 0;
    double measured = 0, speeds = 0;
    for (guint i = 0; i < live->parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(live->parcels, ThrongParcel, i);
        double speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
        measured += isnan(speed) ? 0 : parcel->people;
        speeds += isnan(speed) ? 0 : parcel->people * speed;
        for (int zone = 0; zone < site->zone_count; zone++)
            now->zones[zone].people += throng_polygon_contains(site->zones[zone].polygon, parcel->at) * parcel->people;
    }
    now->speed_m_s = measured >= 0.5 ? speeds / measured : NAN;
    for (int zone = 0; zone < site->zone_count; zone++)
        now->zones[zone].density = now->zones[zone].people / live->zones_m2[zone];
}

static void count_line(ThrongLiveMeasures *live, int index, ThrongPeriod period) {
    Gate *gate = &live->gates[index];
    const ThrongLine *line = &live->site->lines[index];
    ThrongFlux flux = throng_parcels_flux(live->parcels, line->from, line->to, live->grid.cell_m);
    int64_t second = (int64_t)period.end_s;
    Second *latest = &gate->seconds[second % MINUTE_S];
    if (latest->second != second)
        *latest = (Second){.second = second};
    int passed[2] = {0, 0};
    if (!isnan(flux.forward)) {
        throng_flux_counter_add(&gate->counter, flux, period.end_s - period.start_s, passed);
        latest->observed_s += period.end_s - period.start_s;
    }
    ThrongLiveLine *now = &live->now.lines[index];
    for (int forward = 0; forward < 2; forward++) {
        latest->people[forward] += passed[forward];
        gate->people[forward] += passed[forward];
        double people = 0, observed_s = 0;
        for (const Second *past = gate->seconds; past < gate->seconds + MINUTE_S; past++) {
            people += past->second > second - MINUTE_S ? past->people[forward] : 0;
            observed_s += past->second > second - MINUTE_S ? past->observed_s : 0;
        }
        now->people[forward] = observed_s > 0 ? gate->people[forward] : now->people[forward];
        now->per_minute[forward] = observed_s >= LEAST_FLOW_S ? MINUTE_S * people / observed_s : NAN;
    }
}

/* A slice that is empty only because frames were dropped breaks nothing: the next one stands for it too. */
void throng_live_measures_slice(ThrongLiveMeasures *live, const ThrongField *field) {
    int slice = throng_field_slices(field) - 1;
    if (!throng_field_parcels(field, slice, live->parcels) || !throng_field_check(field, &(ThrongError){0}))
        return;
    if (!live->has_field)
        take_field(live, field);
    double end_s = live->origin_s + throng_field_time(field, slice) + field->slice_s / 2;
    ThrongPeriod period = {isnan(live->until_s) ? end_s - field->slice_s : live->until_s, end_s};
    if (period.end_s <= period.start_s)
        return;
    live->until_s = end_s;
    float factor = (float)live->factor;
    for (guint i = 0; i < live->parcels->len; i++)
        g_array_index(live->parcels, ThrongParcel, i).people *= factor;
    const GArray *locals =
        throng_locality_push(live->locality, (const ThrongParcel *)live->parcels->data, (int)live->parcels->len);
    measure_people(live, locals);
    for (int i = 0; i < live->gate_count; i++)
        if (live->gates[i].is_seen)
            count_line(live, i, period);
    throng_alert_monitor_push(live->watch, period.start_s, period.end_s, live->parcels, locals, live->over);
    sound_alarms(live);
    live->now.version++;
}

void throng_live_measures_segments(ThrongLiveMeasures *live, const ThrongSegmentation *segmentation) {
    ThrongSegmentation *flows = &live->now.flows;
    *flows = *segmentation;
    for (int i = 0; i < flows->count; i++)
        flows->segments[i].people *= (float)live->factor;
}

void throng_live_measures_count(ThrongLiveMeasures *live, const ThrongPacket *packet, double factor) {
    ThrongLiveFigures *now = &live->now;
    double time_s = live->origin_s + packet->time_s;
    now->time_s = time_s;
    now->covered = throng_mask_share(&packet->mask);
    now->is_in_gap = packet->after_gap;
    now->has_moved = packet->has_moved;
    now->shake_px = throng_length(packet->shake);
    live->factor = factor;
    if (packet->unobserved) {
        throng_live_measures_interrupt(live);
        return;
    }
    now->version += !now->is_observed;
    now->is_observed = true;
    now->count =
        (ThrongCountEstimate){factor * packet->count.count, factor * packet->count.low, factor * packet->count.high};
}

void throng_live_measures_free(ThrongLiveMeasures *live) {
    if (!live)
        return;
    clear_ground(live);
    throng_alert_monitor_free(live->watch);
    free_gates(live->gates, live->gate_count);
    g_array_unref(live->now.alerts);
    g_array_unref(live->parcels);
    g_array_unref(live->over);
    g_free(live->now.zones);
    g_free(live->now.lines);
    g_free(live->zones_m2);
    g_free(live);
}
