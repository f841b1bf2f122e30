#include "run/run.h"

const char *throng_stage_name(ThrongStage stage) {
    static const char *const names[THRONG_STAGE_COUNT] = {
        "decode", "survey", "foreground", "flow",     "segments", "counts",
        "flows",  "tracks", "groups",     "measures", "report",
    };
    return names[stage];
}

ThrongRun *throng_run_new(void) {
    ThrongRun *run = g_new0(ThrongRun, 1);
    run->settings = g_ptr_array_new_with_free_func(g_free);
    run->warnings = g_ptr_array_new_with_free_func(g_free);
    run->counts = throng_spill_new();
    run->spotted = g_array_new(FALSE, FALSE, sizeof(ThrongSpotted));
    run->absences = g_array_new(FALSE, FALSE, sizeof(ThrongAbsence));
    return run;
}

void throng_run_warn(ThrongRun *run, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_ptr_array_add(run->warnings, g_strdup_vprintf(format, values));
    va_end(values);
}

void throng_run_stopped(ThrongRun *run, const char *format, ...) {
    va_list values;
    va_start(values, format);
    run->partial = g_strdup_vprintf(format, values);
    va_end(values);
    g_ptr_array_insert(run->warnings, 0, g_strconcat("This run is partial. ", run->partial, NULL));
}

const char *throng_run_partial(const ThrongRun *run) {
    return run->partial;
}

const char *throng_run_folder(const ThrongRun *run) {
    return run->folder;
}

void throng_run_skip(ThrongRun *run, ThrongStage stage, const char *format, ...) {
    if (run->stages[stage].skipped)
        return;
    va_list values;
    va_start(values, format);
    run->stages[stage].skipped = g_strdup_vprintf(format, values);
    va_end(values);
}

void throng_run_skip_tracks(ThrongRun *run, const char *reason) {
    throng_tracks_free(g_steal_pointer(&run->boxes));
    throng_tracks_free(g_steal_pointer(&run->trajectories));
    throng_run_skip(run, THRONG_STAGE_TRACKS, "%s", reason);
    throng_run_skip(run, THRONG_STAGE_GROUPS, "Groups are found in tracks, and there are none.");
}

GDateTime *throng_run_clock(const ThrongRun *run, double time_s) {
    g_autoptr(GDateTime) start =
        run->input.start_time ? g_date_time_new_from_iso8601(run->input.start_time, NULL) : NULL;
    return start ? g_date_time_add_seconds(start, time_s) : NULL;
}

ThrongPoint throng_run_shake(const ThrongRun *run, int frame) {
    ThrongPoint shake = {0, 0};
    int count = run->shakes ? throng_spill_count(run->shakes, ThrongPoint) : 0;
    if (count > 0)
        throng_spill_get(run->shakes, CLAMP(frame - run->input.first_frame, 0, count - 1), &shake);
    return shake;
}

void throng_audited_frame_clear(ThrongAuditedFrame *audited) {
    throng_picture_clear(&audited->still.picture);
    g_clear_pointer(&audited->heads, g_array_unref);
}

void throng_run_free(ThrongRun *run) {
    if (!run)
        return;
    g_free(run->partial);
    g_free(run->folder);
    g_free(run->input.path);
    g_free(run->input.format);
    g_free(run->input.start_time);
    g_ptr_array_unref(run->settings);
    g_ptr_array_unref(run->warnings);
    for (int stage = 0; stage < THRONG_STAGE_COUNT; stage++)
        g_free(run->stages[stage].skipped);
    throng_site_clear(&run->site);
    throng_spill_free(run->shakes);
    throng_tracks_free(run->boxes);
    throng_tracks_free(run->trajectories);
    throng_spill_free(run->counts);
    g_array_unref(run->spotted);
    g_array_unref(run->absences);
    throng_field_free(run->field);
    throng_segments_free(run->segments);
    throng_flows_clear(&run->flows);
    throng_groups_clear(&run->groups);
    throng_measures_free(run->measures);
    throng_alerts_clear(&run->alerts);
    throng_simulated_free(run->simulated);
    throng_picture_clear(&run->busiest.picture);
    for (int i = 0; i < THRONG_AUDITED_FRAMES; i++)
        throng_audited_frame_clear(&run->audited[i]);
    throng_stills_free(run->stills);
    throng_picture_clear(&run->empty);
    g_free(run);
}
