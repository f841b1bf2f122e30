/* The measures of the latest slice, for a camera that is still running: density, speed, zones, lines and alerts. They
 * are those of a run that is measured from its field. The meter outlasts any one field, so that line counts and alerts
 * go on from run to run. */
#pragma once

#include "measure/coverage.h"

typedef struct {
    double people, density;
} ThrongLiveZone;

typedef struct {
    double people[2], per_minute[2]; /* backward and forward: since the meter began, and over the last minute */
} ThrongLiveLine;

/* Whatever is unknown is NaN. */
typedef struct {
    double density; /* at the densest spot */
    double speed_m_s;
    bool lacks_motion;     /* when people were last there, their motion could not be seen */
    ThrongLiveZone *zones; /* as in the site, like the lines */
    ThrongLiveLine *lines;
    GArray *alerts; /* of ThrongAlert: those that are open */
} ThrongLiveReadings;

/* Called as soon as an alert is raised, and again when it is over. */
typedef void ThrongAlertHandler(const ThrongAlert *alert, bool is_over, void *user);

typedef struct ThrongLiveMeter ThrongLiveMeter;

ThrongLiveMeter *throng_live_meter_new(ThrongMeasureSettings settings, ThrongAlertSettings alert_settings,
                                       ThrongAlertHandler *handler, void *user);
const ThrongLiveReadings *throng_live_meter_readings(const ThrongLiveMeter *meter);
/* Later slices are of another field, counted by another model. The site must last until the next is given. A line that
 * keeps its name keeps its counts. */
void throng_live_meter_begin(ThrongLiveMeter *meter, const ThrongSite *site);
/* Takes the ThrongParcel of a slice of `field`. */
void throng_live_meter_push(ThrongLiveMeter *meter, const ThrongField *field, ThrongPeriod slice,
                            const GArray *parcels);
/* Nothing is observed until the next slice. The readings become unknown, and open alerts stay open. */
void throng_live_meter_interrupt(ThrongLiveMeter *meter);
/* This view will not be observed again: open alerts end as cut short. */
void throng_live_meter_cut_short(ThrongLiveMeter *meter);
void throng_live_meter_free(ThrongLiveMeter *meter);
