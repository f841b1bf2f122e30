#include "measure/measures.h"

const ThrongSetting throng_measure_settings[] = {
    THRONG_NUMBER(ThrongMeasureSettings, speed_window_s, 0.8, 0.01, 10,
                  "Time over which a person's speed is taken. Larger values even out sway and blur sudden changes."),
    THRONG_NUMBER(ThrongMeasureSettings, dead_band_m, 0.25, 0, 5,
                  "How far to either side of a line a passage must reach. Larger values ignore more jitter and need "
                  "more room in view."),
    THRONG_NUMBER(ThrongMeasureSettings, voronoi_radius_m, 0, 0, 100,
                  "Radius at which a Voronoi cell is cut off. 0 is none where walls bound all that was observed, and "
                  "2 m elsewhere."),
    THRONG_NUMBER(ThrongMeasureSettings, flow_interval_s, 10, 1, 86400,
                  "Interval over which the flow across a line is counted. Larger values are steadier and hide peaks."),
    {0},
};

ThrongMeasureSettings throng_measure_defaults(void) {
    ThrongMeasureSettings settings;
    throng_settings_reset(throng_measure_settings, &settings);
    return settings;
}

double throng_service_limit(int level) {
    static const double limits[THRONG_SERVICE_LEVELS] = {0.31, 0.43, 0.72, 1.08, 2.17, INFINITY};
    return limits[level];
}

int throng_service_level(double density) {
    for (int level = 0; level < THRONG_SERVICE_LEVELS; level++)
        if (density <= throng_service_limit(level))
            return level;
    return -1;
}

ThrongAreaSample throng_measures_sample(const ThrongMeasures *measures, int area, int index) {
    ThrongAreaSample sample;
    if (area == 0)
        throng_spill_get(measures->view_samples, index, &sample);
    else
        throng_spill_get(measures->zone_samples, (int64_t)index * (measures->area_count - 1) + area - 1, &sample);
    return sample;
}

void throng_measures_free(ThrongMeasures *measures) {
    if (!measures)
        return;
    for (int i = 0; i < measures->area_count; i++)
        g_free(measures->areas[i].name);
    for (int i = 0; i < measures->line_count; i++) {
        g_free(measures->lines[i].name);
        g_free(measures->lines[i].samples);
    }
    g_free(measures->areas);
    g_free(measures->lines);
    g_free(measures->maps.density);
    g_free(measures->maps.peak_density);
    g_free(measures->maps.speed);
    g_free(measures->maps.pressure);
    g_array_unref(measures->crossings);
    g_array_unref(measures->waits);
    g_array_unref(measures->visits);
    throng_spill_free(measures->view_samples);
    throng_spill_free(measures->zone_samples);
    g_free(measures);
}
