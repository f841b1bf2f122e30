#include "measure/track_field.h"

#include "core/statistics.h"

static const double CELL_M = 0.5;
static const double SLICE_S = 0.5;
/* No one walks through a cell in less, so frames in between add nothing. */
static const double SAMPLE_STEP_S = 0.2;

/* Positions further from the bulk than its size and this margin are strays, which must not coarsen the grid. */
static const double STRAY_SHARE = 0.02, STRAY_MARGIN_M = 30;
static const double COARSE_CELL_M = 2;

enum {
    PROBES_A_TRACK = 8
};

int throng_half_window(double window_s, double fps) {
    return (int)CLAMP(round(window_s * fps / 2), 1, 1e6);
}

static void trim_to_bulk(GArray *values, double *low, double *high) {
    double from = throng_values_quantile(values, STRAY_SHARE), to = throng_values_quantile(values, 1 - STRAY_SHARE);
    double margin = to - from + STRAY_MARGIN_M;
    *low = MAX(*low, from - margin);
    *high = MIN(*high, to + margin);
}

static ThrongGrid grid_for(const ThrongTracks *trajectories) {
    ThrongPoint low, high;
    throng_tracks_extent(trajectories, &low, &high);
    ThrongGrid whole = throng_grid_covering(low, high, CELL_M);
    if (whole.cell_m <= COARSE_CELL_M)
        return whole;
    g_autoptr(GArray) xs = throng_values_new();
    g_autoptr(GArray) ys = throng_values_new();
    for (int i = 0; i < throng_tracks_count(trajectories); i++) {
        ThrongTrack track = throng_tracks_load(trajectories, i);
        for (int k = track.count / (2 * PROBES_A_TRACK); k < track.count; k += track.count / PROBES_A_TRACK + 1) {
            throng_values_add(xs, track.at[k].x);
            throng_values_add(ys, track.at[k].y);
        }
        throng_track_clear(&track);
    }
    trim_to_bulk(xs, &low.x, &high.x);
    trim_to_bulk(ys, &low.y, &high.y);
    return throng_grid_covering(low, high, CELL_M);
}

static void add_present(const ThrongSweep *sweep, int frame, int half_window, float weight, GArray *parcels) {
    double fps = throng_tracks_clock(sweep->tracks).fps;
    guint before = parcels->len;
    g_array_set_size(parcels, before + sweep->count);
    for (int i = 0; i < sweep->count; i++) {
        const ThrongTrack *track = &sweep->present[i];
        ThrongPoint velocity = throng_track_velocity(track, frame, half_window, fps);
        g_array_index(parcels, ThrongParcel, before + i) =
            (ThrongParcel){track->at[frame - track->first_frame], (float)velocity.x, (float)velocity.y, weight, 0};
    }
}

ThrongField *throng_track_field(const ThrongTracks *trajectories, int first_frame, int last_frame,
                                double speed_window_s) {
    return throng_track_field_on(grid_for(trajectories), trajectories, first_frame, last_frame, speed_window_s);
}

ThrongField *throng_track_field_on(ThrongGrid grid, const ThrongTracks *trajectories, int first_frame, int last_frame,
                                   double speed_window_s) {
    ThrongClock clock = throng_tracks_clock(trajectories);
    int slice_frames = (int)CLAMP(round(SLICE_S * clock.fps), 1, 1e6);
    int half_window = throng_half_window(speed_window_s, clock.fps);
    ThrongField *field = throng_field_new(grid, throng_clock_time(clock, first_frame), slice_frames / clock.fps);
    g_autoptr(GArray) parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel));
    ThrongSweep sweep = {.tracks = trajectories};
    for (int first = first_frame; first <= last_frame; first += slice_frames) {
        int frames = MIN(slice_frames, last_frame - first + 1);
        int samples = (int)MIN(frames, ceil(frames / clock.fps / SAMPLE_STEP_S));
        g_array_set_size(parcels, 0);
        for (int sample = 0; sample < samples; sample++) {
            int frame = first + (2 * sample + 1) * frames / (2 * samples);
            throng_sweep_to(&sweep, frame);
            add_present(&sweep, frame, half_window, 1.0F / (float)samples, parcels);
        }
        throng_field_append(field, (const ThrongParcel *)parcels->data, (int)parcels->len);
    }
    throng_sweep_clear(&sweep);
    return field;
}
