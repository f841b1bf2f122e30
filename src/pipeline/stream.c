/* The stream: frames go in, pass the stages as packets, and a run comes out. */
#include "pipeline/stream.h"
#include "core/threads.h"
#include "detect/detection.h"
#include "flow/segments/footing.h"
#include "pipeline/cadence.h"
#include "pipeline/conclude.h"
#include "pipeline/counted.h"
#include "pipeline/model.h"
#include "pipeline/rescale.h"
#include "pipeline/stage.h"
#include "video/timeline.h"

// clang-format off
static const ThrongStageKind *const KINDS[] = {
    &throng_stage_steady,
    &throng_stage_flow,
    &throng_stage_people,
    &throng_stage_given,
    &throng_stage_network,
    &throng_stage_audit,
    &throng_stage_track,
    &throng_stage_ground,
    &throng_stage_segments,
    &throng_stage_count,
    &throng_stage_still,
};
// clang-format on

enum {
    KIND_COUNT = G_N_ELEMENTS(KINDS),
    SLOTS_A_THREAD = 6,
    MOST_SLOTS = 24,
};

/* In a longer step a walker leaves their own box, and could as well be their neighbour. */
static const double LONGEST_TRACKED_STEP_S = 0.35;

typedef struct {
    const ThrongStageKind *kind;
    void *state;
    double cpu_s;
    ThrongError error;
} Stage;

struct ThrongStream {
    ThrongContext context;
    ThrongRun *run;
    ThrongRun *failed_run; /* kept for those who still look at it */
    Stage stages[KIND_COUNT];
    int stage_count;
    ThrongPacket packets[MOST_SLOTS];
    ThrongConveyor *conveyor;
    int sent_frame; /* of the last packet */
    double sent_s;
    double origin_s; /* of a live stream */
    ThrongCadence cadence;
    int new_pictures; /* since the last packet */
    bool is_missing;  /* the last frame listed */
    double missing_s, first_missing_s;
};

static bool work(void *shared, int station, int slot) {
    ThrongStream *stream = shared;
    Stage *stage = &stream->stages[station];
    double started_s = throng_thread_cpu_s();
    bool worked = !stage->kind->push || stage->kind->push(stage->state, &stream->packets[slot], &stage->error);
    stage->cpu_s += throng_thread_cpu_s() - started_s;
    return worked;
}

static ThrongContext context_of(const ThrongModel *model, const ThrongOptions *options, const ThrongOutput *output) {
    const ThrongFootage *footage = &model->footage;
    int width = model->region.width, height = model->region.height;
    return (ThrongContext){
        .options = options,
        .video_width = footage->width,
        .video_height = footage->height,
        .width = width,
        .height = height,
        .shrink = model->shrink,
        .clock = {footage->fps, 1},
        .step_s = throng_step_s(footage->fps / model->picture_frames),
        .perspective = model->perspective,
        .camera = throng_camera_scaled(&model->camera, 1.0 / model->shrink, width, height),
        .region = model->region,
        .background = model->background.picture,
        .model = model,
        .output = output,
    };
}

static ThrongRun *run_of(const ThrongModel *model, const ThrongOptions *options) {
    ThrongRun *run = throng_run_new();
    run->input = (ThrongInput){.path = g_strdup(model->footage.name),
                               .format = g_strdup("frames"),
                               .is_video = true,
                               .width = model->footage.width,
                               .height = model->footage.height,
                               .fps = model->footage.fps};
    throng_options_record(options, run);
    run->camera = model->camera;
    run->panes = model->panes;
    run->perspective = throng_perspective_scaled(model->perspective, model->shrink);
    run->stages[THRONG_STAGE_SURVEY].cpu_s = model->cpu_s;
    for (guint i = 0; i < model->warnings->len; i++)
        throng_run_warn(run, "%s", (const char *)model->warnings->pdata[i]);
    return run;
}

static bool open_stages(ThrongStream *stream, ThrongError *error) {
    for (int i = 0; i < KIND_COUNT; i++) {
        const ThrongStageKind *kind = KINDS[i];
        if (!throng_run_has(stream->run, kind->account) || (kind->wanted && !kind->wanted(&stream->context)))
            continue;
        double started_s = throng_process_cpu_s();
        void *state = kind->open ? kind->open(&stream->context, error) : &stream->context;
        if (!state)
            return false;
        stream->stages[stream->stage_count++] = (Stage){kind, state, throng_process_cpu_s() - started_s, {0}};
    }
    return true;
}

static void skip_what_cannot_be_told(const ThrongContext *context, ThrongRun *run) {
    const ThrongOptions *options = context->options;
    bool has_boxes = options->detections || options->model;
    if (!context->model->reference.crowd && !has_boxes) {
        const char *reason =
            "Without the reference network's weights, nothing tells people from other things that move.";
        throng_run_skip_tracks(run, reason);
        bool has_counts = options->counts || throng_scene_counted(context->model->scene)->len;
        for (int stage = THRONG_STAGE_SEGMENTS; !has_counts && stage < THRONG_STAGE_REPORT; stage++)
            throng_run_skip(run, stage, "%s", reason);
    }
    if (context->step_s > LONGEST_TRACKED_STEP_S)
        throng_run_skip_tracks(
            run,
            "The frame rate is too low to follow people from one frame to the next; that takes 3 frames a second.");
}

ThrongStream *throng_stream_open_into(const ThrongModel *model, const ThrongOptions *options,
                                      const ThrongOutput *output, ThrongError *error) {
    ThrongStream *stream = g_new0(ThrongStream, 1);
    stream->context = context_of(model, options, output);
    ThrongRun *run = stream->run = run_of(model, options);
    skip_what_cannot_be_told(&stream->context, run);
    stream->context.follows = throng_run_has(run, THRONG_STAGE_TRACKS);
    if (!throng_scene_site(model->scene, &run->camera, &run->site, run->warnings, error) ||
        !open_stages(stream, error)) {
        throng_stream_close(stream);
        return NULL;
    }
    /* One thread takes each packet through every stage while it is still in the cache. */
    int slots = options->threads > 1 ? MIN(SLOTS_A_THREAD * options->threads, MOST_SLOTS) : 1;
    if (stream->stage_count)
        stream->conveyor = throng_conveyor_new(options->threads, stream->stage_count, slots, work, stream);
    return stream;
}

ThrongStream *throng_stream_open(const ThrongModel *model, const ThrongOptions *options, ThrongError *error) {
    return throng_stream_open_into(model, options, NULL, error);
}

ThrongStream *throng_stream_open_live(const ThrongModel *model, const ThrongOptions *options, ThrongLiveMeasures *live,
                                      double origin_s, ThrongStream *before, ThrongError *error) {
    ThrongStream *stream = throng_stream_open(model, options, error);
    if (!stream)
        return NULL;
    stream->context.live = live;
    stream->origin_s = origin_s;
    throng_live_measures_begin(live, &stream->run->site, origin_s);
    if (!before)
        return stream;
    throng_cadence_hand_over(&stream->cadence, &before->cadence, origin_s - before->origin_s);
    for (Stage *stage = stream->stages; stage < stream->stages + stream->stage_count; stage++)
        for (const Stage *old = before->stages; old < before->stages + before->stage_count; old++)
            if (old->kind == stage->kind && stage->kind->inherit)
                stage->kind->inherit(stage->state, old->state, origin_s - before->origin_s);
    return stream;
}

void throng_stream_refresh(ThrongStream *stream, const ThrongModel *later) {
    for (Stage *stage = stream->stages; stage < stream->stages + stream->stage_count; stage++)
        if (stage->kind->refresh)
            stage->kind->refresh(stage->state, later);
}

ThrongRun *throng_stream_run(const ThrongStream *stream) {
    return stream->run;
}

static bool report_failure(ThrongStream *stream, ThrongError *error) {
    throng_conveyor_free(g_steal_pointer(&stream->conveyor));
    for (int i = 0; i < stream->stage_count; i++)
        if (stream->stages[i].error.status)
            *error = stream->stages[i].error;
    stream->failed_run = g_steal_pointer(&stream->run);
    return false;
}

static void take_picture(ThrongPicture *to, const ThrongPicture *from, int width, int height, int shrink) {
    if (!to->y.pixels)
        *to = throng_picture_new(width, height);
    throng_picture_shrink(to, from, shrink);
}

/* Its size is a whole multiple of the working size. */
static void take_portrait(ThrongPacket *packet, const ThrongPicture *from, const ThrongContext *context) {
    int shrink = 1;
    while (shrink < context->shrink &&
           (context->shrink % shrink || MAX(from->y.width, from->y.height) / shrink > THRONG_PORTRAIT_PX))
        shrink++;
    int zoom = context->shrink / shrink;
    take_picture(&packet->portrait, from, zoom * context->width, zoom * context->height, shrink);
}

/* A frame that is missing has no picture, and shows the stages the empty scene. */
/* Where pictures are repeated, each shows up to a frame after it was taken, but they were taken evenly. */
static double elapsed_to(const ThrongStream *stream, double time_s) {
    double frames = stream->context.model->picture_frames, frame_s = 1 / stream->context.clock.fps;
    double shown_s = time_s - stream->sent_s, taken_s = stream->new_pictures * frames * frame_s;
    return frames > 1 && stream->new_pictures && fabs(taken_s - shown_s) < frame_s ? taken_s : shown_s;
}

/* A repeated picture would show everyone standing, so the next new one is waited for, a while. */
static bool is_due(const ThrongStream *stream, double time_s, ThrongNovelty novelty) {
    const ThrongContext *context = &stream->context;
    double frame_s = 1 / context->clock.fps;
    return !stream->sent_frame ||
           (novelty == THRONG_FRAME_REPEATED ? time_s - stream->sent_s > 1.5 * context->step_s + frame_s
                                             : elapsed_to(stream, time_s) > context->step_s - frame_s / 2);
}

static bool send_packet(ThrongStream *stream, const ThrongFrame *frame, const ThrongPicture *picture, bool after_gap,
                        ThrongError *error) {
    const ThrongContext *context = &stream->context;
    int slot = throng_conveyor_slot(stream->conveyor);
    if (slot < 0)
        return report_failure(stream, error);
    double started_s = throng_thread_cpu_s();
    ThrongPacket *packet = &stream->packets[slot];
    packet->frame = frame->number;
    packet->time_s = frame->time_s;
    packet->previous_frame = stream->sent_frame;
    packet->elapsed_s = stream->sent_frame ? elapsed_to(stream, frame->time_s) : 0;
    packet->shake = (ThrongPoint){0, 0};
    packet->after_gap = after_gap;
    packet->is_frozen = throng_cadence_is_frozen(&stream->cadence);
    /* A live picture that has frozen must not pass even for an empty scene. */
    packet->unobserved = after_gap || (packet->is_frozen && context->live);
    packet->has_motion = packet->has_moved = false;
    packet->reading = (ThrongCountReading){frame->time_s, {NAN, NAN, NAN, NAN}, NAN};
    packet->count = (ThrongCountEstimate){NAN, NAN, NAN};
    g_clear_pointer(&packet->audit, throng_audit_free);
    take_picture(&packet->picture, picture ? picture : &context->background, context->width, context->height,
                 picture ? context->shrink : 1);
    if (picture && (context->options->model || context->model->reference.crowd))
        take_picture(&packet->full, picture, context->video_width, context->video_height, 1);
    packet->has_portrait = picture && (!stream->sent_frame || floor(frame->time_s) > floor(stream->sent_s));
    if (packet->has_portrait)
        take_portrait(packet, picture, context);
    if (!packet->detections)
        packet->detections = g_array_new(FALSE, FALSE, sizeof(ThrongDetection));
    g_array_set_size(packet->detections, 0);
    stream->sent_frame = frame->number;
    stream->sent_s = frame->time_s;
    stream->new_pictures = 0;
    stream->run->stages[THRONG_STAGE_DECODE].cpu_s += throng_thread_cpu_s() - started_s;
    throng_conveyor_send(stream->conveyor);
    return !context->live || throng_conveyor_drain(stream->conveyor) || report_failure(stream, error);
}

/* Frames that were lost get a row too, so that a frame's row follows from its number. */
static void list_frame(ThrongRun *run, const ThrongFrame *frame) {
    ThrongInput *input = &run->input;
    if (!input->first_frame) {
        input->first_frame = frame->number;
        input->last_frame = frame->number - 1;
        input->start_s = frame->time_s;
    }
    double frame_s = (frame->time_s - input->end_s) / (frame->number - input->last_frame);
    while (input->last_frame < frame->number) {
        input->last_frame++;
        input->end_s = frame->time_s - (frame->number - input->last_frame) * frame_s;
        ThrongCountRow row = {input->last_frame, NAN, NAN, NAN, input->end_s};
        throng_spill_append(run->counts, &row, sizeof row);
    }
}

int throng_stream_stride(const ThrongStream *stream) {
    const ThrongContext *context = &stream->context;
    /* Repeated pictures, and those that a scene has counts for, are known only by seeing every frame. */
    bool needs_all = context->model->picture_frames > 1 || throng_scene_counted(context->model->scene)->len ||
                     context->options->frames || context->options->start_s > 0 || isfinite(context->options->end_s);
    return needs_all ? 1 : (int)lround(context->step_s * context->clock.fps);
}

bool throng_stream_wants(const ThrongStream *stream, double time_s) {
    const ThrongOptions *options = stream->context.options;
    const ThrongInput *input = &stream->run->input;
    bool has_enough =
        options->frames && input->first_frame && input->last_frame - input->first_frame + 1 >= options->frames;
    return !has_enough && time_s <= options->end_s;
}

/* Whether there is a gap up to the frame, which is not yet listed. */
static bool note_gap(ThrongStream *stream, const ThrongFrame *frame, bool is_missing) {
    const ThrongInput *input = &stream->run->input;
    double elapsed_s = input->first_frame ? frame->time_s - input->end_s : 0;
    bool is_gap = is_missing || elapsed_s > throng_leap_s(1 / input->fps);
    if (is_gap || stream->is_missing) {
        stream->first_missing_s = stream->missing_s > 0 ? stream->first_missing_s : frame->time_s - elapsed_s;
        stream->missing_s += elapsed_s;
    }
    stream->is_missing = is_missing;
    return is_gap;
}

static bool take_frame(ThrongStream *stream, const ThrongFrame *frame, const ThrongPicture *picture,
                       ThrongError *error) {
    const ThrongContext *context = &stream->context;
    if (!stream->run)
        return throng_misuse(error, "the stream has ended; open another");
    ThrongInput *input = &stream->run->input;
    if (input->first_frame && (frame->number <= input->last_frame || frame->time_s <= input->end_s))
        return throng_misuse(error, "%s: frame %d at %g s follows frame %d at %g s; push frames in order", input->path,
                             frame->number, frame->time_s, input->last_frame, input->end_s);
    if (frame->time_s < context->options->start_s || !throng_stream_wants(stream, frame->time_s))
        return true;
    bool after_gap = note_gap(stream, frame, !picture);
    list_frame(stream->run, frame);
    if (picture)
        throng_counted_spot(context->model->scene, picture, frame->number, stream->run);
    ThrongNovelty novelty =
        picture ? throng_cadence_push(&stream->cadence, &picture->y, frame->time_s, 1 / input->fps) : THRONG_FRAME_NEW;
    stream->new_pictures += novelty == THRONG_FRAME_NEW;
    return !(after_gap || is_due(stream, frame->time_s, novelty)) || !stream->conveyor ||
           send_packet(stream, frame, picture, after_gap, error);
}

bool throng_stream_push(ThrongStream *stream, const ThrongFrame *frame, ThrongError *error) {
    ThrongPicture picture;
    return throng_frame_picture(frame, &stream->context.model->footage, &picture, error) &&
           take_frame(stream, frame, &picture, error);
}

bool throng_stream_miss(ThrongStream *stream, int number, double time_s, ThrongError *error) {
    ThrongFrame frame = {.number = number, .time_s = time_s};
    return throng_frame_check(&frame, &stream->context.model->footage, error) &&
           take_frame(stream, &frame, NULL, error);
}

/* Ground that the camera lost from its view is unknown, not empty. */
static void narrow_field(ThrongRun *run) {
    for (int cell = 0; run->field && run->kept_view.width > 0 && cell < throng_grid_size(&run->field->grid); cell++) {
        ThrongPoint px;
        run->field->in_view[cell] &=
            throng_camera_project(&run->camera, throng_grid_centre(&run->field->grid, cell), THRONG_CHEST_M, &px) &&
            throng_box_shared_area(run->kept_view, (ThrongBox){(float)px.x, (float)px.y, 1, 1}) > 0;
    }
}

static bool finish_stages(ThrongStream *stream, ThrongRun *run, ThrongError *error) {
    if (run->input.last_frame <= run->input.first_frame)
        return throng_fail(error, "%s: has fewer than two frames%s", run->input.path,
                           stream->context.options->start_s > 0 || isfinite(stream->context.options->end_s)
                               ? " between --start and --end; choose a period that it covers"
                               : "; give a video");
    if (stream->missing_s > 0)
        throng_run_warn(run, "Frames are missing for %ld s in all, first at %ld s. Nothing was measured then.",
                        MAX(1, lround(stream->missing_s)), lround(stream->first_missing_s));
    for (Stage *stage = stream->stages; stage < stream->stages + stream->stage_count; stage++) {
        double started_s = throng_process_cpu_s();
        if (stage->kind->finish && !stage->kind->finish(stage->state, run, error))
            return false;
        run->stages[stage->kind->account].cpu_s += stage->cpu_s + throng_process_cpu_s() - started_s;
    }
    double started_s = throng_process_cpu_s();
    bool rescaled = throng_rescale(&stream->context, run, error);
    run->stages[THRONG_STAGE_TRACKS].cpu_s += throng_process_cpu_s() - started_s;
    narrow_field(run);
    return rescaled && throng_spill_check(run->counts, error);
}

ThrongRun *throng_stream_finish(ThrongStream *stream, ThrongError *error) {
    if (!stream->run) {
        throng_misuse(error, "the stream has ended; open another");
        return NULL;
    }
    if (stream->conveyor && !throng_conveyor_drain(stream->conveyor)) {
        report_failure(stream, error);
        return NULL;
    }
    ThrongRun *run = g_steal_pointer(&stream->run);
    run->empty = throng_picture_clone(&stream->context.background);
    run->blur_people = stream->context.options->settings.overlay.blur;
    if (finish_stages(stream, run, error) && throng_conclude(run, stream->context.options, error))
        return run;
    throng_run_free(run);
    return NULL;
}

static void clear_packet(ThrongPacket *packet) {
    throng_picture_clear(&packet->picture);
    throng_picture_clear(&packet->full);
    throng_picture_clear(&packet->portrait);
    throng_map_clear(&packet->motion.u);
    throng_map_clear(&packet->motion.v);
    throng_plane_clear(&packet->mask);
    throng_map_clear(&packet->bodies);
    throng_map_clear(&packet->people);
    throng_audit_free(packet->audit);
    g_clear_pointer(&packet->detections, g_array_unref);
}

void throng_stream_close(ThrongStream *stream) {
    if (!stream)
        return;
    throng_conveyor_free(stream->conveyor);
    for (int i = 0; i < stream->stage_count; i++)
        if (stream->stages[i].kind->close)
            stream->stages[i].kind->close(stream->stages[i].state);
    for (int i = 0; i < MOST_SLOTS; i++)
        clear_packet(&stream->packets[i]);
    throng_cadence_clear(&stream->cadence);
    throng_run_free(stream->run);
    throng_run_free(stream->failed_run);
    g_free(stream);
}
