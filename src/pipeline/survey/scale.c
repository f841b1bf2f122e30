#include "pipeline/survey/scale.h"

#include "detect/evidence.h"

/* Uncertainties of heights, as shares: of those that follow from the camera, and of a guess. */
static const double STATURE_UNCERTAINTY = 0.04, GUESS_UNCERTAINTY = 0.6;
/* People who differ from the camera's by more than this ratio, and well beyond their uncertainty, contradict it. */
static const double MOST_SIZE_RATIO = 1.25;

static void add_strides(GArray *strides, const GArray *boxes, const ThrongMotion *backwards,
                        const ThrongPerspective *perspective) {
    for (guint i = 0; i < boxes->len; i++) {
        ThrongDetection person = g_array_index(boxes, ThrongDetection, i);
        if (person.confidence < THRONG_LIKELY || !throng_box_fits(person.box, perspective))
            continue;
        ThrongPoint velocity = throng_scale(throng_trunk_velocity(backwards, person.box), -1);
        /* The chest of someone who comes nearer also rises, as they grow. */
        velocity.y = (velocity.y + THRONG_CHEST_SHARE * perspective->per_x * velocity.x) /
                     (1 - THRONG_CHEST_SHARE * MIN(perspective->per_y, 1));
        g_array_append_val(strides, ((ThrongStride){throng_box_foot(person.box), velocity}));
    }
}

static GArray *measure_strides(const ThrongSampler *sampler, const ThrongReferenceLook *looks,
                               const ThrongPerspective *perspective, const ThrongOptions *options) {
    GArray *strides = g_array_new(FALSE, FALSE, sizeof(ThrongStride));
    const ThrongSample *samples = sampler->samples;
    if (!sampler->count)
        return strides;
    ThrongOptical *optical =
        throng_optical_new(samples->later.width, samples->later.height, perspective, options->settings.optical);
    ThrongMotion motion = {0};
    for (int i = 0; i < sampler->count; i++) {
        if (!looks[i].boxes)
            continue;
        /* Flow is placed in the second picture, so the pair goes in backwards. */
        throng_optical_reset(optical);
        throng_optical_push(optical, &samples[i].later, 0, &motion);
        if (throng_optical_push(optical, &samples[i].picture.y, samples[i].gap_s, &motion))
            add_strides(strides, looks[i].boxes, &motion, perspective);
    }
    throng_map_clear(&motion.u);
    throng_map_clear(&motion.v);
    throng_optical_free(optical);
    return strides;
}

static ThrongSizeFit assumed(ThrongPerspective perspective, double uncertainty, int height) {
    double far_px = throng_height_at_foot(&perspective, (ThrongPoint){height / 2.0, height / 3.0});
    perspective.least = MAX(perspective.least, far_px / 3);
    return (ThrongSizeFit){.perspective = perspective, .uncertainty = uncertainty, .far_px = far_px};
}

/* The camera tells how size changes over the picture, and the people who were seen how tall they are here. If they are
 * far from that size, the camera file is another camera's, or in another unit. */
static ThrongSizeFit size_by_camera(ThrongModel *model, ThrongSizeFit seen, const ThrongCamera *camera) {
    ThrongPerspective expected = throng_camera_perspective(camera);
    if (!model->saw_people)
        return assumed(expected, STATURE_UNCERTAINTY, camera->height);
    double ratio =
        throng_height_at_foot(&seen.perspective, seen.usual_foot) / throng_height_at_foot(&expected, seen.usual_foot);
    if (fabs(log(ratio)) > log(MOST_SIZE_RATIO) + 2 * seen.uncertainty) {
        g_ptr_array_add(model->warnings,
                        g_strdup_printf("By the given camera or ground points, people here would be %ld cm tall. Check "
                                        "that they belong to this footage and are in metres: look at the metre grid.",
                                        lround(100 * ratio * THRONG_STATURE_M)));
        return seen;
    }
    double factor = pow(ratio, 1 / (1 + throng_square(seen.uncertainty / STATURE_UNCERTAINTY)));
    seen.perspective = (ThrongPerspective){factor * expected.at_origin, factor * expected.per_x,
                                           factor * expected.per_y, seen.perspective.least, seen.perspective.aspect};
    seen.uncertainty = STATURE_UNCERTAINTY;
    return seen;
}

/* Whether most of the people who were counted had no box of their own. */
static bool is_packed(const ThrongSurveyLooks *looks) {
    double boxed = 0, counted = 0;
    for (const ThrongReferenceLook *look = looks->looks; look < looks->looks + THRONG_MOST_SAMPLES; look++) {
        boxed += look->boxes ? throng_likely_count(look->boxes) : 0;
        counted += look->boxes ? throng_look_count(look) : 0;
    }
    return 2 * boxed < counted;
}

double throng_scale_settle(ThrongModel *model, const ThrongSampler *sampler, const ThrongSurveyLooks *looks,
                           const ThrongOptions *options) {
    int shrink = sampler->shrink, width = model->region.width, height = model->region.height;
    ThrongCamera camera = throng_camera_scaled(&model->camera, 1.0 / shrink, width, height);
    bool is_complete = camera.source != THRONG_SCALE_NONE && camera.knows_height;
    model->is_sized = is_complete || model->saw_people;
    ThrongSizeFit fit = is_complete ? size_by_camera(model, looks->fit, &camera)
                        : model->saw_people
                            ? looks->fit
                            : assumed((ThrongPerspective){height / 16.0, 0, 0.1, 10, 0.4}, GUESS_UNCERTAINTY, height);
    if (camera.source == THRONG_SCALE_NONE) {
        g_autoptr(GArray) strides = measure_strides(sampler, looks->looks, &fit.perspective, options);
        camera = throng_camera_estimate(width, height, &fit.perspective, fit.uncertainty, model->verticals,
                                        (ThrongStride *)strides->data, (int)strides->len);
        camera.source = model->is_sized ? THRONG_SCALE_HEIGHTS : THRONG_SCALE_GUESSED;
    } else if (!camera.knows_height) {
        throng_camera_learn_height(&camera, &fit.perspective);
    }
    model->camera = throng_camera_scaled(&camera, shrink, model->footage.width, model->footage.height);
    model->perspective = fit.perspective;
    model->size_uncertainty = fit.uncertainty;
    const ThrongSurveySettings *settings = &options->settings.survey;
    return fit.far_px / (is_packed(looks) ? settings->crowd_px : settings->person_px);
}
