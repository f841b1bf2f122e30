/* Puts the tracks on the ground. */
#include "pipeline/stage.h"

/* Whether every frame comes when the nominal rate says. */
static bool is_even(const ThrongRun *run, ThrongClock clock) {
    for (int i = 0, count = throng_spill_count(run->counts, ThrongCountRow); i < count; i++) {
        ThrongCountRow row;
        throng_spill_get(run->counts, i, &row);
        if (fabs(row.time_s - throng_clock_time(clock, row.frame)) > 0.5 / clock.fps)
            return false;
    }
    return true;
}

/* Moves the samples from the video's frames to those of the even clock. */
static void resample(ThrongTrack *track, const ThrongRun *run, ThrongClock clock) {
    g_autofree ThrongCountRow *rows = g_new(ThrongCountRow, track->count);
    throng_spill_read(run->counts, (int64_t)sizeof *rows * (track->first_frame - run->input.first_frame), rows,
                      track->count * sizeof *rows);
    int first = (int)lround(rows[0].time_s * clock.fps) + clock.frame_at_zero;
    int count = (int)lround(rows[track->count - 1].time_s * clock.fps) + clock.frame_at_zero - first + 1;
    ThrongPoint *even = g_new(ThrongPoint, count);
    for (int i = 0, before = 0; i < count; i++) {
        double time_s = throng_clock_time(clock, first + i);
        while (before + 2 < track->count && rows[before + 1].time_s < time_s)
            before++;
        int after = MIN(before + 1, track->count - 1);
        double share = after > before ? (time_s - rows[before].time_s) / (rows[after].time_s - rows[before].time_s) : 0;
        even[i] = throng_between(track->at[before], track->at[after], share);
    }
    g_free(track->at);
    *track = (ThrongTrack){.id = track->id, .first_frame = first, .count = count, .at = even};
}

/* The longest stretch of the track whose feet are on the ground that the camera knows. */
static ThrongTrack locate(const ThrongTrack *boxes, const ThrongCamera *camera) {
    ThrongTrack track = {.id = boxes->id, .at = g_new(ThrongPoint, boxes->count)};
    int start = 0;
    for (int i = 0, length = 0; i < boxes->count; i++) {
        length = throng_camera_locate(camera, throng_box_foot(boxes->seen[i].box), 0, &track.at[i]) ? length + 1 : 0;
        if (length > track.count) {
            track.count = length;
            start = i + 1 - length;
        }
    }
    track.first_frame = boxes->first_frame + start;
    memmove(track.at, track.at + start, track.count * sizeof *track.at);
    return track;
}

bool throng_put_on_ground(ThrongRun *run, ThrongClock clock, ThrongError *error) {
    bool even = is_even(run, clock);
    run->trajectories = throng_tracks_new(THRONG_GROUND, clock);
    for (int i = 0; i < throng_tracks_count(run->boxes); i++) {
        ThrongTrack boxes = throng_tracks_load(run->boxes, i), track = locate(&boxes, &run->camera);
        if (track.count && !even)
            resample(&track, run, clock);
        if (track.count)
            throng_tracks_add(run->trajectories, &track);
        throng_track_clear(&boxes);
        throng_track_clear(&track);
    }
    return throng_tracks_finish(run->trajectories, error);
}

static bool ground_finish(void *state, ThrongRun *run, ThrongError *error) {
    return throng_put_on_ground(run, ((const ThrongContext *)state)->clock, error);
}

const ThrongStageKind throng_stage_ground = {.account = THRONG_STAGE_TRACKS, .finish = ground_finish};
