#include "pipeline/conclude.h"

#include "core/threads.h"
#include "pipeline/conclude_measures.h"
#include "pipeline/eye_level.h"
#include "scene/pace.h"

static bool check_pace(ThrongRun *run, G_GNUC_UNUSED const ThrongOptions *options, G_GNUC_UNUSED ThrongError *error) {
    char *doubt =
        run->trajectories && !run->simulated ? throng_pace_doubt(run->trajectories, run->camera.source) : NULL;
    if (doubt)
        g_ptr_array_add(run->warnings, doubt);
    return true;
}

/* With a larger share of their ends in mid-floor, tracks are pieces of ways, and tell nothing of trips. */
static const double MOST_LOOSE_ENDS = 0.4;
/* Tracks that hold this many times the people counted include many who are not there. */
static const double MOST_TRACKED_SHARE = 1.15;

/* Imported trajectories are taken to hold everyone. */
static bool count_imported(ThrongRun *run, G_GNUC_UNUSED const ThrongOptions *options, ThrongError *error) {
    if (run->input.is_video)
        return true;
    ThrongSweep sweep = {.tracks = run->trajectories};
    for (int frame = run->input.first_frame; frame <= run->input.last_frame; frame++) {
        throng_sweep_to(&sweep, frame);
        float count = (float)sweep.count;
        ThrongCountRow row = {frame, count, count, count,
                              throng_clock_time(throng_tracks_clock(run->trajectories), frame)};
        throng_spill_append(run->counts, &row, sizeof row);
    }
    throng_sweep_clear(&sweep);
    run->count_method = "the trajectories";
    return throng_spill_check(run->counts, error);
}

static bool find_flows(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    const char *no_motion = throng_tracks_count(run->trajectories) ? NULL : run->stages[THRONG_STAGE_SEGMENTS].skipped;
    if (no_motion || !run->field) {
        throng_run_skip(run, THRONG_STAGE_FLOWS, "%s", no_motion ? no_motion : "No one's movement was observed.");
        return true;
    }
    bool broken = throng_segments_count(run->segments) > 0 &&
                  (run->track_quality.loose_share > MOST_LOOSE_ENDS ||
                   throng_tracked_share(run->trajectories, run->field) > MOST_TRACKED_SHARE);
    ThrongFlowSettings settings = options->settings.flows;
    settings.conflict = options->settings.alerts.conflict;
    return throng_flows_find(&run->flows, run->field, broken ? NULL : run->trajectories, settings, error);
}

/* In order. A step is left out if its stage is skipped. */
static const struct {
    ThrongStage account;
    bool (*take)(ThrongRun *run, const ThrongOptions *options, ThrongError *error);
} STEPS[] = {
    {THRONG_STAGE_TRACKS, check_pace},
    {THRONG_STAGE_COUNTS, count_imported},
    {THRONG_STAGE_DECODE, throng_conclude_eye_level},
    {THRONG_STAGE_DECODE, throng_conclude_field},
    {THRONG_STAGE_FLOWS, find_flows},
    {THRONG_STAGE_GROUPS, throng_conclude_groups},
    {THRONG_STAGE_MEASURES, throng_conclude_measures},
};

bool throng_conclude(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        double started_s = throng_process_cpu_s();
        if (throng_run_has(run, STEPS[i].account) && !STEPS[i].take(run, options, error))
            return false;
        run->stages[STEPS[i].account].cpu_s += throng_process_cpu_s() - started_s;
    }
    return true;
}
