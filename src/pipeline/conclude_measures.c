#include "pipeline/conclude_measures.h"
#include "measure/analysis.h"

#include "measure/track_field.h"

bool throng_conclude_field(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    if (run->field || run->input.is_video || !throng_tracks_count(run->trajectories))
        return true;
    run->field = throng_track_field(run->trajectories, run->input.first_frame, run->input.last_frame,
                                    options->settings.measures.speed_window_s);
    return throng_field_check(run->field, error);
}

bool throng_conclude_groups(ThrongRun *run, const ThrongOptions *options, G_GNUC_UNUSED ThrongError *error) {
    if (run->simulated)
        run->groups = throng_simulated_groups(run->simulated, run->trajectories);
    else if (run->trajectories)
        run->groups = throng_groups_find(run->trajectories, options->settings.groups);
    else
        throng_run_skip(run, THRONG_STAGE_GROUPS, "Groups need tracks, and there are none.");
    return true;
}

bool throng_conclude_measures(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    if (!run->field) {
        throng_run_skip(run, THRONG_STAGE_MEASURES, "No one was observed.");
        return true;
    }
    ThrongModelLimits limits =
        run->simulated ? throng_simulated_outcome(run->simulated, 0)->limits : (ThrongModelLimits){0};
    ThrongMeasureInput input = {
        .field = run->field,
        .trajectories = run->trajectories,
        .site = &run->site,
        .start_s = run->input.start_s,
        .end_s = run->input.end_s + 1 / run->input.fps,
        .through_camera = run->input.is_video,
        .most_per_m2 = limits.most_per_m2,
        .settings = options->settings.measures,
        .alert_settings = options->settings.alerts,
    };
    input.alert_settings.pressure_per_s2 += limits.pressure_noise_per_s2;
    run->measures = throng_measure(&input, &run->alerts, run->warnings, error);
    return run->measures;
}
