#include "support/walks.h"
#include "measure/analysis.h"

#include "measure/track_field.h"
#include "support/check.h"

int walks_open(void **state) {
    Walks *walks = *state = g_new0(Walks, 1);
    walks->tracks = throng_tracks_new(THRONG_GROUND, (ThrongClock){WALK_FPS, 0});
    walks->random = g_rand_new_with_seed(1);
    walks->warnings = g_ptr_array_new_with_free_func(g_free);
    return 0;
}

int walks_close(void **state) {
    Walks *walks = *state;
    throng_tracks_free(walks->tracks);
    g_rand_free(walks->random);
    throng_field_free(walks->field);
    throng_measures_free(walks->measures);
    throng_alerts_clear(&walks->alerts);
    g_ptr_array_unref(walks->warnings);
    g_free(walks);
    return 0;
}

int walk(Walks *walks, double start_s, double end_s, Way *way, const double *values) {
    ThrongTrack track = {.id = throng_tracks_count(walks->tracks) + 1, .first_frame = (int)lround(start_s * WALK_FPS)};
    track.count = (int)lround(end_s * WALK_FPS) - track.first_frame + 1;
    g_autofree ThrongPoint *at = track.at = g_new(ThrongPoint, track.count);
    for (int i = 0; i < track.count; i++) {
        at[i] = way((double)(track.first_frame + i) / WALK_FPS, values);
        at[i].x += walks->jitter_m * g_rand_double_range(walks->random, -1, 1);
        at[i].y += walks->jitter_m * g_rand_double_range(walks->random, -1, 1);
    }
    throng_tracks_add(walks->tracks, &track);
    return track.id;
}

/* `values` is the number of stops, and then the stops. */
static ThrongPoint between_stops(double time_s, const double *values) {
    const double *from = values + 1;
    for (int left = (int)values[0]; left > 2 && from[3] < time_s; left--)
        from += 3;
    return throng_between((ThrongPoint){from[1], from[2]}, (ThrongPoint){from[4], from[5]},
                          (time_s - from[0]) / (from[3] - from[0]));
}

int walk_stops(Walks *walks, const double (*stops)[3], int count) {
    g_autofree double *values = g_new(double, 1 + 3 * count);
    values[0] = count;
    memcpy(values + 1, stops, count * sizeof *stops);
    return walk(walks, stops[0][0], stops[count - 1][0], between_stops, values);
}

void walks_finish(Walks *walks) {
    if (walks->field)
        return;
    ThrongError error;
    assert_true(throng_tracks_finish(walks->tracks, &error));
    int last = throng_tracks_last_frame(walks->tracks);
    walks->field = throng_track_field(walks->tracks, 0, last, throng_measure_defaults().speed_window_s);
    walks->input = (ThrongMeasureInput){
        .field = walks->field,
        .trajectories = walks->tracks,
        .site = &walks->site,
        .end_s = (last + 1.0) / WALK_FPS,
        .settings = throng_measure_defaults(),
        .alert_settings = throng_alert_defaults(),
    };
}

const ThrongMeasures *walks_measure(Walks *walks) {
    walks_finish(walks);
    throng_measures_free(walks->measures);
    throng_alerts_clear(&walks->alerts);
    g_ptr_array_set_size(walks->warnings, 0);
    ThrongError error;
    walks->measures = throng_measure(&walks->input, &walks->alerts, walks->warnings, &error);
    assert_non_null(walks->measures);
    return walks->measures;
}

const ThrongMeasures *walks_measure_field(Walks *walks) {
    walks_finish(walks);
    walks->input.trajectories = NULL;
    return walks_measure(walks);
}

void walks_blind(Walks *walks, double start_s, double end_s) {
    walks_finish(walks);
    for (int slice = 0; slice < throng_field_slices(walks->field); slice++)
        if (throng_field_time(walks->field, slice) > start_s && throng_field_time(walks->field, slice) < end_s)
            throng_field_rescale(walks->field, slice, NAN);
}

void walks_view_up_to(Walks *walks, double x) {
    walks_finish(walks);
    walks->input.through_camera = true;
    for (int cell = 0; cell < throng_grid_size(&walks->field->grid); cell++)
        walks->field->in_view[cell] = throng_grid_centre(&walks->field->grid, cell).x < x;
}

const char *walks_warnings(const Walks *walks) {
    static char text[4096];
    text[0] = 0;
    for (guint i = 0; i < walks->warnings->len; i++) {
        g_strlcat(text, walks->warnings->pdata[i], sizeof text);
        g_strlcat(text, "\n", sizeof text);
    }
    return text;
}
