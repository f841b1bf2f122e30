#include "report/data/data.h"
#include "report/data/series.h"

enum {
    MOST_POINTS = 600
};

static void add_counts(json_t *timeline, const ThrongRun *run) {
    int rows = throng_spill_count(run->counts, ThrongCountRow);
    double frame_s = fmax((run->input.end_s - run->input.start_s) / MAX(rows - 1, 1), 1e-3);
    ThrongSeries people = throng_series_new(run, frame_s, MOST_POINTS);
    ThrongSeries low = throng_series_new(run, frame_s, MOST_POINTS),
                 high = throng_series_new(run, frame_s, MOST_POINTS);
    json_t *gaps = json_array();
    for (int i = 0; i < rows && throng_run_has(run, THRONG_STAGE_COUNTS); i++) {
        ThrongCountRow row;
        throng_spill_get(run->counts, i, &row);
        throng_series_add(&people, row.time_s, row.count);
        throng_series_add(&low, row.time_s, row.low);
        throng_series_add(&high, row.time_s, row.high);
        if (isnan(row.count))
            throng_periods_add(gaps, run, row.time_s, row.time_s + frame_s);
    }
    json_object_update_new(timeline, json_pack("{so so so so}", "people", throng_series_finish(&people, 1), "low",
                                               throng_series_finish(&low, 1), "high", throng_series_finish(&high, 1),
                                               "gaps", gaps));
}

static void add_crowding(json_t *timeline, const ThrongRun *run) {
    double slice_s = run->field ? run->field->slice_s : 1;
    ThrongSeries speed = throng_series_new(run, slice_s, MOST_POINTS / 2);
    ThrongSeries density = throng_series_new(run, slice_s, MOST_POINTS / 2);
    for (int i = 0; run->measures && i < run->measures->areas[0].sample_count; i++) {
        ThrongAreaSample sample = throng_measures_sample(run->measures, 0, i);
        throng_series_add(&speed, sample.time_s, sample.speed);
        throng_series_add(&density, sample.time_s, sample.peak_density);
    }
    json_object_set_new(timeline, "speed", throng_series_finish(&speed, 2));
    json_object_set_new(timeline, "density", throng_series_finish(&density, 2));
}

/* The periods of each kind of alert that was raised. */
static json_t *alert_lanes(const ThrongRun *run) {
    json_t *lanes = json_array();
    for (ThrongAlertKind kind = 0; kind < THRONG_ALERT_KINDS; kind++) {
        g_autoptr(json_t) periods = json_array();
        for (int i = 0; i < run->alerts.count; i++)
            if (run->alerts.alerts[i].kind == kind)
                throng_periods_add(periods, run, run->alerts.alerts[i].start_s, run->alerts.alerts[i].end_s);
        if (json_array_size(periods) > 0)
            json_array_append_new(lanes,
                                  json_pack("{ss sO}", "kind", throng_alert_words(kind)->title, "periods", periods));
    }
    return lanes;
}

json_t *throng_data_timeline(const ThrongRun *run) {
    double alarm_s = run->simulated ? throng_simulated_outcome(run->simulated, 0)->alarm_s : 0;
    json_t *timeline =
        json_pack("{so so}", "alerts", alert_lanes(run), "alarm_s", throng_json_number(alarm_s > 0 ? alarm_s : NAN, 3));
    add_counts(timeline, run);
    add_crowding(timeline, run);
    return timeline;
}
