#include "measure/analysis.h"

#include "measure/alerts/alert_monitor.h"
#include "measure/coverage.h"
#include "measure/dwell.h"
#include "measure/lines.h"
#include "measure/track_coverage.h"
#include "measure/view.h"
#include "measure/zones.h"

static const double MOSTLY = 0.5;

static int by_start(const void *a, const void *b) {
    const ThrongAlert *one = a, *other = b;
    if (one->start_s != other->start_s)
        return one->start_s < other->start_s ? -1 : 1;
    return (int)one->kind - (int)other->kind;
}

static ThrongAlerts ordered(GArray *raised, double start_s) {
    for (guint i = 0; i < raised->len; i++)
        g_array_index(raised, ThrongAlert, i).start_s = MAX(g_array_index(raised, ThrongAlert, i).start_s, start_s);
    g_array_sort(raised, by_start);
    int count = (int)raised->len;
    return (ThrongAlerts){(ThrongAlert *)g_array_free(raised, FALSE), count};
}

/* Reads the field once, for the whole view, the zones and the alerts. */
static void sweep_field(const ThrongMeasureInput *input, ThrongMeasures *measures, ThrongAlerts *alerts,
                        GPtrArray *warnings) {
    const ThrongField *field = input->field;
    g_autoptr(ThrongWalkable) floor = throng_walkable_new(input->site->walkable_wkt);
    g_autoptr(ThrongLocality) locality =
        throng_locality_new(field->grid, field->slice_s, input->through_camera ? field->in_view : NULL, floor);
    if (input->most_per_m2 > 0)
        throng_locality_limit(locality, input->most_per_m2);
    if (!floor)
        throng_locality_infer_floor(locality, field);
    g_autoptr(ThrongViewMeter) view = throng_view_meter_new(input, locality, measures);
    g_autoptr(ThrongZoneMeter) zones = throng_zone_meter_new(input, floor, measures);
    g_autoptr(ThrongAlertMonitor) monitor = throng_alert_monitor_new(field->grid, input->alert_settings);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    g_autoptr(GArray) raised = g_array_new(FALSE, FALSE, sizeof(ThrongAlert));
    for (int slice = 0; slice < throng_field_slices(field); slice++) {
        bool observed = throng_field_parcels(field, slice, parcels);
        const GArray *locals = throng_locality_push(locality, (const ThrongParcel *)parcels->data, (int)parcels->len);
        throng_view_meter_push(view, slice, observed ? parcels : NULL, observed ? locals : NULL);
        throng_zone_meter_push(zones, slice, observed ? parcels : NULL, observed ? locals : NULL);
        ThrongPeriod period = throng_coverage_slice(input, slice);
        if (alerts && observed && period.end_s > period.start_s)
            throng_alert_monitor_push(monitor, period, parcels, locals, raised);
    }
    throng_alert_monitor_cut_short(monitor, raised);
    throng_view_meter_finish(view, warnings);
    throng_zone_meter_finish(zones, warnings);
    if (alerts)
        *alerts = ordered(g_steal_pointer(&raised), input->start_s);
}

/* Trajectories that serve no zone or line at any time are left out. */
static void choose_sources(ThrongMeasureInput *input, GPtrArray *warnings) {
    const ThrongSite *site = input->site;
    int places = site->zone_count + site->line_count;
    bool is_any_tracked = !places;
    for (int place = 0; place < places; place++) {
        double share = throng_tracked_time_share(input, place);
        bool is_zone = place < site->zone_count;
        is_any_tracked |= share > 0;
        if (share < MOSTLY)
            g_ptr_array_add(
                warnings,
                g_strdup_printf("The tracks miss too many of the people at %s \"%s\" for %.0f %% of the time, "
                                "so it is then measured from the crowd's density and motion.",
                                is_zone ? "zone" : "line",
                                is_zone ? site->zones[place].name : site->lines[place - site->zone_count].name,
                                100 * (1 - share)));
    }
    input->trajectories = is_any_tracked ? input->trajectories : NULL;
}

ThrongMeasures *throng_measure(const ThrongMeasureInput *given, ThrongAlerts *alerts, GPtrArray *warnings,
                               ThrongError *error) {
    ThrongMeasureInput own = *given, *input = &own;
    g_autoptr(ThrongTrackCoverage) coverage =
        input->trajectories && input->through_camera ? throng_track_coverage_new(input) : NULL;
    input->track_coverage = coverage;
    if (coverage)
        choose_sources(input, warnings);
    g_autoptr(ThrongMeasures) measures = g_new(ThrongMeasures, 1);
    *measures = (ThrongMeasures){
        .from_tracks = input->trajectories,
        .areas = g_new0(ThrongArea, input->site->zone_count + 1),
        .area_count = input->site->zone_count + 1,
        .crossings = g_array_sized_new(FALSE, FALSE, sizeof(ThrongCrossing), 1),
        .waits = g_array_new(FALSE, FALSE, sizeof(ThrongLineWait)),
        .visits = g_array_new(FALSE, FALSE, sizeof(ThrongVisit)),
        .view_samples = throng_spill_new(),
        .zone_samples = throng_spill_new(),
    };
    sweep_field(input, measures, alerts, warnings);
    throng_lines_measure(input, measures, warnings);
    throng_dwell_measure(input, measures);
    bool sound = throng_field_check(input->field, error) && throng_spill_check(measures->view_samples, error) &&
                 throng_spill_check(measures->zone_samples, error);
    return sound ? g_steal_pointer(&measures) : NULL;
}
