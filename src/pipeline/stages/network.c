/* Finds people with the network of --model, and fuses them with the detector's own. */
#include "detect/fusion.h"
#include "detect/look.h"
#include "detect/model/scheduler.h"
#include "pipeline/model.h"
#include "pipeline/stage.h"

/* A network that finds no more than this share of what the foreground shows is not working. */
static const double FAILING_SHARE = 0.1;

typedef struct {
    const ThrongContext *context;
    ThrongNetwork *opened; /* NULL if the survey's is used */
    ThrongScheduler *scheduler;
    double found, own; /* sums of confidence */
} ModelRun;

static bool network_wanted(const ThrongContext *context) {
    return context->options->model;
}

static void *network_open(const ThrongContext *context, ThrongError *error) {
    ThrongSchedulerSettings settings = context->options->settings.model;
    bool is_surveyed = throng_model_has_network(context->model, context->options);
    ThrongNetwork *opened =
        is_surveyed ? NULL : throng_network_open(context->options->model, settings.person_class, error);
    if (!is_surveyed && !opened)
        return NULL;
    ThrongTrackerView view = throng_view_new(&context->camera, context->perspective, &context->region, context->step_s);
    ThrongConventionTrial trial = is_surveyed && settings.input == THRONG_INPUT_AUTO
                                      ? context->model->trial
                                      : (ThrongConventionTrial){.input = settings.input};
    ThrongScheduler *scheduler = throng_scheduler_new(opened ? opened : context->model->network, view, settings, trial);
    return g_memdup2(&(ModelRun){context, opened, scheduler, 0, 0}, sizeof(ModelRun));
}

static double confidence_sum(const GArray *detections) {
    double sum = 0;
    for (guint i = 0; i < detections->len; i++)
        sum += g_array_index(detections, ThrongDetection, i).confidence;
    return sum;
}

static bool network_push(void *state, ThrongPacket *packet, ThrongError *error) {
    ModelRun *model_run = state;
    if (packet->unobserved)
        return true;
    ThrongSchedulerFrame frame = {
        .elapsed_s = packet->elapsed_s,
        .view = {&packet->full, model_run->context->shrink, packet->shake, &packet->mask},
        .motion = packet->has_motion ? &packet->motion : NULL,
    };
    const GArray *found = throng_scheduler_push(model_run->scheduler, &frame, error);
    if (!found)
        return false;
    model_run->found += confidence_sum(found);
    model_run->own += confidence_sum(packet->detections);
    throng_fuse_detections(packet->detections, found, &packet->mask);
    packet->reading.people[THRONG_SOURCE_BOXES] = throng_likely_count(packet->detections);
    return true;
}

static bool network_finish(void *state, ThrongRun *run, ThrongError *error) {
    (void)error;
    const ModelRun *model_run = state;
    if (model_run->found <= FAILING_SHARE * model_run->own)
        throng_run_warn(run, "The network found hardly anyone: if there are people, check model.input and "
                             "model.person_class, or leave out --model.");
    ThrongSchedulerSettings settled = throng_scheduler_settled(model_run->scheduler);
    g_autofree char *input = throng_setting_format(&throng_scheduler_settings[0], &settled);
    for (guint i = 0; i < run->settings->len; i++) {
        if (g_str_has_prefix(run->settings->pdata[i], "model.input=")) {
            g_free(run->settings->pdata[i]);
            run->settings->pdata[i] = g_strconcat("model.input=", input, NULL);
        }
    }
    return true;
}

static void network_close(void *state) {
    throng_scheduler_free(((ModelRun *)state)->scheduler);
    throng_network_free(((ModelRun *)state)->opened);
    g_free(state);
}

const ThrongStageKind throng_stage_network = {
    .account = THRONG_STAGE_TRACKS,
    .wanted = network_wanted,
    .open = network_open,
    .push = network_push,
    .finish = network_finish,
    .close = network_close,
};
