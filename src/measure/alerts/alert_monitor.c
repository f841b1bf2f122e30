#include "measure/alerts/alert_monitor.h"

#include "measure/alerts/runners.h"

static const double QUIET_S = 5;
static const double GAP_M = 3;

static const float WAVE_DENSITY_PER_M2 = 1.5F;
static const float HALTED_M_S = 0.15F, GOING_M_S = 0.3F;
static const double PHASE_S = 1; /* the shortest halt or advance */
static const double LONGEST_PHASE_S = 60;
static const double THINNED_S = 3; /* a crowd that is gone for this long is another when it returns */

/* A crowd stands still if it gets no further than the first, and its people sway at less than GOING_M_S. */
static const float STANDSTILL_M_S = 0.1F;
/* Less than this is the fringe of someone further away. */
static const float SOMEONE_PER_M2 = 0.3F;
static const double INSTANT_S = 1e-6;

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

struct ThrongAlertMonitor {
    ThrongGrid grid;
    ThrongAlertSettings settings;
    ThrongEpisodes episodes[THRONG_ALERT_KINDS];
    Waves *waves;
    ThrongRunners runners;
    ThrongPeriod slice;
    double since_s; /* when the observation last began */
};

ThrongAlertMonitor *throng_alert_monitor_new(ThrongGrid grid, ThrongAlertSettings settings) {
    ThrongAlertMonitor *monitor = g_new(ThrongAlertMonitor, 1);
    *monitor = (ThrongAlertMonitor){
        .grid = grid, .settings = settings, .waves = g_new0(Waves, throng_grid_size(&grid)), .slice.end_s = -INFINITY};
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        monitor->episodes[kind] =
            (ThrongEpisodes){kind, settings.hold_s, QUIET_S, MAX(GAP_M, 1.5 * grid.cell_m), NULL, 0};
    monitor->episodes[THRONG_ALERT_STOP_AND_GO].hold_s = 0;
    monitor->episodes[THRONG_ALERT_STOP_AND_GO].quiet_s = LONGEST_PHASE_S;
    monitor->episodes[THRONG_ALERT_RUNNING].gap_m = INFINITY;
    monitor->episodes[THRONG_ALERT_STANDSTILL].hold_s = settings.standstill_s;
    return monitor;
}

void throng_alert_monitor_regrid(ThrongAlertMonitor *monitor, ThrongGrid grid) {
    g_free(monitor->waves);
    monitor->waves = g_new0(Waves, throng_grid_size(&grid));
    monitor->grid = grid;
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_lose_places(&monitor->episodes[kind]);
}

void throng_alert_monitor_change_model(ThrongAlertMonitor *monitor) {
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        if (kind != THRONG_ALERT_RUNNING)
            throng_episodes_change_model(&monitor->episodes[kind], monitor->slice.end_s);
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
        ThrongExceedance exceedance = {throng_grid_centre(&monitor->grid, cell), value, threshold, since_s};
        throng_episodes_add(&monitor->episodes[kind], exceedance, monitor->slice);
    }
}

static void watch_waves(ThrongAlertMonitor *monitor, const ThrongLocal *local) {
    Waves *waves = &monitor->waves[local->cell];
    if (waves->crowded_until_s <= monitor->since_s || monitor->slice.start_s - waves->crowded_until_s > THINNED_S)
        *waves = (Waves){0};
    waves->crowded_until_s = monitor->slice.end_s;
    Phase trend = local->speed < HALTED_M_S ? HALTED : local->drift > GOING_M_S ? GOING : UNCLEAR;
    if (trend != waves->trend) {
        waves->trend = trend;
        waves->trend_since_s = monitor->slice.start_s;
    }
    /* Slices are only about half a second long. */
    if (trend == UNCLEAR || trend == waves->phase || monitor->slice.end_s - waves->trend_since_s < 0.8 * PHASE_S)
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
    double now_s = monitor->slice.start_s;
    check(monitor, THRONG_ALERT_DENSITY, local->cell, local->density, settings->density_per_m2, now_s);
    if (local->least_density >= settings->turbulence_density_per_m2)
        check(monitor, THRONG_ALERT_TURBULENCE, local->cell, local->pressure, settings->pressure_per_s2, now_s);
    if (local->drift < STANDSTILL_M_S && local->speed < GOING_M_S)
        check(monitor, THRONG_ALERT_STANDSTILL, local->cell, local->density, settings->standstill_density_per_m2,
              now_s);
    if (local->density >= WAVE_DENSITY_PER_M2)
        watch_waves(monitor, local);
}

/* A conflict raises an alert where the walkers are dense and most of a parcel is opposed. */
static void watch_conflicts(ThrongAlertMonitor *monitor, const GArray *parcels, const GArray *locals) {
    double threshold = monitor->settings.conflict_density_per_m2;
    const ThrongLocal *first = (const ThrongLocal *)locals->data;
    guint dense = 0;
    while (dense < locals->len && !(first[dense].walkers >= threshold))
        dense++;
    if (dense == locals->len)
        return;
    g_autoptr(GArray) opposed = g_array_new(FALSE, FALSE, sizeof(ThrongOpposed));
    throng_contacts_find(parcels, &monitor->grid, monitor->settings.conflict, opposed);
    g_autofree bool *in_contact = g_new0(bool, throng_grid_size(&monitor->grid));
    for (guint i = 0; i < opposed->len; i++) {
        ThrongOpposed part = g_array_index(opposed, ThrongOpposed, i);
        const ThrongParcel *parcel = &g_array_index(parcels, ThrongParcel, part.parcel);
        int cell = throng_grid_cell(&monitor->grid, parcel->at);
        if (cell >= 0 && part.people > parcel->people / 2)
            in_contact[cell] = true;
    }
    for (const ThrongLocal *local = first + dense; local < first + locals->len; local++)
        if (in_contact[local->cell])
            check(monitor, THRONG_ALERT_CONFLICT, local->cell, local->walkers, threshold, monitor->slice.start_s);
}

/* Every alert but high density needs the crowd's motion, and turbulence needs some seconds of it. */
static bool is_undecided(ThrongAlertKind kind, const ThrongLocal *local, const ThrongAlertSettings *settings) {
    const double least_density[THRONG_ALERT_KINDS] = {
        [THRONG_ALERT_DENSITY] = INFINITY,
        [THRONG_ALERT_CONFLICT] = settings->conflict_density_per_m2,
        [THRONG_ALERT_TURBULENCE] = settings->turbulence_density_per_m2,
        [THRONG_ALERT_STOP_AND_GO] = WAVE_DENSITY_PER_M2,
        [THRONG_ALERT_RUNNING] = SOMEONE_PER_M2,
        [THRONG_ALERT_STANDSTILL] = settings->standstill_density_per_m2,
    };
    return isnan(kind == THRONG_ALERT_TURBULENCE ? local->pressure : local->speed) &&
           local->density >= least_density[kind];
}

void throng_alert_monitor_push(ThrongAlertMonitor *monitor, ThrongPeriod slice, const GArray *parcels,
                               const GArray *locals, GArray *alerts) {
    if (slice.start_s > monitor->slice.end_s + INSTANT_S)
        monitor->since_s = slice.start_s;
    monitor->slice = slice;
    for (guint i = 0; i < locals->len; i++)
        watch_cell(monitor, &g_array_index(locals, ThrongLocal, i));
    watch_conflicts(monitor, parcels, locals);
    ThrongExceedance running;
    if (throng_runners_push(&monitor->runners, parcels, slice, &monitor->settings, &running))
        throng_episodes_add(&monitor->episodes[THRONG_ALERT_RUNNING], running, slice);
    ThrongSliceEvidence evidence = {slice, &monitor->grid, locals, is_undecided, &monitor->settings};
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_advance(&monitor->episodes[kind], &evidence, alerts);
}

void throng_alert_monitor_cut_short(ThrongAlertMonitor *monitor, GArray *alerts) {
    for (int kind = 0; kind < THRONG_ALERT_KINDS; kind++)
        throng_episodes_cut_short(&monitor->episodes[kind], alerts);
}
