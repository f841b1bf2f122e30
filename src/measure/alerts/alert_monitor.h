/* The monitor raises alerts a slice at a time. It needs no later slice, and its memory does not grow. */
#pragma once

#include "measure/alerts.h"
#include "measure/coverage.h"
#include "measure/local.h"

typedef struct ThrongAlertMonitor ThrongAlertMonitor;

ThrongAlertMonitor *throng_alert_monitor_new(ThrongGrid grid, ThrongAlertSettings settings);
/* Takes the next slice that was observed: its ThrongParcel and its ThrongLocal. Open alerts last over any time in
 * between. Those that are over are added to `alerts`, an array of ThrongAlert. */
void throng_alert_monitor_push(ThrongAlertMonitor *monitor, ThrongPeriod slice, const GArray *parcels,
                               const GArray *locals, GArray *alerts);
/* The place will not be observed again: open alerts are added to `alerts` as cut short. */
void throng_alert_monitor_cut_short(ThrongAlertMonitor *monitor, GArray *alerts);
/* Later slices are counted by another model. A lower count alone then ends no alert. */
void throng_alert_monitor_change_model(ThrongAlertMonitor *monitor);
/* Adds to `alerts` those that are raised and not yet over. */
void throng_alert_monitor_list_open(const ThrongAlertMonitor *monitor, GArray *alerts);
/* Later slices are on another grid. Open alerts go on, but halts are counted afresh. */
void throng_alert_monitor_regrid(ThrongAlertMonitor *monitor, ThrongGrid grid);
void throng_alert_monitor_free(ThrongAlertMonitor *monitor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongAlertMonitor, throng_alert_monitor_free)
