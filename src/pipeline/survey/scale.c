#include "pipeline/survey/scale.h"

/* Uncertainties of heights, as shares: of those that follow from the camera, and of a guess. */
static const double STATURE_UNCERTAINTY = 0.04, GUESS_UNCERTAINTY = 0.6;
/* People who differ from the camera's by more than this ratio, and well beyond their uncertainty, contradict it. */
static const double MOST_SIZE_RATIO = 1.25;
/* A body's width over its height, for a camera that looks down by 20 degrees. */
static const double TRAINED_ASPECT = 0.38;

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

/* A head looks the same size from any angle, so a height that is guessed from it is that of someone seen as in the
 * training photographs. From a steeper camera, bodies are shorter. */
static void foreshorten(ThrongSizeFit *fit, int width, int height, ThrongVerticals verticals) {
    ThrongCamera camera =
        throng_camera_estimate(width, height, &fit->perspective, fit->uncertainty, verticals, NULL, 0);
    ThrongPoint body;
    double factor = throng_camera_body(&camera, fit->usual_foot, &body) ? MIN(TRAINED_ASPECT * body.y / body.x, 1) : 1;
    ThrongPerspective *sizes = &fit->perspective;
    *sizes = (ThrongPerspective){factor * sizes->at_origin, factor * sizes->per_x, factor * sizes->per_y,
                                 factor * sizes->least, sizes->aspect};
    fit->far_px *= factor;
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
        if (fit.is_guessed)
            foreshorten(&fit, width, height, model->verticals);
        camera = throng_camera_estimate(width, height, &fit.perspective, fit.uncertainty, model->verticals, NULL, 0);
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
