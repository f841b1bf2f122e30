#include "fit/calibrate/verdict.h"

#include "core/threads.h"
#include "fit/validate/findings.h"

enum {
    SEEDS = 5
};

typedef struct {
    const ThrongSpecimen *specimen;
    const ThrongSimSettings *settings;
    ThrongRun runs[SEEDS];
    ThrongSubject subjects[1 + SEEDS];
    ThrongError errors[SEEDS];
} Hearing;

static void simulate_seed(void *shared, int index) {
    Hearing *hearing = shared;
    const ThrongScenario *scenario = hearing->specimen->scenario;
    ThrongRun *run = &hearing->runs[index];
    ThrongSimSetup setup = {.scenario = scenario, .settings = *hearing->settings};
    setup.settings.simulation.seed += index;
    ThrongOutcome outcome;
    if (throng_sim_run(&setup, &outcome, &run->trajectories, &hearing->errors[index])) {
        run->input = (ThrongInput){.fps = throng_tracks_clock(run->trajectories).fps,
                                   .last_frame = throng_tracks_last_frame(run->trajectories),
                                   .end_s = outcome.end_s};
        run->site = scenario->site;
        run->field = hearing->specimen->observed->run->field;
        ThrongSubject *subject = &hearing->subjects[1 + index];
        *subject = throng_specimen_subject(scenario, run, "the simulation");
        subject->emptied = outcome.end == THRONG_END_EMPTIED;
        subject->stalled = outcome.end == THRONG_END_STALLED;
    }
    throng_outcome_clear(&outcome);
}

static bool compare(const Hearing *hearing, const ThrongValidationSettings *tolerances, int threads, GPtrArray *failed,
                    ThrongError *error) {
    for (int i = 0; i < SEEDS; i++) {
        if (!hearing->runs[i].trajectories) {
            *error = hearing->errors[i];
            return false;
        }
    }
    ThrongComparisonSetup setup = {.subjects = hearing->subjects,
                                   .reference_count = 1,
                                   .count = 1 + SEEDS,
                                   .judged = true,
                                   .period = {-INFINITY, INFINITY},
                                   .gate_m = hearing->specimen->gate_m,
                                   .settings = *tolerances,
                                   .threads = threads};
    g_autoptr(ThrongComparison) comparison = throng_comparison_new(&setup, error);
    if (comparison && comparison->stalled)
        g_ptr_array_add(failed, g_strdup("the simulation stalls"));
    for (guint i = 0; comparison && i < comparison->checks->len; i++) {
        const ThrongCheck *check = &g_array_index(comparison->checks, ThrongCheck, i);
        if (check->verdict == THRONG_VERDICT_FAIL)
            g_ptr_array_add(failed, g_strdup_printf("%s (%s)", throng_trait_words(check->reference).text,
                                                    throng_error_words(check->reference->kind, check->error).text));
    }
    return comparison;
}

bool throng_specimen_judge(const ThrongSpecimen *specimen, const ThrongSimSettings *settings,
                           const ThrongValidationSettings *tolerances, int threads, GPtrArray *failed,
                           ThrongError *error) {
    g_autofree Hearing *hearing = g_new0(Hearing, 1);
    hearing->specimen = specimen;
    hearing->settings = settings;
    hearing->subjects[0] = *specimen->observed;
    throng_for_each(threads, SEEDS, simulate_seed, hearing);
    bool judged = compare(hearing, tolerances, threads, failed, error);
    for (int i = 0; i < SEEDS; i++)
        throng_tracks_free(hearing->runs[i].trajectories);
    return judged;
}
