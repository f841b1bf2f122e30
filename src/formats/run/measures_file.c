#include "formats/run/measures_file.h"

#include "formats/json.h"

static const char *const LETTERS[THRONG_SERVICE_LEVELS] = {"A", "B", "C", "D", "E", "F"};

const char *throng_service_letter(double density) {
    return isnan(density) ? "" : LETTERS[throng_service_level(density)];
}

static void put_number(json_t *object, const char *key, double value, int decimals) {
    json_object_set_new(object, key, throng_json_number(value, decimals));
}

static json_t *area_json(const ThrongArea *area, bool is_zone) {
    json_t *object = json_pack("{so}", "name", throng_json_text(area->name)), *levels = json_object();
    if (is_zone) {
        put_number(object, "area_m2", area->area_m2, 3);
        put_number(object, "seen_share", area->seen_share, 2);
        put_number(object, "tracked_share", area->tracked_share, 2);
    }
    put_number(object, "people_mean", area->people_mean, 2);
    put_number(object, "density_mean_per_m2", area->density_mean, 4);
    put_number(object, "density_peak_per_m2", area->density_peak, 4);
    put_number(object, "density_peak_time_s", area->density_peak_time_s, 3);
    put_number(object, "speed_mean_m_s", area->speed_mean_m_s, 4);
    put_number(object, "pressure_peak_per_s2", area->pressure_peak, 4);
    for (int level = 0; level < THRONG_SERVICE_LEVELS; level++)
        put_number(levels, LETTERS[level], area->service_shares[level], 4);
    json_object_set_new(object, "level_of_service_shares", levels);
    if (is_zone) {
        put_number(object, "visits", area->visits, 0);
        put_number(object, "whole_visits", area->whole_visits, 0);
        put_number(object, "dwell_mean_s", area->dwell_mean_s, 3);
        put_number(object, "dwell_median_s", area->dwell_median_s, 3);
        put_number(object, "dwell_longest_s", area->dwell_longest_s, 3);
    }
    return object;
}

static json_t *line_json(const ThrongLineCount *line) {
    json_t *object = json_pack("{so}", "name", throng_json_text(line->name));
    put_number(object, "length_m", line->length_m, 3);
    put_number(object, "observed_share", line->observed_share, 3);
    put_number(object, "forward", line->forward, 0);
    put_number(object, "backward", line->backward, 0);
    put_number(object, "tracked_share", line->tracked_share, 2);
    put_number(object, "unfinished", line->tracked_share > 0 ? (double)line->unfinished : NAN, 0);
    put_number(object, "flow_per_s", line->flow_per_s, 4);
    put_number(object, "flow_in_use_per_s", line->flow_in_use_per_s, 4);
    put_number(object, "peak_flow_per_s", line->peak_flow_per_s, 4);
    return object;
}

bool throng_measures_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    const ThrongMeasures *measures = run->measures;
    if (!measures)
        return true;
    json_t *zones = json_array(), *lines = json_array(), *densest = json_object();
    for (int i = 1; i < measures->area_count; i++)
        json_array_append_new(zones, area_json(&measures->areas[i], true));
    for (int i = 0; i < measures->line_count; i++)
        json_array_append_new(lines, line_json(&measures->lines[i]));
    put_number(densest, "density_per_m2", measures->density_peak, 3);
    put_number(densest, "time_s", measures->density_peak_time_s, 3);
    json_object_set_new(densest, "place_m", throng_json_point(measures->density_peak_at));
    json_t *whole = json_pack("{so ss so so so so}", "scale", throng_json_scale(&run->camera), "from",
                              measures->from_tracks ? "trajectories" : "field", "densest", densest, "whole_view",
                              area_json(&measures->areas[0], false), "zones", zones, "lines", lines);
    return throng_json_write(output, "measures.json", whole, error);
}

/* ISO 8601, or null if the run has no clock. */
static json_t *clock_json(const ThrongRun *run, double time_s) {
    g_autoptr(GDateTime) time = throng_run_clock(run, round(time_s));
    g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
    return throng_json_text(text);
}

json_t *throng_alert_json(const ThrongRun *run, const ThrongAlert *alert) {
    const ThrongAlertWords *words = throng_alert_words(alert->kind);
    json_t *object = json_pack("{ss}", "kind", words->name), *zones = json_array();
    for (int i = 0; i < run->site.zone_count; i++)
        if (throng_polygon_contains(run->site.zones[i].polygon, alert->at))
            json_array_append_new(zones, throng_json_text(run->site.zones[i].name));
    put_number(object, "start_s", alert->start_s, 3);
    put_number(object, "end_s", alert->end_s, 3);
    json_object_set_new(object, "place_m", throng_json_point(alert->at));
    put_number(object, "value", alert->value, 4);
    put_number(object, "threshold", alert->threshold, 4);
    put_number(object, "unobserved_s", alert->unobserved_s, 3);
    json_object_update_new(object, json_pack("{ss so sb s[oo] so so so so}", "unit", words->unit, "worst_s",
                                             throng_json_number(alert->worst_s, 3), "cut_short", alert->cut_short,
                                             "extent_m", throng_json_point(alert->low), throng_json_point(alert->high),
                                             "zones", zones, "start_time", clock_json(run, alert->start_s), "end_time",
                                             clock_json(run, alert->end_s), "scale", throng_json_scale(&run->camera)));
    return object;
}

bool throng_alerts_write(const ThrongRun *run, const ThrongOutput *output, ThrongError *error) {
    if (!run->measures)
        return true;
    FILE *file = throng_output_open(output, "alerts.jsonl", error);
    if (!file)
        return false;
    for (int i = 0; i < run->alerts.count; i++) {
        g_autoptr(json_t) object = throng_alert_json(run, &run->alerts.alerts[i]);
        json_dumpf(object, file, JSON_REAL_PRECISION(15));
        fputc('\n', file);
    }
    return throng_output_close(output, "alerts.jsonl", file, error);
}
