/* Alerts: periods and places at which a safety measure passes its threshold. */
#pragma once

#include "core/geometry.h"
#include "core/settings.h"
#include "measure/alerts/contacts.h"

typedef enum {
    THRONG_ALERT_DENSITY,
    THRONG_ALERT_CONFLICT,
    THRONG_ALERT_TURBULENCE,
    THRONG_ALERT_STOP_AND_GO,
    THRONG_ALERT_RUNNING,
    THRONG_ALERT_STANDSTILL,
    THRONG_ALERT_KINDS,
} ThrongAlertKind;

typedef struct {
    ThrongAlertKind kind;
    double start_s, end_s;
    bool cut_short;        /* the observation ended before the place was seen to be safe */
    double unobserved_s;   /* the time within it in which the place could not be judged */
    ThrongPoint at;        /* where the value was worst */
    double worst_s;        /* and when */
    ThrongPoint low, high; /* the corners of the rectangle that it covered */
    double value, threshold;
    int id; /* tells it from the others of its monitor */
} ThrongAlert;

/* By start. */
typedef struct {
    ThrongAlert *alerts;
    int count;
} ThrongAlerts;

typedef struct {
    const char *name;  /* in files, such as "high_density" */
    const char *title; /* for people, such as "High density" */
    const char *unit;  /* of the value and the threshold */
    int decimals;      /* that the value is worth */
} ThrongAlertWords;

typedef struct {
    double density_per_m2;
    double conflict_density_per_m2;
    double pressure_per_s2;
    double turbulence_density_per_m2;
    double standstill_density_per_m2, standstill_s;
    int halts;
    double running_m_s;
    double runners;
    double hold_s;
    ThrongConflictRule conflict; /* listed under "flows" */
} ThrongAlertSettings;

/* To be listed under "alerts". */
extern const ThrongSetting throng_alert_settings[];
ThrongAlertSettings throng_alert_defaults(void);

const ThrongAlertWords *throng_alert_words(ThrongAlertKind kind);
void throng_alerts_clear(ThrongAlerts *alerts);
