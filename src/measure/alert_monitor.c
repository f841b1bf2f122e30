#include "measure/alert_monitor.h"

#include "measure/episodes.h"

static const double QUIET_S = 5;
static const double GAP_M = 3;
/* One walker in eight against the stream, or two like streams that cross at over 80°. */
static const float CONFLICT_DISCORD = 0.25F;

static const float WAVE_DENSITY_PER_M2 = 1.5F;
static const float HALTED_M_S = 0.15F, GOING_M_S = 0.3F;
static const double PHASE_S = 1; /* the shortest halt or advance */
static const double LONGEST_PHASE_S = 60;
static const double THINNED_S = 3; /* a crowd that is gone for this long is another when it returns */

static const float VEHICLE_M_S = 8;
static const double USUAL_WINDOW_S = 30, LEAST_USUAL_S = 2;
static const double RUNNING_FACTOR = 3;

typedef enum {
    UNCLEAR,
    HALTED,
    GOING,
} Phase;

/* Stop-and-go in one cell. */
typedef struct {
    double crowded_until_s;
    double trend_since_s, phase_since_s, first_halt_s;
    Phase trend, phase; /* what the speed shows now, and what it last showed for long enough */
    int halts;
} Waves;

typedef struct {
    double usual, watched_s;
} Runners;

struct ThrongAlertMonitor {
    ThrongGrid grid;
    ThrongAlertSettings settings;
    ThrongEpisodes episodes[THRONG_ALERT_KINDS];
    Waves *waves;
    Runners runners;
    double start_s, end_s; /* of the slice */
    double since_s;        /* when the observation last began; NaN during a break */
};

ThrongAlertMonitor *throng_alert_monitor_new(ThrongGrid grid, ThrongAlertSettings settings) {
    ThrongAlertMonitor *monitor = g_new(ThrongAlertMonitor, 1);
    *monitor = (ThrongAlertMonitor){
        .grid = grid, .settings = settings, .waves = g_new0(Waves, throng_grid_size(&grid)), .since_s = NAN};
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        monitor->episodes[kind] =
            (ThrongEpisodes){kind, settings.hold_s, QUIET_S, MAX(GAP_M, 1.5 * grid.cell_m), NULL, 0};
    monitor->episodes[THRONG_ALERT_STOP_AND_GO].hold_s = 0;
    monitor->episodes[THRONG_ALERT_STOP_AND_GO].quiet_s = LONGEST_PHASE_S;
    monitor->episodes[THRONG_ALERT_RUNNING].gap_m = INFINITY;
    return monitor;
}

void throng_alert_monitor_regrid(ThrongAlertMonitor *monitor, ThrongGrid grid) {
    g_free(monitor->waves);
    monitor->waves = g_new0(Waves, throng_grid_size(&grid));
    monitor->grid = grid;
}

void throng_alert_monitor_list_open(const ThrongAlertMonitor *monitor, GArray *alerts) {
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_list_open(&monitor->episodes[kind], alerts);
}

void throng_alert_monitor_free(ThrongAlertMonitor *monitor) {
    if (!monitor)
        return;
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_clear(&monitor->episodes[kind]);
    g_free(monitor->waves);
    g_free(monitor);
}

static void check(ThrongAlertMonitor *monitor, ThrongAlertKind kind, int cell, double value, double threshold,
                  double since_s) {
    if (value >= threshold) {
        ThrongSign sign = {throng_grid_centre(&monitor->grid, cell), value, threshold, since_s};
        throng_episodes_add(&monitor->episodes[kind], sign, monitor->start_s, monitor->end_s);
    }
}

static void watch_waves(ThrongAlertMonitor *monitor, const ThrongLocal *local) {
    Waves *waves = &monitor->waves[local->cell];
    if (waves->crowded_until_s <= monitor->since_s || monitor->start_s - waves->crowded_until_s > THINNED_S)
        *waves = (Waves){0};
    waves->crowded_until_s = monitor->end_s;
    Phase trend = local->speed < HALTED_M_S ? HALTED : local->drift > GOING_M_S ? GOING : UNCLEAR;
    if (trend != waves->trend) {
        waves->trend = trend;
        waves->trend_since_s = monitor->start_s;
    }
    /* Slices are only about half a second long. */
    if (trend == UNCLEAR || trend == waves->phase || monitor->end_s - waves->trend_since_s < 0.8 * PHASE_S)
        return;
    if (waves->trend_since_s - waves->phase_since_s > LONGEST_PHASE_S)
        waves->halts = 0;
    if (waves->phase == GOING && waves->halts++ == 0)
        waves->first_halt_s = waves->trend_since_s;
    waves->phase = trend;
    waves->phase_since_s = waves->trend_since_s;
    check(monitor, THRONG_ALERT_STOP_AND_GO, local->cell, waves->halts, monitor->settings.halts, waves->first_halt_s);
}

static void watch_cell(ThrongAlertMonitor *monitor, const ThrongLocal *local) {
    const ThrongAlertSettings *settings = &monitor->settings;
    double now_s = monitor->start_s;
    check(monitor, THRONG_ALERT_DENSITY, local->cell, local->density, settings->density_per_m2, now_s);
    if (local->discord >= CONFLICT_DISCORD)
        check(monitor, THRONG_ALERT_CONFLICT, local->cell, local->walkers, settings->conflict_density_per_m2, now_s);
    if (local->least_density >= settings->turbulence_density_per_m2)
        check(monitor, THRONG_ALERT_TURBULENCE, local->cell, local->pressure, settings->pressure_per_s2, now_s);
    if (local->density >= WAVE_DENSITY_PER_M2)
        watch_waves(monitor, local);
}

/* How many run, and their middle. NaN if the motion of most people is not seen. */
static double count_runners(const GArray *parcels, double running_m_s, ThrongPoint *middle) {
    double runners = 0, people = 0, unknown = 0;
    for (guint i = 0; i < parcels->len; i++) {
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, i);
        double speed = throng_length((ThrongPoint){parcel->vx, parcel->vy});
        people += parcel->people;
        unknown += isnan(speed) ? parcel->people : 0;
        if (speed >= running_m_s && speed < VEHICLE_M_S && parcel->people > 0) {
            runners += parcel->people;
            *middle = throng_between(*middle, parcel->at, parcel->people / runners);
        }
    }
    return unknown > people / 2 ? NAN : runners;
}

/* Running is sudden when it is well above what has been usual; a race is not. */
static void watch_runners(ThrongAlertMonitor *monitor, const GArray *parcels) {
    Runners *runners = &monitor->runners;
    ThrongPoint middle = {0, 0};
    double count = count_runners(parcels, monitor->settings.running_m_s, &middle);
    if (isnan(count))
        return;
    double threshold = MAX(runners->usual + monitor->settings.runners, RUNNING_FACTOR * runners->usual);
    if (runners->watched_s >= LEAST_USUAL_S && count >= threshold) {
        ThrongSign sign = {middle, count, threshold, monitor->start_s};
        throng_episodes_add(&monitor->episodes[THRONG_ALERT_RUNNING], sign, monitor->start_s, monitor->end_s);
        return;
    }
    double slice_s = monitor->end_s - monitor->start_s;
    runners->watched_s += slice_s;
    runners->usual += (count - runners->usual) * MIN(slice_s / MIN(runners->watched_s, USUAL_WINDOW_S), 1);
}

void throng_alert_monitor_push(ThrongAlertMonitor *monitor, double start_s, double end_s, const GArray *parcels,
                               const GArray *locals, GArray *alerts) {
    monitor->start_s = start_s;
    monitor->end_s = end_s;
    if (isnan(monitor->since_s))
        monitor->since_s = start_s;
    for (guint i = 0; i < locals->len; i++)
        watch_cell(monitor, &g_array_index(locals, ThrongLocal, i));
    watch_runners(monitor, parcels);
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_close(&monitor->episodes[kind], end_s, false, alerts);
}

void throng_alert_monitor_interrupt(ThrongAlertMonitor *monitor, GArray *alerts) {
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_close(&monitor->episodes[kind], monitor->end_s, true, alerts);
    monitor->since_s = NAN;
}
