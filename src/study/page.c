/* The report: the findings, and with them whatever web/study draws. web/study/data.ts describes it all. */
#include "report/page.h"

#include "core/shape.h"
#include "core/statistics.h"
#include "formats/room_layout.h"
#include "run/wording.h"
#include "study/findings.h"

/* web/study, bundled at build time. */
extern const char throng_study_js[], throng_study_css[];

static const double FINEST_STEP_S = 0.25;

enum {
    MOST_POINTS = 400,
    MOST_MARKS = 40
};

static json_t *quantities_of(const ThrongQuantity *quantities, int count) {
    json_t *list = json_array();
    for (const ThrongQuantity *one = quantities; one < quantities + count; one++)
        json_array_append_new(list, json_pack("{ss ss ss si ss}", "key", one->key, "title", one->title, "unit",
                                              one->unit, "decimals", one->decimals, "topic", one->topic));
    return list;
}

static double step_for(double span_s) {
    return FINEST_STEP_S * fmax(1, ceil(span_s / FINEST_STEP_S / MOST_POINTS));
}

static void add_mark(json_t *marks, double time_s, const char *kind, const char *name) {
    if (!isnan(time_s))
        json_array_append_new(
            marks, json_pack("{so ss ss}", "time_s", throng_json_number(time_s, 2), "kind", kind, "name", name));
}

/* The script's cues and alarms, on a clock whose zero is `zero_s`. */
static json_t *script_marks(const ThrongTrialFigures *trial, double zero_s) {
    json_t *marks = json_array();
    const GArray *events = trial->record->events;
    for (guint i = 0; i < events->len && json_array_size(marks) < MOST_MARKS; i++) {
        const ThrongLogged *event = &g_array_index(events, ThrongLogged, i);
        if (event->time_s > 0 && (g_str_equal(event->type, "cue") || g_str_equal(event->type, "alarm")))
            add_mark(marks, event->time_s - zero_s, event->time_s == trial->onset_s ? "onset" : "script",
                     *event->name ? event->name : event->type);
    }
    return marks;
}

static json_t *drawing_of(const ThrongTrialFigures *trial) {
    double step_s = step_for(trial->end_s);
    json_t *curves = json_object(), *marks = script_marks(trial, 0);
    for (int curve = 0; curve < THRONG_CURVES; curve++) {
        if (!trial->curves[curve].count)
            continue;
        json_t *values = json_array();
        for (int i = 0; i * step_s <= trial->end_s; i++)
            json_array_append_new(values, throng_json_number(throng_curve_at(&trial->curves[curve], i * step_s),
                                                             throng_study_curves[curve].decimals));
        json_object_set_new(curves, throng_study_curves[curve].key, values);
    }
    add_mark(marks, trial->crowd_start_s, "crowd", "crowd starts");
    add_mark(marks, trial->start_s, "own", "sets off");
    json_t *path = json_array();
    for (int i = 0; i < trial->path.count; i += 1 + trial->path.count / MOST_POINTS)
        json_array_append_new(path, throng_json_point(trial->path.points[i]));
    return json_pack("{sf so so so}", "step_s", step_s, "curves", curves, "marks", marks, "path", path);
}

/* The mean is drawn while at least half of those who have the curve are still there. */
static json_t *mean_curve(const ThrongStudy *study, const ThrongCondition *condition, ThrongStudyCurve curve,
                          double from_s, double step_s, int count) {
    g_autofree ThrongEstimate *points = g_new(ThrongEstimate, count);
    int most = 0, decimals = throng_study_curves[curve].decimals + 1;
    for (int i = 0; i < count; i++) {
        points[i] = throng_condition_curve(study, condition, curve, from_s + i * step_s);
        most = MAX(most, points[i].count);
    }
    if (!most)
        return json_null();
    json_t *means = json_array(), *lows = json_array(), *highs = json_array(), *counts = json_array();
    for (int i = 0; i < count; i++) {
        double hidden = 2 * points[i].count >= most ? 0 : NAN;
        json_array_append_new(means, throng_json_number(points[i].mean + hidden, decimals));
        json_array_append_new(lows, throng_json_number(points[i].low + hidden, decimals));
        json_array_append_new(highs, throng_json_number(points[i].high + hidden, decimals));
        json_array_append_new(counts, json_integer(points[i].count));
    }
    return json_pack("{so so so so}", "mean", means, "low", lows, "high", highs, "n", counts);
}

static json_t *histograms_of(const ThrongStudy *study, const ThrongCondition *condition) {
    json_t *histograms = json_object();
    double shares[THRONG_ANGLE_BINS];
    for (int looker = 0; looker < THRONG_LOOKERS; looker++)
        for (int angle = 0; angle < THRONG_LOOK_ANGLES; angle++)
            if (throng_condition_angles(study, condition, looker, angle, shares))
                json_object_set_new(histograms, throng_study_measures[throng_look_measure(looker, angle)].key,
                                    throng_json_numbers(shares, THRONG_ANGLE_BINS, 4));
    return histograms;
}

static json_t *pooled_drawing_of(const ThrongStudy *study, const ThrongCondition *condition) {
    g_autoptr(GArray) spans = throng_values_new(), starts = throng_values_new();
    const ThrongTrialFigures *longest = NULL;
    for (const ThrongTrialFigures *trial = study->trials; trial < study->trials + study->trial_count; trial++) {
        if (!throng_trial_is_in(trial, condition) || isnan(trial->onset_s))
            continue;
        longest = longest && longest->end_s >= trial->end_s ? longest : trial;
        throng_values_add(spans, fmax(trial->end_s - trial->onset_s, 0));
        if (!isnan(trial->crowd_start_s))
            throng_values_add(starts, trial->crowd_start_s - trial->onset_s);
    }
    double from_s = -study->settings.response_s, span_s = longest ? throng_values_median(spans) - from_s : 0;
    double step_s = step_for(span_s);
    json_t *curves = json_object(), *marks = longest ? script_marks(longest, longest->onset_s) : json_array();
    add_mark(marks, throng_values_median(starts), "crowd", "crowd starts");
    for (int curve = 0; curve < THRONG_CURVES; curve++)
        json_object_set_new(curves, throng_study_curves[curve].key,
                            mean_curve(study, condition, curve, from_s, step_s, (int)(span_s / step_s) + 1));
    return json_pack("{sf sf so so so}", "start_s", from_s, "step_s", step_s, "curves", curves, "marks", marks,
                     "histograms", histograms_of(study, condition));
}

/* Takes the reference to `more`. */
static void extend(json_t *list, json_t *more) {
    json_array_extend(list, more);
    json_decref(more);
}

/* The levels of a building are drawn on top of each other. */
static json_t *plan_of(const ThrongScenario *scenario) {
    if (!scenario || !scenario->site.walkable_wkt)
        return json_null();
    g_autoptr(ThrongShape) floor = throng_shape_read(scenario->site.walkable_wkt);
    g_auto(ThrongRoomLayout) layout = throng_room_layout(floor, scenario->site.levels, scenario);
    json_t *walls = json_array(), *doors = json_array(), *exits = json_array();
    for (int i = 0; i < layout.storey_count; i++) {
        extend(walls, throng_room_rings_json(layout.storeys[i].rings));
        extend(doors, throng_room_edges_json(layout.storeys[i].edges[THRONG_EDGE_DOOR]));
        extend(exits, throng_room_exits_json(&layout.storeys[i]));
    }
    return json_pack("{so so so so}", "walls", walls, "doors", doors, "exits", exits, "stage",
                     throng_json_points(scenario->staging.stage));
}

bool throng_study_page_write(const ThrongStudy *study, const json_t *findings, const char *name,
                             const ThrongOutput *output, ThrongError *error) {
    g_autoptr(json_t) data = json_deep_copy(findings);
    for (int i = 0; i < study->trial_count; i++)
        json_object_update_new(json_array_get(json_object_get(data, "trials"), i), drawing_of(&study->trials[i]));
    for (int i = 0; i < study->condition_count; i++)
        json_object_update_new(json_array_get(json_object_get(data, "conditions"), i),
                               pooled_drawing_of(study, &study->conditions[i]));
    json_object_update_new(data, json_pack("{so so so}", "plan", plan_of(study->scenario), "measures",
                                           quantities_of(throng_study_measures, THRONG_STUDY_MEASURES), "curves",
                                           quantities_of(throng_study_curves, THRONG_CURVES)));
    ThrongPage page = {throng_study_js, throng_study_css, "VR study", name};
    g_autoptr(GString) html = throng_page_begin(&page);
    const json_t *answer = json_object_get(findings, "answer");
    g_string_append(html, "<div id=\"answer\">\n");
    for (size_t i = 0; i < json_array_size(answer); i++) {
        g_autofree char *line = throng_words_unbroken(json_string_value(json_array_get(answer, i)));
        g_autoptr(GString) text = g_string_new(line);
        g_string_replace(text, "n = ", "n\u00A0=\u00A0", 0);
        throng_page_text(html, "<p>", text->str, "</p>\n");
    }
    g_string_append(html, "</div>\n<noscript><p>The charts and tables need JavaScript.</p></noscript>\n");
    return throng_page_finish(&page, html, data, output, error);
}
