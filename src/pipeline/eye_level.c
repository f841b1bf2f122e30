#include "pipeline/eye_level.h"

#include "flow/segments/footing.h"
#include "measure/track_field.h"

static const double LOWEST_CAMERA_M = 2 * THRONG_CHEST_M;

static bool was_observed(const ThrongField *field, double time_s) {
    double slice = CLAMP((time_s - field->start_s) / field->slice_s, 0, throng_field_slices(field) - 1);
    return !isnan(throng_field_people(field, (int)slice));
}

bool throng_conclude_eye_level(ThrongRun *run, const ThrongOptions *options, ThrongError *error) {
    if (!run->field || !run->input.is_video || !(throng_camera_height(&run->camera) < LOWEST_CAMERA_M))
        return true;
    const char *reason = "The camera is too low to tell from the picture's motion where on the ground people are.";
    throng_run_skip(run, THRONG_STAGE_SEGMENTS, "%s", reason);
    throng_segments_free(g_steal_pointer(&run->segments));
    ThrongField *seen = run->field;
    if (!throng_tracks_count(run->trajectories)) {
        for (int slice = 0; slice < throng_field_slices(seen); slice++)
            throng_field_rescale(seen, slice, NAN);
        return true;
    }
    ThrongClock clock = throng_tracks_clock(run->trajectories);
    run->field = throng_track_field(
        run->trajectories, (int)lround(run->input.start_s * clock.fps) + clock.frame_at_zero,
        (int)lround(run->input.end_s * clock.fps) + clock.frame_at_zero, options->settings.measures.speed_window_s);
    for (int slice = 0; slice < throng_field_slices(run->field); slice++)
        if (!was_observed(seen, throng_field_time(run->field, slice)))
            throng_field_rescale(run->field, slice, NAN);
    throng_field_free(seen);
    return throng_field_check(run->field, error);
}
