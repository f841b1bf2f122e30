/* The foreground, and the people in it. */
#include "counting/blob_size.h"
#include "detect/evidence.h"
#include "detect/learnt/detector.h"
#include "foreground/light.h"
#include "foreground/masks.h"
#include "foreground/mend.h"
#include "formats/run/mask_file.h"
#include "pipeline/model.h"
#include "pipeline/stage.h"

enum {
    PEOPLE_CELL_PX = 4
};

/* In body heights a second: the flow mask holds whatever is faster. */
static const double LEAST_SPEED = 0.12;
/* In bodies of foreground. */
static const double SOMEONE = 0.5;

typedef struct {
    const ThrongContext *context;
    ThrongMixture *mixture;
    ThrongLight light;
    ThrongDetector *detector; /* NULL without a perceptron */
    ThrongEvidence evidence;
    ThrongImagePlane held; /* where the mixture learns nothing */
    double unlit_s, first_unlit_s;
    double bodies, frozen_s, first_frozen_s;
} People;

static void *people_open(const ThrongContext *context, G_GNUC_UNUSED ThrongError *error) {
    const ThrongModel *model = context->model;
    ThrongForegroundSettings settings = context->options->settings.foreground;
    People people = {
        .context = context,
        .mixture = throng_mixture_new(&model->background, settings),
        .light = throng_light_new(&model->background, model->covered, settings),
        .detector = model->perceptron ? throng_detector_new(model->perceptron, &model->bodies, &context->region) : NULL,
        .evidence = throng_evidence_new(context->width, context->height),
        .held = throng_plane_new(context->width, context->height),
    };
    return g_memdup2(&people, sizeof people);
}

static void mask_motion(const People *people, const ThrongMotion *motion, ThrongImagePlane *mask) {
    throng_plane_fill(mask, 0);
    float cell = (float)motion->u.cell_px;
    for (int row = 0; row < motion->u.rows; row++) {
        const float *u = throng_map_row(&motion->u, row), *v = throng_map_row(&motion->v, row);
        ThrongPoint middle = {mask->width / 2.0, (row + 0.5) * cell};
        float least2 =
            (float)throng_square(LEAST_SPEED * throng_height_at_middle(&people->context->perspective, middle));
        for (int column = 0, start = 0; column <= motion->u.columns; column++) {
            if (column < motion->u.columns && u[column] * u[column] + v[column] * v[column] > least2)
                continue;
            if (column > start)
                throng_mask_paint(
                    mask, (ThrongBox){(float)start * cell, (float)row * cell, (float)(column - start) * cell, cell},
                    255);
            start = column + 1;
        }
    }
}

static void find_people(People *people, ThrongPacket *packet) {
    const ThrongContext *context = people->context;
    float *found = packet->reading.people;
    throng_evidence_mask(&people->evidence, &people->held, &context->region, &packet->mask);
    people->bodies = throng_blob_area(&packet->mask, &context->model->bodies, &packet->bodies);
    found[THRONG_SOURCE_BLOBS] = (float)people->bodies;
    if (!people->detector)
        return;
    found[THRONG_SOURCE_LEARNT] = (float)throng_detector_run(people->detector, &packet->picture, &people->evidence,
                                                             &packet->people, &people->held, packet->detections);
    for (guint i = 0; packet->has_motion && i < packet->detections->len; i++) {
        ThrongDetection *detection = &g_array_index(packet->detections, ThrongDetection, i);
        detection->velocity = throng_trunk_velocity(&packet->motion, detection->box);
    }
}

/* A scene that the last person has just left stands still too, so a picture is frozen only if it shows someone. */
static bool is_frozen(People *people, ThrongPacket *packet) {
    if (!packet->is_frozen || people->bodies < SOMEONE)
        return false;
    packet->unobserved = true;
    people->first_frozen_s = people->frozen_s > 0 ? people->first_frozen_s : packet->time_s;
    people->frozen_s += packet->elapsed_s;
    return true;
}

static bool people_push(void *state, ThrongPacket *packet, ThrongError *error) {
    People *people = state;
    const ThrongContext *context = people->context;
    if (!packet->mask.pixels) {
        packet->mask = throng_plane_new(context->width, context->height);
        packet->people = throng_map_new(context->width, context->height, PEOPLE_CELL_PX);
        packet->bodies = throng_map_new(context->width, context->height, PEOPLE_CELL_PX);
    }
    if (packet->unobserved || is_frozen(people, packet))
        return true;
    ThrongLightState light =
        throng_light_classify(&people->light, people->mixture, &packet->picture, packet->time_s, &people->evidence);
    mask_motion(people, &packet->motion, &people->held);
    if (light == THRONG_LIGHT_STEADY) {
        find_people(people, packet);
    } else {
        packet->unobserved = true;
        people->first_unlit_s = people->unlit_s > 0 ? people->first_unlit_s : packet->time_s;
        people->unlit_s += context->step_s;
    }
    if (light != THRONG_LIGHT_BLIND)
        throng_mixture_learn(people->mixture, &packet->picture, people->light.gain, &people->held, packet->elapsed_s);
    return packet->unobserved || !context->options->save_masks || !context->output ||
           throng_mask_write(context->output, packet->frame, &packet->mask, context->video_width, context->video_height,
                             context->shrink, error);
}

static bool people_finish(void *state, ThrongRun *run, G_GNUC_UNUSED ThrongError *error) {
    const People *people = state;
    if (people->unlit_s > 0)
        throng_run_warn(run,
                        "The light changed suddenly, or the picture showed nothing, for %ld s in all, first at "
                        "%ld s. Nothing was measured then.",
                        MAX(1, lround(people->unlit_s)), lround(people->first_unlit_s));
    if (people->frozen_s > 0)
        throng_run_warn(run, "The picture was frozen for %ld s in all, first at %ld s. Nothing was measured then.",
                        MAX(1, lround(people->frozen_s)), lround(people->first_frozen_s));
    return true;
}

/* The empty scene as the mixture has it now. */
static ThrongBackground floor_of(const People *people) {
    ThrongBackground floor = throng_background_shrunk(&people->context->model->background, 1);
    throng_mixture_picture(people->mixture, &floor.picture);
    return floor;
}

/* A new model's background lags the light, and holds those who stood through its survey. The old mixture does neither.
 */
static void people_inherit(void *state, void *earlier, double earlier_s) {
    People *people = state, *before = earlier;
    if (people->context->model != before->context->model) {
        ThrongBackground floor = floor_of(people), later = floor_of(before);
        throng_background_follow(&floor, &later);
        throng_mixture_reset(people->mixture, &floor.picture);
        throng_background_clear(&floor);
        throng_background_clear(&later);
        people->light.changed = MAX(people->light.changed, before->light.changed);
        return;
    }
    throng_mixture_free(people->mixture);
    throng_light_clear(&people->light);
    people->mixture = g_steal_pointer(&before->mixture);
    people->light = before->light;
    before->light = (ThrongLight){0};
    people->light.settled_s -= earlier_s;
    people->light.renewed_s -= earlier_s;
}

/* Those who stood through the first survey, and have left since, are still there to the mixture. */
static void people_refresh(void *state, const ThrongModel *later) {
    People *people = state;
    ThrongBackground floor = floor_of(people);
    if (throng_background_mend(&floor, &later->background, !later->saw_people))
        throng_mixture_reset(people->mixture, &floor.picture);
    throng_background_clear(&floor);
}

static void people_close(void *state) {
    People *people = state;
    throng_mixture_free(people->mixture);
    throng_detector_free(people->detector);
    throng_evidence_clear(&people->evidence);
    throng_light_clear(&people->light);
    throng_plane_clear(&people->held);
    g_free(people);
}

const ThrongStageKind throng_stage_people = {
    .account = THRONG_STAGE_FOREGROUND,
    .open = people_open,
    .push = people_push,
    .finish = people_finish,
    .close = people_close,
    .inherit = people_inherit,
    .refresh = people_refresh,
};
