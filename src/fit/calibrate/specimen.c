#include "fit/calibrate/specimen.h"

#include "fit/validate/trips.h"

static ThrongPart part_for(ThrongUse use) {
    static const unsigned BLOCKS[THRONG_USES] = {THRONG_ALL_BLOCKS, THRONG_ALL_BLOCKS & ~THRONG_HELD_OUT_BLOCKS,
                                                 THRONG_HELD_OUT_BLOCKS};
    return (ThrongPart){BLOCKS[use], THRONG_EVERYONE};
}

ThrongSubject throng_specimen_subject(const ThrongScenario *scenario, const ThrongRun *run, const char *name) {
    const ThrongOrigin *origin = &scenario->origin;
    bool is_derived = origin->end_s > origin->start_s;
    return (ThrongSubject){.run = run,
                           .name = name,
                           .shift_s = is_derived ? origin->start_s : 0,
                           .demand_end_s = is_derived ? origin->end_s : INFINITY};
}

static bool can_run(const ThrongSpecimen *specimen, const char *name, ThrongError *error) {
    ThrongError cause;
    ThrongSimSetup setup = {.scenario = specimen->scenario, .settings = specimen->settings, .unrecorded = true};
    g_autoptr(ThrongSimulation) simulation = throng_sim_open(&setup, &cause);
    return simulation || throng_fail(error, "%s: %s", name, cause.message);
}

bool throng_specimen_open(ThrongSpecimen *specimen, const char *name, double gate_m, ThrongError *error) {
    if (!can_run(specimen, name, error))
        return false;
    /* Before there is a simulated run, the scenario's floor and duration say what one will cover. */
    const ThrongRun planned = {.input = {.fps = INFINITY, .end_s = specimen->scenario->duration_s},
                               .site = specimen->scenario->site,
                               .field = specimen->observed->run->field};
    ThrongSubject both[] = {*specimen->observed, throng_specimen_subject(specimen->scenario, &planned, name)};
    ThrongWindow *window = throng_window_new(both, 2, (ThrongWindowRules){{-INFINITY, INFINITY}, gate_m, true}, error);
    if (!window)
        return false;
    window->reference = specimen->observed;
    specimen->window = window;
    specimen->gate_m = gate_m;
    throng_trips_find_gates(window, &specimen->observed, 1);
    for (ThrongUse use = 0; use < THRONG_USES; use++) {
        specimen->portraits[use] =
            throng_portrait_new(specimen->observed, window, part_for(use), THRONG_FOR_FITTING, error);
        if (!specimen->portraits[use])
            return false;
    }
    specimen->doubts = throng_portrait_doubts(specimen->portraits[THRONG_USE_ALL], window, THRONG_FOR_FITTING, error);
    return specimen->doubts;
}

void throng_specimen_clear(ThrongSpecimen *specimen) {
    g_clear_pointer(&specimen->window, throng_window_free);
    g_clear_pointer(&specimen->doubts, g_array_unref);
    for (ThrongUse use = 0; use < THRONG_USES; use++)
        g_clear_pointer(&specimen->portraits[use], g_array_unref);
}

GArray *throng_specimen_simulate(const ThrongSpecimen *specimen, const ThrongSimSettings *settings, ThrongUse use,
                                 bool to_the_end, bool *stalled, ThrongError *error) {
    ThrongRun run = {0};
    ThrongSubject subject = throng_specimen_subject(specimen->scenario, &run, NULL);
    ThrongSimSetup setup = {.scenario = specimen->scenario,
                            .settings = *settings,
                            .until_s = to_the_end ? 0 : specimen->window->period.end_s - subject.shift_s};
    ThrongOutcome outcome = {0};
    bool ran = throng_sim_run(&setup, &outcome, &run.trajectories, error);
    *stalled = outcome.end == THRONG_END_STALLED;
    throng_outcome_clear(&outcome);
    GArray *portrait =
        ran ? throng_portrait_new(&subject, specimen->window, part_for(use), THRONG_FOR_FITTING, error) : NULL;
    throng_tracks_free(run.trajectories);
    return portrait;
}
