#include "pipeline/conclude_measures.h"
#include "measure/analysis.h"

#include "measure/track_field.h"

/* Tracks that hold fewer of the people than this would understate every density and count. */
static const double LEAST_TRACKED_SHARE = 0.7;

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

/* Of the time that people spent in the field. */
static double tracked_share(const ThrongRun *run) {
    double tracked_s = 0, seen_s = 0;
    for (int i = 0; i < throng_tracks_count(run->trajectories); i++)
        tracked_s += throng_tracks_peek(run->trajectories, i).count / throng_tracks_clock(run->trajectories).fps;
    for (int slice = 0; slice < throng_field_slices(run->field); slice++)
        seen_s += fmaxf(throng_field_people(run->field, slice), 0) * run->field->slice_s;
    return seen_s > 0 ? tracked_s / seen_s : 1;
}

bool throng_conclude_measures(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    if (!run->field) {
        throng_run_skip(run, THRONG_STAGE_MEASURES, "No one was observed.");
        return true;
    }
    bool by_tracks = run->trajectories && !run->tracks_have_gaps &&
                     (!run->input.is_video || tracked_share(run) >= LEAST_TRACKED_SHARE);
    if (run->trajectories && !by_tracks && !run->tracks_have_gaps && run->site.zone_count + run->site.line_count > 0)
        throng_run_warn(run,
                        "The tracks hold only %.0f %% of the people seen, so zones and lines are measured from "
                        "the crowd's density and motion instead.",
                        100 * tracked_share(run));
    ThrongMeasureInput input = {
        .field = run->field,
        .trajectories = by_tracks ? run->trajectories : NULL,
        .site = &run->site,
        .start_s = run->input.start_s,
        .end_s = run->input.end_s + 1 / run->input.fps,
        .through_camera = run->input.is_video,
        .settings = options->settings.measures,
        .alert_settings = options->settings.alerts,
    };
    run->measures = throng_measure(&input, &run->alerts, run->warnings, error);
    return run->measures;
}
