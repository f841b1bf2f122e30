#include "core/levels.h"
#include "report/data/data.h"
#include "report/data/series.h"

enum {
    MOST_CHARTS = 8, /* of lines, and of zones */
    MOST_POINTS = 300,
    MOST_DIAGRAMS = 5,
};

/* A step of density that lasted less than this is chance. */
static const double LEAST_DIAGRAM_S = 1;

static json_t *alert_value(const ThrongAlertWords *words, double value) {
    ThrongWords number = throng_words_number(value, words->decimals);
    bool is_one_halt = g_str_equal(number.text, "1") && g_str_equal(words->unit, "halts");
    return json_sprintf("%s %s", number.text, is_one_halt ? "halt" : words->unit);
}

static json_t *alerts_data(const ThrongAlerts *alerts, const ThrongLevels *levels) {
    json_t *list = json_array();
    for (int i = 0; i < MIN(alerts->count, THRONG_MOST_ROWS); i++) {
        const ThrongAlert *alert = &alerts->alerts[i];
        const ThrongAlertWords *words = throng_alert_words(alert->kind);
        ThrongLocation place = throng_levels_locate(levels, alert->at);
        json_t *data =
            json_pack("{si so ss so so so so sb sb}", "id", i + 1, "worst_s", throng_json_number(alert->worst_s, 3),
                      "kind", words->title, "at", throng_json_point(place.at), "level", throng_json_text(place.name),
                      "value", alert_value(words, alert->value), "threshold", alert_value(words, alert->threshold),
                      "cut_short", alert->cut_short, "is_density", g_str_has_suffix(words->unit, "/m²"));
        json_array_append_new(list, throng_data_during(data, alert->start_s, alert->end_s));
    }
    return throng_data_excerpt(list, alerts->count);
}

/* N(t) in both directions, on an even clock. */
static void add_passed(json_t *data, const ThrongRun *run, const ThrongLineCount *line) {
    json_t *times = json_array(), *forward = json_array(), *backward = json_array();
    int passed = 0, ahead = 0;
    for (int point = 0; point <= MOST_POINTS; point++) {
        double time_s = run->input.start_s + (run->input.end_s - run->input.start_s) * point / MOST_POINTS;
        while (passed < line->crossing_count && (point == MOST_POINTS || line->crossings[passed].time_s <= time_s))
            ahead += line->crossings[passed++].forward;
        json_array_append_new(times, throng_json_number(time_s, 3));
        json_array_append_new(forward, json_integer(ahead));
        json_array_append_new(backward, json_integer(passed - ahead));
    }
    json_object_set_new(data, "passed",
                        json_pack("{so so so}", "time_s", times, "forward", forward, "backward", backward));
}

static json_t *lines_data(const ThrongRun *run) {
    int count = run->measures ? run->measures->line_count : 0;
    json_t *list = json_array();
    for (int i = 0; i < MIN(count, THRONG_MOST_ROWS); i++) {
        const ThrongLineCount *line = &run->measures->lines[i];
        json_t *data =
            json_pack("{so so so so so so}", "name", throng_json_text(line->name), "forward",
                      throng_json_number(line->forward, 1), "backward", throng_json_number(line->backward, 1),
                      "flow_per_s", throng_json_number(line->flow_per_s, 3), "peak_flow_per_s",
                      throng_json_number(line->peak_flow_per_s, 3), "length_m", throng_json_number(line->length_m, 2));
        if (i < MOST_CHARTS && !isnan(line->forward))
            add_passed(data, run, line);
        json_array_append_new(list, data);
    }
    return throng_data_excerpt(list, count);
}

static json_t *density_series(const ThrongRun *run, int area) {
    int count = run->measures->areas[area].sample_count;
    double sample_s = fmax((run->input.end_s - run->input.start_s) / MAX(count - 1, 1), 1e-3);
    ThrongSeries series = throng_series_new(run, sample_s, MOST_POINTS);
    for (int i = 0; i < count; i++) {
        ThrongAreaSample sample = throng_measures_sample(run->measures, area, i);
        throng_series_add(&series, sample.time_s, sample.density);
    }
    return throng_series_finish(&series, 2);
}

static json_t *zones_data(const ThrongRun *run) {
    int count = run->measures ? run->measures->area_count - 1 : 0;
    json_t *list = json_array();
    for (int area = 1; area <= MIN(count, THRONG_MOST_ROWS); area++) {
        const ThrongArea *zone = &run->measures->areas[area];
        json_t *data =
            json_pack("{so so so so so so so so}", "name", throng_json_text(zone->name), "area_m2",
                      throng_json_number(zone->area_m2, 2), "density_mean", throng_json_number(zone->density_mean, 3),
                      "density_peak", throng_json_number(zone->density_peak, 3), "speed_m_s",
                      throng_json_number(zone->speed_mean_m_s, 3), "dwell_s", throng_json_number(zone->dwell_mean_s, 2),
                      "visits", throng_json_number(zone->visits, 1), "level_shares",
                      throng_json_numbers(zone->service_shares, THRONG_SERVICE_LEVELS, 4));
        if (area <= MOST_CHARTS && !isnan(zone->density_mean))
            json_object_set_new(data, "density", density_series(run, area));
        json_array_append_new(list, data);
    }
    return throng_data_excerpt(list, count);
}

static json_t *diagram_points(const ThrongArea *area) {
    json_t *points = json_array();
    for (const ThrongDiagramBin *bin = area->diagram; bin < area->diagram + THRONG_DIAGRAM_BINS; bin++)
        if (bin->seconds >= LEAST_DIAGRAM_S && isfinite(bin->density) && isfinite(bin->speed_m_s))
            json_array_append_new(points, json_pack("{so so so so}", "density", throng_json_number(bin->density, 3),
                                                    "speed", throng_json_number(bin->speed_m_s, 3), "speed_sd",
                                                    throng_json_number(bin->speed_sd_m_s, 3), "flow",
                                                    throng_json_number(bin->flow_per_m_s, 3)));
    return points;
}

static json_t *diagrams_data(const ThrongMeasures *measures) {
    json_t *list = json_array();
    for (int area = 0; measures && area < measures->area_count && json_array_size(list) < MOST_DIAGRAMS; area++) {
        g_autoptr(json_t) points = diagram_points(&measures->areas[area]);
        if (json_array_size(points) == 0)
            continue;
        const char *name = area ? measures->areas[area].name : "everyone, by the density around them";
        json_array_append_new(list, json_pack("{so so sO}", "name", throng_json_text(name), "colour",
                                              throng_data_colour(throng_palette((int)json_array_size(list))), "points",
                                              points));
    }
    return list;
}

static json_t *service_data(const ThrongMeasures *measures) {
    if (!measures)
        return json_null();
    double limits[THRONG_SERVICE_LEVELS];
    for (int level = 0; level < THRONG_SERVICE_LEVELS; level++)
        limits[level] = throng_service_limit(level);
    return json_pack("{so so}", "shares",
                     throng_json_numbers(measures->areas[0].service_shares, THRONG_SERVICE_LEVELS, 4), "limits",
                     throng_json_numbers(limits, THRONG_SERVICE_LEVELS, 2));
}

json_t *throng_data_measures(const ThrongRun *run) {
    return json_pack("{so so so so so}", "alerts", alerts_data(&run->alerts, run->site.levels), "lines",
                     lines_data(run), "zones", zones_data(run), "service", service_data(run->measures), "diagrams",
                     diagrams_data(run->measures));
}
