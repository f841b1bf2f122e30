#include "watch/status_json.h"

#include "flow/segments/footing.h"
#include "formats/json.h"
#include "formats/run/measures_file.h"
#include "run/wording.h"
#include "watch/clock.h"

/* A flow's arrow shows how far it goes in this time. */
static const double ARROW_S = 2;
static const double LINE_ARROW_M = 1.5;
static const double LEAST_FLOW_PEOPLE = 0.5, LEAST_FLOW_M_S = 0.2;

static json_t *outline_json(const ThrongCamera *camera, const ThrongPoint *points, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, throng_json_pixel(camera, points[i], 0));
    return list;
}

json_t *throng_live_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, const char *id, bool is_over) {
    ThrongAlert in_run = *alert;
    in_run.start_s -= live_run->origin_s;
    in_run.end_s -= live_run->origin_s;
    in_run.worst_s -= live_run->origin_s;
    json_t *object = throng_alert_json(live_run->so_far, &in_run);
    json_object_update_new(
        object, json_pack("{ss so ss ss so}", "start_time", throng_wall_text(alert->start_s).text, "end_time",
                          throng_json_text(is_over ? throng_wall_text(alert->end_s).text : NULL), "run", live_run->name,
                          "title", throng_alert_words(alert->kind)->title, "id", json_sprintf("%s/%d", id, alert->id)));
    if (!is_over)
        json_object_set_new(object, "end_s", json_null());
    json_object_set_new(object, "caveat", throng_json_text(throng_live_model_caveat(live_run->live_model)));
    return object;
}

static ThrongWords quantity_words(const ThrongAlert *alert, double value) {
    const ThrongAlertWords *words = throng_alert_words(alert->kind);
    return throng_words("%s %s", throng_words_number(value, words->decimals).text, words->unit);
}

static ThrongWords value_words(const ThrongAlert *alert) {
    return quantity_words(alert, alert->value);
}

/* The zone at the worst spot, or else the part of the picture. */
static json_t *place_json(const ThrongRun *run, const ThrongAlert *alert) {
    static const char *const parts[3][3] = {{"at the top left", "at the top", "at the top right"},
                                            {"on the left", "in the middle", "on the right"},
                                            {"at the bottom left", "at the bottom", "at the bottom right"}};
    for (int i = 0; i < run->site.zone_count; i++)
        if (throng_polygon_contains(run->site.zones[i].polygon, alert->at))
            return throng_json_text(run->site.zones[i].name);
    ThrongPoint px;
    if (!throng_camera_project(&run->camera, alert->at, THRONG_CHEST_M, &px))
        return json_null();
    int row = (int)CLAMP(3 * px.y / run->input.height, 0, 2), column = (int)CLAMP(3 * px.x / run->input.width, 0, 2);
    return json_sprintf("%s of the picture", parts[row][column]);
}

json_t *throng_wall_alert_json(const ThrongLiveRun *live_run, const ThrongAlert *alert, json_t *object) {
    const ThrongRun *run = live_run->so_far;
    ThrongPoint low = throng_subtract(alert->low, (ThrongPoint){0.5, 0.5});
    ThrongPoint high = throng_add(alert->high, (ThrongPoint){0.5, 0.5});
    const ThrongPoint corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
    json_t *shown =
        json_pack("{so ss ss so s[ii]}", "place", place_json(run, alert), "worst", value_words(alert).text, "threshold",
                  quantity_words(alert, alert->threshold).text, "outline_px", outline_json(&run->camera, corners, 4),
                  "image_size", run->input.width, run->input.height);
    json_object_update_new(object, json_pack("{ss so so}", "last_time", throng_wall_text(alert->end_s).text, "last_s",
                                             throng_json_number(alert->end_s - live_run->origin_s, 3), "shown", shown));
    return object;
}

char *throng_live_alert_words(const ThrongAlert *alert, bool is_over) {
    const char *title = throng_alert_words(alert->kind)->title;
    if (!is_over)
        return g_strdup_printf("%s, %s", title, value_words(alert).text);
    return g_strdup_printf("%s %s after %s; it reached %s", title,
                           alert->cut_short ? "is no longer observed, and may go on," : "is over",
                           throng_words_duration(alert->end_s - alert->start_s).text, value_words(alert).text);
}

static json_t *alerts_json(const ThrongLiveRun *live_run, const GArray *alerts, const char *id) {
    json_t *list = json_array();
    for (guint i = 0; i < alerts->len; i++) {
        const ThrongAlert *alert = &g_array_index(alerts, ThrongAlert, i);
        json_array_append_new(
            list, throng_wall_alert_json(live_run, alert, throng_live_alert_json(live_run, alert, id, false)));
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
                                        throng_json_pixel(camera, throng_subtract(at, half), THRONG_CHEST_M),
                                        throng_json_pixel(camera, throng_add(at, half), THRONG_CHEST_M)));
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

/* Across the line's middle, in the forward direction. */
static json_t *line_arrow_json(const ThrongCamera *camera, const ThrongLine *line) {
    ThrongPoint along = throng_subtract(line->to, line->from), middle = throng_between(line->from, line->to, 0.5);
    ThrongPoint right = throng_scale((ThrongPoint){along.y, -along.x}, LINE_ARROW_M / throng_length(along));
    return outline_json(camera, (const ThrongPoint[]){middle, throng_add(middle, right)}, 2);
}

static json_t *lines_json(const ThrongRun *run, const ThrongLiveLine *lines) {
    json_t *list = json_array();
    for (int i = 0; i < run->site.line_count; i++) {
        const ThrongLine *line = &run->site.lines[i];
        json_array_append_new(list,
                              json_pack("{so so so so so so so}", "name", throng_json_text(line->name), "forward",
                                        throng_json_number(lines[i].people[1], 0), "backward",
                                        throng_json_number(lines[i].people[0], 0), "forward_per_min",
                                        throng_json_number(lines[i].per_minute[1], 1), "backward_per_min",
                                        throng_json_number(lines[i].per_minute[0], 1), "outline_px",
                                        outline_json(&run->camera, (const ThrongPoint[]){line->from, line->to}, 2),
                                        "arrow_px", line_arrow_json(&run->camera, line)));
    }
    return list;
}

/* What each of Fruin's levels means for a walker. */
static json_t *level_json(double density) {
    static const char *const meanings[THRONG_SERVICE_LEVELS] = {
        "free flow", "nearly free", "passing is restricted", "walking is slowed", "shuffling", "jammed"};
    return throng_json_text(isnan(density) ? NULL : meanings[throng_service_level(density)]);
}

/* The titles of those that need the crowd's motion, if that is not seen. */
static json_t *blocked_alerts_json(bool lacks_motion) {
    json_t *titles = json_array();
    for (int kind = 0; lacks_motion && kind < THRONG_ALERT_KINDS; kind++)
        if (kind != THRONG_ALERT_DENSITY)
            json_array_append_new(titles, json_string(throng_alert_words(kind)->title));
    return titles;
}

json_t *throng_figures_json(const ThrongLiveRun *live_run, const ThrongLiveFigures *now, const char *id) {
    const ThrongRun *run = live_run->so_far;
    const ThrongLiveReadings *readings = now->readings;
    return json_pack("{so so so so so so so sb so so so so so so so}", "count", throng_json_number(now->count.count, 1),
                     "low", throng_json_number(now->count.low, 1), "high", throng_json_number(now->count.high, 1),
                     "density_per_m2", throng_json_number(readings->density, 2), "level_of_service",
                     throng_json_text(isnan(readings->density) ? NULL : throng_service_letter(readings->density)),
                     "level_meaning", level_json(readings->density), "speed_m_s",
                     throng_json_number(readings->speed_m_s, 2), "sees_motion", !readings->lacks_motion,
                     "blocked_alerts", blocked_alerts_json(readings->lacks_motion), "flows",
                     readings->lacks_motion ? json_array() : flows_json(&run->camera, &now->flows), "zones",
                     zones_json(run, readings->zones), "lines", lines_json(run, readings->lines), "alerts",
                     alerts_json(live_run, readings->alerts, id), "scale", throng_json_scale(&run->camera), "caveat",
                     throng_json_text(throng_live_model_caveat(live_run->live_model)));
}
