#include "core/tracks.h"

#include <stdlib.h>

#include "core/files/spill.h"

typedef struct {
    ThrongTrack track;
    int64_t offset;
} Entry;

struct ThrongTracks {
    ThrongTrackKind kind;
    ThrongClock clock;
    GArray *entries;
    ThrongSpill *samples;
    int first_frame, last_frame;
    ThrongPoint low, high;
};

ThrongPoint throng_track_velocity(const ThrongTrack *track, int frame, int half_window, double fps) {
    int index = frame - track->first_frame;
    int from = MAX(index - half_window, 0), to = MIN(index + half_window, track->count - 1);
    if (to <= from)
        return (ThrongPoint){NAN, NAN};
    return throng_scale(throng_subtract(track->at[to], track->at[from]), fps / (to - from));
}

void throng_track_clear(ThrongTrack *track) {
    g_free(track->samples);
    *track = (ThrongTrack){0};
}

static size_t samples_size(const ThrongTracks *tracks, const ThrongTrack *track) {
    return track->count * (tracks->kind == THRONG_GROUND ? sizeof(ThrongPoint) : sizeof(ThrongSighting));
}

ThrongTracks *throng_tracks_new(ThrongTrackKind kind, ThrongClock clock) {
    ThrongTracks *tracks = g_new(ThrongTracks, 1);
    *tracks = (ThrongTracks){
        .kind = kind,
        .clock = clock,
        .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
        .samples = throng_spill_new(),
        .last_frame = -1,
        .low = {INFINITY, INFINITY},
        .high = {-INFINITY, -INFINITY},
    };
    return tracks;
}

void throng_tracks_add(ThrongTracks *tracks, const ThrongTrack *track) {
    if (!tracks->entries->len || track->first_frame < tracks->first_frame)
        tracks->first_frame = track->first_frame;
    if (!tracks->entries->len || throng_track_last_frame(track) > tracks->last_frame)
        tracks->last_frame = throng_track_last_frame(track);
    for (int i = 0; tracks->kind == THRONG_GROUND && i < track->count; i++) {
        ThrongPoint at = track->at[i];
        tracks->low = (ThrongPoint){MIN(tracks->low.x, at.x), MIN(tracks->low.y, at.y)};
        tracks->high = (ThrongPoint){MAX(tracks->high.x, at.x), MAX(tracks->high.y, at.y)};
    }
    Entry entry = {*track, throng_spill_append(tracks->samples, track->samples, samples_size(tracks, track))};
    entry.track.samples = NULL;
    g_array_append_val(tracks->entries, entry);
}

static int by_id(const void *a, const void *b) {
    int first = ((const Entry *)a)->track.id, second = ((const Entry *)b)->track.id;
    return (first > second) - (first < second);
}

bool throng_tracks_finish(ThrongTracks *tracks, ThrongError *error) {
    g_array_sort(tracks->entries, by_id);
    return throng_spill_check(tracks->samples, error);
}

void throng_tracks_free(ThrongTracks *tracks) {
    if (!tracks)
        return;
    g_array_unref(tracks->entries);
    throng_spill_free(tracks->samples);
    g_free(tracks);
}

int throng_tracks_count(const ThrongTracks *tracks) {
    return tracks ? (int)tracks->entries->len : 0;
}

ThrongClock throng_tracks_clock(const ThrongTracks *tracks) {
    return tracks->clock;
}

int throng_tracks_first_frame(const ThrongTracks *tracks) {
    return tracks->first_frame;
}

int throng_tracks_last_frame(const ThrongTracks *tracks) {
    return tracks->last_frame;
}

void throng_tracks_extent(const ThrongTracks *tracks, ThrongPoint *low, ThrongPoint *high) {
    *low = tracks->low;
    *high = tracks->high;
}

int throng_tracks_find(const ThrongTracks *tracks, int id) {
    guint index = 0;
    return g_array_binary_search(tracks->entries, &(Entry){.track.id = id}, by_id, &index) ? (int)index : -1;
}

ThrongTrack throng_tracks_peek(const ThrongTracks *tracks, int index) {
    return g_array_index(tracks->entries, Entry, index).track;
}

ThrongTrack throng_tracks_load(const ThrongTracks *tracks, int index) {
    Entry entry = g_array_index(tracks->entries, Entry, index);
    size_t size = samples_size(tracks, &entry.track);
    entry.track.samples = g_malloc(size);
    throng_spill_read(tracks->samples, entry.offset, entry.track.samples, size);
    return entry.track;
}

static int by_arrival(const void *a, const void *b, void *tracks) {
    int first = throng_tracks_peek(tracks, *(const int *)a).first_frame;
    int second = throng_tracks_peek(tracks, *(const int *)b).first_frame;
    return (first > second) - (first < second);
}

static void admit(ThrongSweep *sweep, int index) {
    if (sweep->count == sweep->capacity) {
        sweep->capacity = 2 * sweep->capacity + 16;
        sweep->present = g_renew(ThrongTrack, sweep->present, sweep->capacity);
        sweep->indices = g_renew(int, sweep->indices, sweep->capacity);
    }
    sweep->present[sweep->count] = throng_tracks_load(sweep->tracks, index);
    sweep->indices[sweep->count++] = index;
}

void throng_sweep_to(ThrongSweep *sweep, int frame) {
    int total = throng_tracks_count(sweep->tracks);
    if (!sweep->arrivals && total) {
        sweep->arrivals = g_new(int, total);
        for (int i = 0; i < total; i++)
            sweep->arrivals[i] = i;
        g_qsort_with_data(sweep->arrivals, total, sizeof(int), by_arrival, (void *)sweep->tracks);
    }
    int kept = 0;
    for (int i = 0; i < sweep->count; i++) {
        if (throng_track_last_frame(&sweep->present[i]) < frame) {
            throng_track_clear(&sweep->present[i]);
        } else {
            sweep->present[kept] = sweep->present[i];
            sweep->indices[kept++] = sweep->indices[i];
        }
    }
    sweep->count = kept;
    for (; sweep->arrivals && sweep->arrived < total; sweep->arrived++) {
        ThrongTrack next = throng_tracks_peek(sweep->tracks, sweep->arrivals[sweep->arrived]);
        if (next.first_frame > frame)
            break;
        if (throng_track_last_frame(&next) >= frame)
            admit(sweep, sweep->arrivals[sweep->arrived]);
    }
}

void throng_sweep_clear(ThrongSweep *sweep) {
    for (int i = 0; i < sweep->count; i++)
        throng_track_clear(&sweep->present[i]);
    g_free(sweep->present);
    g_free(sweep->indices);
    g_free(sweep->arrivals);
    *sweep = (ThrongSweep){0};
}
