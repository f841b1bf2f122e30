#include "measure/alerts.h"

const ThrongSetting throng_alert_settings[] = {
    THRONG_NUMBER(ThrongAlertSettings, density_per_m2, 4, 0.1, 20,
                  "Local density that raises an alert. Larger values alert later and less often."),
    THRONG_NUMBER(ThrongAlertSettings, conflict_density_per_m2, 1.5, 0.1, 20,
                  "Density of walkers from which opposing or crossing streams raise an alert."),
    THRONG_NUMBER(ThrongAlertSettings, pressure_per_s2, 0.02, 0.001, 10,
                  "Crowd pressure that raises a turbulence alert."),
    THRONG_NUMBER(ThrongAlertSettings, turbulence_density_per_m2, 4, 2, 20,
                  "Density below which crowd pressure raises no alert. Smaller values also flag people who change "
                  "pace freely."),
    THRONG_NUMBER(ThrongAlertSettings, standstill_density_per_m2, 3, 0.1, 20,
                  "Local density from which a crowd that has stopped raises an alert. Raise it where an audience is "
                  "meant to stand."),
    THRONG_NUMBER(ThrongAlertSettings, standstill_s, 10, 1, 3600,
                  "How long such a crowd must stand still. Larger values let it wait at a crossing or a gate."),
    THRONG_WHOLE(ThrongAlertSettings, halts, 2, 1, 100,
                 "Halts of a dense crowd in one place, each within a minute of its last change, that are stop-and-go."),
    THRONG_NUMBER(ThrongAlertSettings, running_m_s, 2.5, 1, 8,
                  "Speed from which people run. Smaller values also catch brisk walkers."),
    THRONG_NUMBER(ThrongAlertSettings, runners, 4, 0.5, 1e6,
                  "How many more people than usual must run at once to raise an alert."),
    THRONG_NUMBER(ThrongAlertSettings, hold_s, 2, 0, 600,
                  "How long a condition must last. Larger values give fewer and later alerts."),
    {0},
};

ThrongAlertSettings throng_alert_defaults(void) {
    ThrongAlertSettings settings = {.conflict = throng_conflict_defaults()};
    throng_settings_reset(throng_alert_settings, &settings);
    return settings;
}

const ThrongAlertWords *throng_alert_words(ThrongAlertKind kind) {
    static const ThrongAlertWords words[THRONG_ALERT_KINDS] = {
        [THRONG_ALERT_DENSITY] = {"high_density", "High density", "people/m²", 1},
        [THRONG_ALERT_CONFLICT] = {"conflicting_flows", "Conflicting flows", "people/m²", 2},
        [THRONG_ALERT_TURBULENCE] = {"turbulence", "Turbulence", "1/s²", 3},
        [THRONG_ALERT_STOP_AND_GO] = {"stop_and_go", "Stop-and-go", "halts", 0},
        [THRONG_ALERT_RUNNING] = {"sudden_running", "Sudden running", "people", 1},
        [THRONG_ALERT_STANDSTILL] = {"dense_standstill", "Dense crowd at a standstill", "people/m²", 1},
    };
    return &words[kind];
}

void throng_alerts_clear(ThrongAlerts *alerts) {
    g_free(alerts->alerts);
    *alerts = (ThrongAlerts){0};
}
