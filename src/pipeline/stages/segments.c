/* Builds the video's field, and segments the flow once in each of its slices. */
#include "flow/optical/drift.h"
#include "flow/segments/footing.h"
#include "flow/segments/segmenter.h"
#include "pipeline/live_measures.h"

static const double SLICE_S = 0.5;

typedef struct {
    const ThrongContext *context;
    ThrongDrift drift;
    ThrongFooting footing;
    ThrongField *field;
    ThrongSegmenter *segmenter;
    ThrongSegments *segments;
    /* The slice that is being filled. */
    GArray *parcels;
    int packets;
    bool has_motion;
    const ThrongImagePlane *labels; /* NULL until it has been segmented */
    double segmented_s;
    bool is_blind; /* the last packet was unobserved, or there is no next */
} State;

static void *open_segments(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    State *state = g_new(State, 1);
    *state = (State){.context = context, .parcels = g_array_new(FALSE, FALSE, sizeof(ThrongParcel))};
    return state;
}

/* A slice is a whole number of packets long, so that each gets as many. */
static void begin(State *state, const ThrongPacket *packet) {
    const ThrongContext *context = state->context;
    double slice_s = context->step_s * MAX(1, round(SLICE_S / context->step_s));
    state->field = throng_footing_field(&context->camera, &context->region, packet->time_s, slice_s);
    state->segmenter = throng_segmenter_new(&context->camera, &context->perspective, &packet->motion,
                                            context->options->settings.segments);
    state->segments = throng_segments_new(packet->motion.u.columns, packet->motion.u.rows,
                                          packet->motion.u.cell_px * context->shrink);
}

static void close_slice(State *state) {
    throng_field_append(state->field, (const ThrongParcel *)state->parcels->data, (int)state->parcels->len);
    throng_field_rescale(state->field, throng_field_slices(state->field) - 1,
                         state->packets ? 1.0F / (float)state->packets : NAN);
    if (state->context->live && !state->is_blind)
        throng_live_measures_slice(state->context->live, state->field);
    g_array_set_size(state->parcels, 0);
    state->packets = 0;
    state->has_motion = false;
    state->labels = NULL;
}

/* Packets whose motion is unknown count only in a slice that has no others. */
static void collect(State *state, const ThrongPacket *packet) {
    if (packet->has_motion && !state->has_motion) {
        g_array_set_size(state->parcels, 0);
        state->packets = 0;
        state->has_motion = true;
    }
    if (packet->has_motion != state->has_motion)
        return;
    if (!state->footing.cells)
        state->footing = throng_footing_new(&state->context->camera, &packet->people);
    throng_footing_collect(&state->footing, &packet->people, packet->has_motion ? &state->drift.motion : NULL,
                           (ThrongRecentLabels){state->labels, packet->time_s - state->segmented_s}, state->parcels);
    state->packets++;
}

static void segment(State *state, const ThrongPacket *packet) {
    ThrongSegmentation segmentation = {.frame = packet->frame, .time_s = packet->time_s};
    const ThrongImagePlane *labels =
        throng_segmenter_push(state->segmenter, &state->drift.motion, &packet->mask, &packet->people, &segmentation);
    for (int i = 0; i < segmentation.count; i++)
        segmentation.segments[i].at_px = throng_scale(segmentation.segments[i].at_px, state->context->shrink);
    throng_segments_append(state->segments, &segmentation, labels);
    if (state->context->live)
        throng_live_measures_segments(state->context->live, &segmentation);
    state->labels = labels;
    state->segmented_s = packet->time_s;
}

static bool is_past_slice(const State *state, double time_s) {
    const ThrongField *field = state->field;
    double jitter_s = 0.5 / state->context->clock.fps;
    return time_s + jitter_s >= field->start_s + (throng_field_slices(field) + 1) * field->slice_s;
}

static bool push_segments(void *opaque, ThrongPacket *packet, ThrongError *error) {
    State *state = opaque;
    if (!state->field)
        begin(state, packet);
    state->is_blind = packet->unobserved;
    while (is_past_slice(state, packet->time_s))
        close_slice(state);
    throng_drift_push(&state->drift, &packet->motion, &state->context->perspective, packet->elapsed_s);
    if (packet->unobserved || !packet->people.values)
        return true;
    if (packet->has_motion && !state->labels)
        segment(state, packet);
    collect(state, packet);
    /* An alert does not wait for the packet that would end the slice. */
    if (state->context->live && is_past_slice(state, packet->time_s + state->context->step_s))
        close_slice(state);
    return throng_field_check(state->field, error) && throng_segments_check(state->segments, error);
}

static bool finish_segments(void *opaque, ThrongRun *run, ThrongError *error) {
    State *state = opaque;
    if (!state->field)
        return true;
    state->is_blind = true;
    close_slice(state);
    run->field = g_steal_pointer(&state->field);
    run->segments = g_steal_pointer(&state->segments);
    return throng_field_check(run->field, error);
}

static void close_segments(void *opaque) {
    State *state = opaque;
    throng_drift_clear(&state->drift);
    throng_footing_clear(&state->footing);
    throng_field_free(state->field);
    throng_segmenter_free(state->segmenter);
    throng_segments_free(state->segments);
    g_array_unref(state->parcels);
    g_free(state);
}

const ThrongStageKind throng_stage_segments = {
    .account = THRONG_STAGE_SEGMENTS,
    .open = open_segments,
    .push = push_segments,
    .finish = finish_segments,
    .close = close_segments,
};
