/* Follows the detections through time. */
#include "pipeline/stage.h"
#include "tracking/tracker.h"

typedef struct {
    const ThrongContext *context;
    ThrongTracker *tracker;
    ThrongSpill *shakes;
    ThrongPoint shake; /* of the last packet, in the video's pixels */
} Tracking;

static void *track_open(const ThrongContext *context, ThrongError *error) {
    (void)error;
    ThrongTrackerView view = throng_view_new(&context->camera, context->perspective, &context->region, context->step_s);
    Tracking tracking = {
        context, throng_tracker_new(view, context->options->settings.tracking), throng_spill_new(), {0, 0}};
    return g_memdup2(&tracking, sizeof tracking);
}

static void note_shake(Tracking *tracking, const ThrongPacket *packet) {
    ThrongPoint shake = throng_scale(packet->shake, tracking->context->shrink);
    int frames = packet->previous_frame ? packet->frame - packet->previous_frame : 1;
    for (int i = 1; i <= frames; i++) {
        ThrongPoint between = throng_between(tracking->shake, shake, (double)i / frames);
        throng_spill_append(tracking->shakes, &between, sizeof between);
    }
    tracking->shake = shake;
}

static bool track_push(void *state, ThrongPacket *packet, ThrongError *error) {
    Tracking *tracking = state;
    note_shake(tracking, packet);
    ThrongTrackerFrame frame = {
        .frame = packet->frame,
        .time_s = packet->time_s,
        .unobserved = packet->unobserved,
        .after_gap = packet->after_gap,
        .picture = &packet->picture,
        .mask = &packet->mask,
        .detections = (const ThrongDetection *)packet->detections->data,
        .count = (int)packet->detections->len,
    };
    throng_tracker_push(tracking->tracker, &frame);
    return throng_spill_check(tracking->shakes, error);
}

static bool track_finish(void *state, ThrongRun *run, ThrongError *error) {
    Tracking *tracking = state;
    run->shakes = g_steal_pointer(&tracking->shakes);
    run->boxes = throng_tracks_new(THRONG_BOXES, tracking->context->clock);
    return throng_tracker_finish(tracking->tracker, run->input.last_frame, tracking->context->shrink, run->boxes,
                                 &run->track_quality, error);
}

static void track_close(void *state) {
    Tracking *tracking = state;
    throng_tracker_free(tracking->tracker);
    throng_spill_free(tracking->shakes);
    g_free(tracking);
}

const ThrongStageKind throng_stage_track = {
    .account = THRONG_STAGE_TRACKS,
    .open = track_open,
    .push = track_push,
    .finish = track_finish,
    .close = track_close,
};
