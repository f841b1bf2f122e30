#include "watch/archive/recovered_tracks.h"

typedef struct {
    ThrongRun *run;
    ThrongTracker *tracker;
    ThrongImagePlane region;
    int shrink;
    int frame; /* the last that the tracker has had */
} Replay;

static void read_view(Replay *replay, const GByteArray *bytes, ThrongTrackerSettings settings) {
    ThrongLoggedView view;
    memcpy(&view, bytes->data, sizeof view);
    replay->shrink = view.shrink;
    replay->region = throng_plane_new(view.width, view.height);
    for (int y = 0; y < view.height; y++)
        memcpy(throng_row(&replay->region, y), bytes->data + sizeof view + (size_t)y * view.width, view.width);
    ThrongCamera camera = throng_camera_scaled(&replay->run->camera, 1.0 / view.shrink, view.width, view.height);
    ThrongPerspective sizes = throng_perspective_scaled(replay->run->perspective, 1.0 / view.shrink);
    replay->tracker = throng_tracker_new(throng_view_new(&camera, sizes, &replay->region, view.step_s), settings);
}

static void read_people(Replay *replay, const GByteArray *bytes) {
    ThrongLoggedFrame logged;
    memcpy(&logged, bytes->data, sizeof logged);
    const ThrongInput *input = &replay->run->input;
    int frame = MAX(1 + (int)lround(logged.time_s * input->fps), replay->frame + 1);
    if (frame > input->last_frame)
        return;
    int count = (int)((bytes->len - sizeof logged) / sizeof(ThrongLoggedPerson));
    g_autofree ThrongDetection *detections = g_new(ThrongDetection, count);
    for (int i = 0; i < count; i++) {
        ThrongLoggedPerson person;
        memcpy(&person, bytes->data + sizeof logged + i * sizeof person, sizeof person);
        detections[i] =
            (ThrongDetection){.box = person.box, .confidence = person.confidence, .velocity = {person.vx, person.vy}};
    }
    throng_tracker_push(replay->tracker, &(ThrongTrackerFrame){.frame = frame,
                                                               .time_s = logged.time_s,
                                                               .unobserved = logged.unobserved,
                                                               .after_gap = logged.after_gap,
                                                               .detections = detections,
                                                               .count = count});
    replay->frame = frame;
}

static bool finish(const Replay *replay, ThrongError *error) {
    ThrongRun *run = replay->run;
    if (!replay->frame) {
        throng_run_skip_tracks(run, "The run's log holds no detections.");
        return true;
    }
    ThrongClock clock = {run->input.fps, 1};
    run->boxes = throng_tracks_new(THRONG_BOXES, clock);
    return throng_tracker_finish(replay->tracker, run->input.last_frame, (float)replay->shrink, run->boxes,
                                 &run->track_quality, error) &&
           throng_put_on_ground(run, clock, error);
}

bool throng_recover_tracks(FILE *log, ThrongRun *run, ThrongTrackerSettings settings, ThrongError *error) {
    Replay replay = {.run = run};
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    rewind(log);
    for (ThrongRecordKind kind; throng_run_log_read(log, &kind, bytes);) {
        if (kind == THRONG_RECORD_VIEW && !replay.tracker)
            read_view(&replay, bytes, settings);
        else if (kind == THRONG_RECORD_PEOPLE && replay.tracker)
            read_people(&replay, bytes);
    }
    bool is_done = finish(&replay, error);
    if (replay.tracker)
        throng_tracker_free(replay.tracker);
    throng_plane_clear(&replay.region);
    return is_done;
}
