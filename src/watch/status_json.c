#include "watch/status_json.h"

#include "flow/segments/footing.h"
#include "formats/json.h"
#include "formats/run/measures_file.h"
#include "run/wording.h"
#include "watch/clock.h"

/* A flow's arrow shows how far it goes in this time. */
static const double ARROW_S = 2;
static const double LEAST_FLOW_PEOPLE = 0.5, LEAST_FLOW_M_S = 0.2;

static json_t *pixel_json(const ThrongCamera *camera, ThrongPoint at, double height_m) {
    ThrongPoint px;
    return throng_camera_project(camera, at, height_m, &px) ? throng_json_point(px) : json_null();
}

static json_t *outline_json(const ThrongCamera *camera, const ThrongPoint *points, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, pixel_json(camera, points[i], 0));
    return list;
}

json_t *throng_live_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, bool is_over) {
    ThrongAlert in_run = *alert;
    in_run.start_s -= live_run->origin_s;
    in_run.end_s -= live_run->origin_s;
    in_run.worst_s -= live_run->origin_s;
    json_t *object = throng_alert_json(live_run->so_far, &in_run);
    g_autofree char *start = throng_wall_text(alert->start_s), *end = throng_wall_text(alert->end_s);
    json_object_update_new(object, json_pack("{ss so ss ss}", "start_time", start, "end_time",
                                             throng_json_text(is_over ? end : NULL), "run", live_run->name, "title",
                                             throng_alert_words(alert->kind)->title));
    if (!is_over)
        json_object_set_new(object, "end_s", json_null());
    json_object_set_new(object, "caveat", throng_json_text(throng_lesson_caveat(live_run->lesson)));
    return object;
}

static ThrongWords value_words(const ThrongAlert *alert) {
    const ThrongAlertWords *words = throng_alert_words(alert->kind);
    return throng_words("%s %s", throng_words_number(alert->value, words->decimals).text, words->unit);
}

char *throng_live_alert_words(const ThrongAlert *alert, bool is_over) {
    const char *title = throng_alert_words(alert->kind)->title;
    if (!is_over)
        return g_strdup_printf("%s, %s", title, value_words(alert).text);
    return g_strdup_printf("%s %s after %s; it reached %s", title,
                           alert->cut_short ? "is no longer observed, and may go on," : "is over",
                           throng_words_duration(alert->end_s - alert->start_s).text, value_words(alert).text);
}

static json_t *alerts_json(const ThrongLiveRun *live_run, const GArray *alerts) {
    json_t *list = json_array();
    for (guint i = 0; i < alerts->len; i++) {
        const ThrongAlert *alert = &g_array_index(alerts, ThrongAlert, i);
        ThrongPoint low = throng_subtract(alert->low, (ThrongPoint){0.5, 0.5});
        ThrongPoint high = throng_add(alert->high, (ThrongPoint){0.5, 0.5});
        const ThrongPoint corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
        json_t *object = throng_live_alert_json(live_run, alert, false);
        json_object_update_new(object, json_pack("{ss so}", "worst", value_words(alert).text, "outline_px",
                                                 outline_json(&live_run->so_far->camera, corners, 4)));
        json_array_append_new(list, object);
    }
    return list;
}

static json_t *flows_json(const ThrongCamera *camera, const ThrongSegmentation *flows) {
    json_t *list = json_array();
    for (const ThrongSegment *flow = flows->segments; flow < flows->segments + flows->count; flow++) {
        ThrongPoint at;
        double speed = throng_length(flow->velocity);
        if (flow->people < LEAST_FLOW_PEOPLE || !(speed >= LEAST_FLOW_M_S) ||
            !throng_camera_locate(camera, flow->at_px, THRONG_CHEST_M, &at))
            continue;
        ThrongPoint half = throng_scale(flow->velocity, ARROW_S / 2);
        json_array_append_new(list,
                              json_pack("{si so so so s[oo]}", "id", flow->id, "people",
                                        throng_json_number(flow->people, 1), "speed_m_s", throng_json_number(speed, 2),
                                        "velocity_m_s", throng_json_point(flow->velocity), "arrow_px",
                                        pixel_json(camera, throng_subtract(at, half), THRONG_CHEST_M),
                                        pixel_json(camera, throng_add(at, half), THRONG_CHEST_M)));
    }
    return list;
}

static json_t *zones_json(const ThrongRun *run, const ThrongLiveZone *zones) {
    json_t *list = json_array();
    for (int i = 0; i < run->site.zone_count; i++) {
        const ThrongZone *zone = &run->site.zones[i];
        json_array_append_new(list, json_pack("{so so so so}", "name", throng_json_text(zone->name), "people",
                                              throng_json_number(zones[i].people, 1), "density_per_m2",
                                              throng_json_number(zones[i].density, 2), "outline_px",
                                              outline_json(&run->camera, zone->polygon.points, zone->polygon.count)));
    }
    return list;
}

static json_t *lines_json(const ThrongRun *run, const ThrongLiveLine *lines) {
    json_t *list = json_array();
    for (int i = 0; i < run->site.line_count; i++) {
        const ThrongLine *line = &run->site.lines[i];
        json_array_append_new(list,
                              json_pack("{so so so so so so}", "name", throng_json_text(line->name), "forward",
                                        throng_json_number(lines[i].people[1], 0), "backward",
                                        throng_json_number(lines[i].people[0], 0), "forward_per_min",
                                        throng_json_number(lines[i].per_minute[1], 1), "backward_per_min",
                                        throng_json_number(lines[i].per_minute[0], 1), "outline_px",
                                        outline_json(&run->camera, (const ThrongPoint[]){line->from, line->to}, 2)));
    }
    return list;
}

json_t *throng_figures_json(const ThrongLiveRun *live_run, const ThrongLiveFigures *now) {
    const ThrongRun *run = live_run->so_far;
    return json_pack("{so so so so so so so so so so so so}", "count", throng_json_number(now->count.count, 1), "low",
                     throng_json_number(now->count.low, 1), "high", throng_json_number(now->count.high, 1),
                     "density_per_m2", throng_json_number(now->density, 2), "level_of_service",
                     throng_json_text(isnan(now->density) ? NULL : throng_service_letter(now->density)), "speed_m_s",
                     throng_json_number(now->speed_m_s, 2), "flows", flows_json(&run->camera, &now->flows), "zones",
                     zones_json(run, now->zones), "lines", lines_json(run, now->lines), "alerts",
                     alerts_json(live_run, now->alerts), "scale", throng_json_scale(&run->camera), "caveat",
                     throng_json_text(throng_lesson_caveat(live_run->lesson)));
}
