#include "sim/recorder.h"

#include "core/files/spill.h"
#include "core/levels.h"

/* Each agent gathers a block of positions, and spills it when it is full. All the blocks together hold about this many.
 */
enum {
    HELD_POINTS = 2000000,
    SMALLEST_BLOCK = 16,
    LARGEST_BLOCK = 1024
};

/* A spilled block starts with the offset of the agent's block before it. */
typedef struct {
    int64_t earlier;
    ThrongPoint points[];
} Block;

typedef struct {
    Block *block;
    int first_frame, count;
    int parts; /* that have been ended */
} Recording;

struct ThrongRecorder {
    Recording *recordings;
    int agents, block_points;
    ThrongSpill *spill; /* made when it is first needed */
    ThrongTracks *tracks;
};

static size_t block_size(const ThrongRecorder *recorder) {
    return sizeof(Block) + recorder->block_points * sizeof(ThrongPoint);
}

ThrongRecorder *throng_recorder_new(int agents, double fps) {
    ThrongRecorder *recorder = g_new(ThrongRecorder, 1);
    *recorder = (ThrongRecorder){g_new0(Recording, agents), agents,
                                 CLAMP(HELD_POINTS / MAX(agents, 1), SMALLEST_BLOCK, LARGEST_BLOCK), NULL,
                                 throng_tracks_new(THRONG_GROUND, (ThrongClock){fps, 0})};
    return recorder;
}

void throng_recorder_add(ThrongRecorder *recorder, int agent, int frame, ThrongPoint at) {
    Recording *recording = &recorder->recordings[agent];
    int place = recording->block ? recording->count % recorder->block_points : 0;
    if (!recording->block) {
        *recording = (Recording){g_malloc(block_size(recorder)), frame, 0, recording->parts};
        recording->block->earlier = 0;
    } else if (place == 0) {
        recorder->spill = recorder->spill ? recorder->spill : throng_spill_new();
        recording->block->earlier = throng_spill_append(recorder->spill, recording->block, block_size(recorder));
    }
    recording->block->points[place] = at;
    recording->count++;
}

void throng_recorder_end(ThrongRecorder *recorder, int agent, int id) {
    Recording *recording = &recorder->recordings[agent];
    if (!recording->block)
        return;
    ThrongTrack track = {.id = id + THRONG_PART_ID_STRIDE * recording->parts++,
                         .first_frame = recording->first_frame,
                         .count = recording->count};
    track.at = g_new(ThrongPoint, track.count);
    for (int end = track.count; end > 0;) {
        int start = (end - 1) / recorder->block_points * recorder->block_points;
        memcpy(track.at + start, recording->block->points, (end - start) * sizeof(ThrongPoint));
        if (start > 0)
            throng_spill_read(recorder->spill, recording->block->earlier, recording->block, block_size(recorder));
        end = start;
    }
    throng_tracks_add(recorder->tracks, &track);
    throng_track_clear(&track);
    g_clear_pointer(&recording->block, g_free);
}

ThrongTracks *throng_recorder_take(ThrongRecorder *recorder, ThrongError *error) {
    bool whole = (!recorder->spill || throng_spill_check(recorder->spill, error)) &&
                 throng_tracks_finish(recorder->tracks, error);
    return whole ? g_steal_pointer(&recorder->tracks) : NULL;
}

void throng_recorder_free(ThrongRecorder *recorder) {
    if (!recorder)
        return;
    for (int i = 0; i < recorder->agents; i++)
        g_free(recorder->recordings[i].block);
    g_free(recorder->recordings);
    throng_spill_free(recorder->spill);
    throng_tracks_free(recorder->tracks);
    g_free(recorder);
}
