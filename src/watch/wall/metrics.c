#include "watch/wall/metrics.h"

#include "watch/status.h"

/* Where in a status a metric's values stand. */
typedef enum {
    CAMERA,
    STATE,
    ZONE,
    LINE,
    FLOW,
    OPEN_ALERTS,
    RAISED_ALERTS,
    OUTPUT,
} Shape;

typedef struct {
    const char *name;
    Shape shape;
    const char *key, *help;
} Metric;

static const Metric METRICS[] = {
    {"camera_state", STATE, NULL, "1 for the state that the camera is in. Figures are present only while it is live."},
    {"people", CAMERA, "count", "People in view."},
    {"people_low", CAMERA, "low", "The lower end of their 90 % interval."},
    {"people_high", CAMERA, "high", "The upper end of their 90 % interval."},
    {"density_per_square_meter", CAMERA, "density_per_m2", "People on a square metre at the densest spot."},
    {"speed_meters_per_second", CAMERA, "speed_m_s", "The mean speed of the people in view."},
    {"flows", FLOW, NULL, "Parts of the crowd that move together."},
    {"zone_people", ZONE, "people", "People in the zone."},
    {"zone_density_per_square_meter", ZONE, "density_per_m2", "People on a square metre of the zone."},
    {"line_crossings_total", LINE, NULL, "People who crossed the line, by the crowd's motion."},
    {"alerts_open", OPEN_ALERTS, NULL, "Alerts that are not yet over."},
    {"alerts_total", RAISED_ALERTS, NULL, "Alerts raised."},
    {"lag_seconds", CAMERA, "lag_s", "The age of the figures."},
    {"picture_age_seconds", CAMERA, "picture_age_s", "The time since the last frame came."},
    {"frames_total", CAMERA, "frames", "Frames received."},
    {"frames_dropped_total", CAMERA, "frames_dropped", "Frames that could not be analysed in time."},
    {"overloaded", CAMERA, "overloaded", "1 if frames were dropped in the last 10 s."},
    {"connection_failures_total", CAMERA, "connection_failures", "Connections that failed or broke."},
    {"output_failing", OUTPUT, "fault", "1 if the last write or post failed."},
    {"output_waiting", OUTPUT, "waiting", "Entries or runs that are yet to be delivered."},
    {"output_delivered_total", OUTPUT, "delivered", "Entries or runs that were delivered."},
    {"output_lost_total", OUTPUT, "lost", "Entries or runs that were given up."},
};

/* `labels` are names and values in turn, up to a NULL. */
static void add_sample(GString *text, const Metric *metric, double value, const char *const *labels) {
    if (isnan(value))
        return;
    g_string_append_printf(text, "throng_%s{", metric->name);
    for (const char *const *label = labels; *label; label += 2) {
        g_autoptr(GString) escaped = g_string_new(label[1]);
        g_string_replace(escaped, "\\", "\\\\", 0);
        g_string_replace(escaped, "\"", "\\\"", 0);
        g_string_replace(escaped, "\n", "\\n", 0);
        g_string_append_printf(text, "%s%s=\"%s\"", label == labels ? "" : ",", label[0], escaped->str);
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "} %s\n", g_ascii_formatd(digits, sizeof digits, "%.15g", value));
}

#define LABELS(...) ((const char *const[]){__VA_ARGS__, NULL})

static double output_value(const Metric *metric, const json_t *output) {
    return g_str_equal(metric->key, "fault") ? *throng_text_at(output, "fault") != 0
                                             : throng_number_at(output, metric->key);
}

static void add_alerts(GString *text, const Metric *metric, const json_t *camera, bool is_live) {
    const json_t *alerts = json_object_get(camera, "alerts");
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++) {
        const char *name = throng_alert_words(kind)->name;
        double open = 0;
        for (size_t i = 0; i < json_array_size(alerts); i++)
            open += g_str_equal(throng_text_at(json_array_get(alerts, i), "kind"), name);
        open = is_live || open > 0 ? open : NAN;
        add_sample(text, metric,
                   metric->shape == OPEN_ALERTS ? open
                                                : throng_number_at(json_object_get(camera, "alerts_raised"), name),
                   LABELS("camera", throng_text_at(camera, "name"), "kind", name));
    }
}

static void add_camera(GString *text, const Metric *metric, const json_t *camera) {
    const char *name = throng_text_at(camera, "name"), *state = throng_text_at(camera, "state");
    bool is_live = g_str_equal(state, throng_camera_state_name(THRONG_CAMERA_LIVE));
    const json_t *item = NULL;
    size_t index = 0;
    switch (metric->shape) {
    case CAMERA:
        item = json_object_get(camera, metric->key);
        add_sample(text, metric, json_is_boolean(item) ? json_is_true(item) : throng_number_at(camera, metric->key),
                   LABELS("camera", name));
        break;
    case STATE:
        for (int other = 0; other < THRONG_CAMERA_STATES; other++)
            add_sample(text, metric, g_str_equal(state, throng_camera_state_name(other)),
                       LABELS("camera", name, "state", throng_camera_state_name(other)));
        break;
    case ZONE:
        json_array_foreach(json_object_get(camera, "zones"), index, item) {
            add_sample(text, metric, throng_number_at(item, metric->key),
                       LABELS("camera", name, "zone", throng_text_at(item, "name")));
        }
        break;
    case LINE:
        json_array_foreach(json_object_get(camera, "lines"), index, item) {
            for (const char *const *way = LABELS("forward", "backward"); *way; way++)
                add_sample(text, metric, throng_number_at(item, *way),
                           LABELS("camera", name, "line", throng_text_at(item, "name"), "direction", *way));
        }
        break;
    case FLOW:
        add_sample(text, metric,
                   json_is_true(json_object_get(camera, "sees_motion"))
                       ? (double)json_array_size(json_object_get(camera, "flows"))
                       : NAN,
                   LABELS("camera", name));
        break;
    case OUTPUT:
        add_sample(text, metric, output_value(metric, json_object_get(camera, "runs")),
                   LABELS("camera", name, "output", "runs"));
        add_sample(text, metric, output_value(metric, json_object_get(camera, "run_log")),
                   LABELS("camera", name, "output", "run_log"));
        break;
    default:
        add_alerts(text, metric, camera, is_live);
    }
}

char *throng_metrics_text(const json_t *status) {
    GString *text = g_string_new("");
    for (const Metric *metric = METRICS; metric < METRICS + G_N_ELEMENTS(METRICS); metric++) {
        g_string_append_printf(text, "# HELP throng_%s %s\n# TYPE throng_%s %s\n", metric->name, metric->help,
                               metric->name, g_str_has_suffix(metric->name, "_total") ? "counter" : "gauge");
        const json_t *item = NULL, *outputs = metric->shape == OUTPUT ? json_object_get(status, "outputs") : NULL;
        size_t index = 0;
        json_array_foreach(json_object_get(status, "cameras"), index, item) {
            add_camera(text, metric, item);
        }
        json_array_foreach(outputs, index, item) {
            add_sample(text, metric, output_value(metric, item), LABELS("output", throng_text_at(item, "name")));
        }
    }
    return g_string_free(text, FALSE);
}
