/* The monitor raises alerts a slice at a time. It needs no later slice, and its memory does not grow. */
#pragma once

#include "measure/alerts.h"
#include "measure/local.h"

typedef struct ThrongAlertMonitor ThrongAlertMonitor;

ThrongAlertMonitor *throng_alert_monitor_new(ThrongGrid grid, ThrongAlertSettings settings);
/* Takes the next slice: its ThrongParcel and its ThrongLocal. Alerts that are over are added to `alerts`, an array of
 * ThrongAlert. */
void throng_alert_monitor_push(ThrongAlertMonitor *monitor, double start_s, double end_s, const GArray *parcels,
                               const GArray *locals, GArray *alerts);
/* The observation breaks off or ends: open alerts are cut short. How many usually run is remembered. */
void throng_alert_monitor_interrupt(ThrongAlertMonitor *monitor, GArray *alerts);
/* Adds to `alerts` those that are raised and not yet over. */
void throng_alert_monitor_list_open(const ThrongAlertMonitor *monitor, GArray *alerts);
/* Later slices are on another grid. Open alerts go on, but halts are counted afresh. */
void throng_alert_monitor_regrid(ThrongAlertMonitor *monitor, ThrongGrid grid);
void throng_alert_monitor_free(ThrongAlertMonitor *monitor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongAlertMonitor, throng_alert_monitor_free)
