/* Puts the boxes of --detections in place of the detector's own. */
#include "detect/evidence.h"
#include "detect/look.h"
#include "formats/tracks/mot_file.h"
#include "pipeline/stage.h"

/* Where the file passes frames over, the flow carries its boxes on, though no longer than this. */
static const double LONGEST_CARRY_S = 1;

typedef struct {
    const ThrongContext *context;
    ThrongMotFile *file;
    int carried_frames, taken_frame;
    GArray *boxes; /* of ThrongDetection, as they stood in the last packet */
} Given;

static bool given_wanted(const ThrongContext *context) {
    return context->options->detections;
}

static void *given_open(const ThrongContext *context, ThrongError *error) {
    if (context->options->model) {
        throng_misuse(error, "--detections and --model each supply the people; give one of them");
        return NULL;
    }
    ThrongMotFile *file = throng_mot_read(context->options->detections, context->video_width, context->video_height,
                                          context->options->classes, error);
    if (!file)
        return NULL;
    Given given = {context, file, (int)MIN(throng_mot_stride(file), LONGEST_CARRY_S * context->clock.fps), 0,
                   g_array_new(FALSE, FALSE, sizeof(ThrongDetection))};
    return g_memdup2(&given, sizeof given);
}

static bool given_push(void *state, ThrongPacket *packet, ThrongError *error) {
    (void)error;
    Given *given = state;
    const ThrongContext *context = given->context;
    GArray *detections = packet->detections;
    int since = packet->previous_frame ? packet->previous_frame : packet->frame - 1;
    int frame = throng_mot_take(given->file, since, packet->frame, detections);
    for (guint i = 0; i < detections->len; i++) {
        ThrongBox *box = &g_array_index(detections, ThrongDetection, i).box;
        *box = throng_box_moved(throng_box_scaled(*box, 1.0F / context->shrink), throng_scale(packet->shake, -1));
    }
    if (frame)
        given->taken_frame = frame;
    else if (packet->has_motion && packet->frame - given->taken_frame < given->carried_frames)
        g_array_append_vals(detections, given->boxes->data, given->boxes->len);
    if (packet->has_motion)
        throng_carry_detections(detections, &packet->motion,
                                packet->elapsed_s * (packet->frame - MAX(frame, since)) / (packet->frame - since));
    packet->reading.people[THRONG_SOURCE_BOXES] = throng_likely_count(detections);
    g_array_append_vals(g_array_set_size(given->boxes, 0), detections->data, detections->len);
    return true;
}

static bool given_finish(void *state, ThrongRun *run, ThrongError *error) {
    return throng_mot_finish(((Given *)state)->file, run, error);
}

static void given_close(void *state) {
    Given *given = state;
    throng_mot_free(given->file);
    g_array_unref(given->boxes);
    g_free(given);
}

const ThrongStageKind throng_stage_given = {
    .account = THRONG_STAGE_TRACKS,
    .wanted = given_wanted,
    .open = given_open,
    .push = given_push,
    .finish = given_finish,
    .close = given_close,
};
