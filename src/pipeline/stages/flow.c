/* Optical flow from each packet to the next, and --save-flow. */
#include "flow/optical/optical.h"
#include "flow/optical/rewind.h"
#include "formats/run/flo_file.h"
#include "pipeline/stage.h"

typedef struct {
    const ThrongContext *context;
    ThrongOptical *optical;
    int pairs, too_far_apart;
    /* For --save-flow: the last packet's frame, and its flow as it stood when the last file began. */
    int frame;
    bool known;
    double frame_s;
    ThrongMotion saved;
} State;

static void *open_flow(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    State *state = g_new0(State, 1);
    state->context = context;
    state->optical =
        throng_optical_new(context->width, context->height, &context->perspective, context->options->settings.optical);
    return state;
}

static bool saves(const State *state) {
    return state->context->options->save_flow && state->context->output;
}

static bool save_frame(const State *state, int frame, ThrongError *error) {
    const ThrongContext *context = state->context;
    return throng_flo_write(context->output, frame, state->known ? &state->saved : NULL, state->frame_s,
                            context->video_width, context->video_height, context->shrink, error);
}

/* The frames that were passed over share the packet's flow, each with the people where they then stood. */
static bool save_since_last(State *state, const ThrongPacket *packet, ThrongError *error) {
    state->frame = packet->frame;
    state->known = packet->has_motion;
    if (!packet->previous_frame)
        return true;
    state->frame_s = packet->elapsed_s / (packet->frame - packet->previous_frame);
    for (int frame = packet->previous_frame; frame < packet->frame; frame++) {
        throng_motion_rewind(&packet->motion, (packet->frame - frame) * state->frame_s, &state->saved);
        if (!save_frame(state, frame, error))
            return false;
    }
    return true;
}

static bool push_flow(void *opaque, ThrongPacket *packet, ThrongError *error) {
    State *state = opaque;
    if (packet->unobserved)
        throng_optical_reset(state->optical);
    packet->has_motion = throng_optical_push(state->optical, &packet->picture.y, packet->elapsed_s, &packet->motion);
    if (packet->unobserved)
        throng_optical_reset(state->optical);
    state->pairs += packet->previous_frame > 0;
    state->too_far_apart += packet->elapsed_s > state->context->options->settings.optical.longest_step_s;
    return !saves(state) || save_since_last(state, packet, error);
}

static bool finish_flow(void *opaque, ThrongRun *run, ThrongError *error) {
    const State *state = opaque;
    if (2 * state->too_far_apart > state->pairs) {
        const char *reason = "The frames are too far apart to tell how people move.";
        throng_run_skip(run, THRONG_STAGE_FLOW, "%s", reason);
        throng_run_skip(run, THRONG_STAGE_SEGMENTS, "%s", reason);
    }
    for (int frame = state->frame; saves(state) && frame > 0 && frame < run->input.last_frame; frame++)
        if (!save_frame(state, frame, error))
            return false;
    return true;
}

static void close_flow(void *opaque) {
    State *state = opaque;
    throng_optical_free(state->optical);
    throng_map_clear(&state->saved.u);
    throng_map_clear(&state->saved.v);
    g_free(state);
}

const ThrongStageKind throng_stage_flow = {
    .account = THRONG_STAGE_FLOW,
    .open = open_flow,
    .push = push_flow,
    .finish = finish_flow,
    .close = close_flow,
};
