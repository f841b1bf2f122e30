#include "fit/validate/excerpt.h"
#include "measure/analysis.h"

#include "measure/track_field.h"

static const double FPS = 4;
/* Speeds are taken over two strides, because real heads sway and simulated ones do not. */
static const double SPEED_WINDOW_S = 2;
static const double INSTANT = 1e-6;

static int last_frame_of(const ThrongWindow *window) {
    return (int)ceil((window->period.end_s - window->period.start_s) * FPS - INSTANT) - 1;
}

/* `first_s` is the time of the track's first sample on the excerpt's clock. */
static void resample(const ThrongTrack *track, double first_s, double fps, const ThrongWindow *window,
                     ThrongTracks *into) {
    double from = MAX(ceil(first_s * FPS - INSTANT), 0);
    double to = MIN(floor((first_s + (track->count - 1) / fps) * FPS + INSTANT), last_frame_of(window));
    if (from > to)
        return;
    int count = (int)(to - from) + 1, first = count, last = -1;
    g_autofree ThrongPoint *places = g_new(ThrongPoint, count);
    for (int i = 0; i < count; i++) {
        double sample = CLAMP(((from + i) / FPS - first_s) * fps, 0, track->count - 1);
        int before = (int)sample;
        places[i] = throng_between(track->at[before], track->at[MIN(before + 1, track->count - 1)], sample - before);
        if (throng_window_sees(window, places[i])) {
            first = MIN(first, i);
            last = i;
        }
    }
    if (first <= last)
        throng_tracks_add(into, &(ThrongTrack){.id = track->id,
                                               .first_frame = (int)from + first,
                                               .count = last - first + 1,
                                               .at = places + first});
}

/* Each track from where it comes into the window until it last is there. NULL on failure. */
static ThrongTracks *excerpt_tracks(const ThrongSubject *subject, const ThrongWindow *window, ThrongPeopleChoice people,
                                    ThrongError *error) {
    const ThrongTracks *all = subject->run->trajectories;
    ThrongTracks *tracks = throng_tracks_new(THRONG_GROUND, (ThrongClock){FPS, 0});
    for (int i = 0; i < throng_tracks_count(all); i++) {
        if (!throng_people_include(people, i))
            continue;
        ThrongClock clock = throng_tracks_clock(all);
        ThrongTrack track = throng_tracks_load(all, i);
        double first_s = throng_clock_time(clock, track.first_frame) + subject->shift_s - window->period.start_s;
        resample(&track, first_s, clock.fps, window, tracks);
        throng_track_clear(&track);
    }
    if (throng_tracks_finish(tracks, error))
        return tracks;
    throng_tracks_free(tracks);
    return NULL;
}

static bool is_blind(const ThrongWindow *window, ThrongPart part, double time_s) {
    int block =
        (int)CLAMP(time_s / (window->period.end_s - window->period.start_s) * THRONG_BLOCKS, 0, THRONG_BLOCKS - 1);
    return !(part.blocks >> block & 1) || throng_window_is_blind(window, time_s);
}

/* The part of a field that is in the window. `shift_s` takes its times to the excerpt's. */
static ThrongField *cut_field(const ThrongField *whole, double shift_s, const ThrongWindow *window, ThrongPart part) {
    double length_s = window->period.end_s - window->period.start_s;
    ThrongField *field = throng_field_new(window->grid, 0, whole->slice_s);
    memcpy(field->in_view, window->in_view, throng_grid_size(&window->grid) * sizeof(bool));
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    for (int slice = 0; throng_field_time(field, slice) < length_s; slice++) {
        double time_s = throng_field_time(field, slice);
        bool observed = throng_field_observed_at(whole, time_s - shift_s) && !is_blind(window, part, time_s);
        guint kept = 0;
        if (observed)
            throng_field_parcels(whole, throng_field_slice_holding(whole, time_s - shift_s), parcels);
        for (guint i = 0; observed && i < parcels->len; i++)
            if (throng_window_sees(window, g_array_index(parcels, ThrongParcel, i).at))
                g_array_index(parcels, ThrongParcel, kept++) = g_array_index(parcels, ThrongParcel, i);
        throng_field_append(field, (const ThrongParcel *)parcels->data, (int)kept);
        if (!observed)
            throng_field_rescale(field, slice, NAN);
    }
    return field;
}

static bool fill(ThrongRun *excerpt, const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part,
                 ThrongError *error) {
    if (!window->by_tracks && subject->run->input.is_video) {
        excerpt->field = cut_field(subject->run->field, subject->shift_s - window->period.start_s, window, part);
        return throng_field_check(subject->run->field, error);
    }
    excerpt->trajectories = excerpt_tracks(subject, window, part.people, error);
    if (!excerpt->trajectories)
        return false;
    ThrongField *whole =
        throng_track_field_on(window->grid, excerpt->trajectories, 0, last_frame_of(window), SPEED_WINDOW_S);
    excerpt->field = cut_field(whole, 0, window, part);
    bool sound = throng_field_check(whole, error);
    throng_field_free(whole);
    if (!window->by_tracks)
        g_clear_pointer(&excerpt->trajectories, throng_tracks_free);
    return sound;
}

static bool measure(ThrongRun *excerpt, const ThrongWindow *window, ThrongError *error) {
    ThrongMeasureInput input = {.field = excerpt->field,
                                .trajectories = excerpt->trajectories,
                                .site = &excerpt->site,
                                .end_s = excerpt->input.end_s + 1 / FPS,
                                .through_camera = window->partial,
                                .settings = throng_measure_defaults(),
                                .alert_settings = throng_alert_defaults()};
    input.settings.speed_window_s = SPEED_WINDOW_S;
    excerpt->measures = throng_measure(&input, NULL, excerpt->warnings, error);
    return excerpt->measures;
}

ThrongRun *throng_excerpt_new(const ThrongSubject *subject, const ThrongWindow *window, ThrongPart part,
                              ThrongError *error) {
    ThrongRun *excerpt = throng_run_new();
    int last = last_frame_of(window);
    excerpt->input = (ThrongInput){.fps = FPS, .last_frame = last, .end_s = last / FPS};
    ThrongSite site = window->site;
    if (!window->rules.same_place)
        site.walkable_wkt = subject->run->site.walkable_wkt;
    excerpt->site = throng_site_copy(&site);
    if (fill(excerpt, subject, window, part, error) && measure(excerpt, window, error))
        return excerpt;
    throng_run_free(excerpt);
    return NULL;
}
