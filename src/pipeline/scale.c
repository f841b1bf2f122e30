#include "pipeline/scale.h"

#include "core/statistics.h"
#include "foreground/grain.h"
#include "foreground/walkers.h"
#include "pipeline/counted.h"

enum {
    AMPLE_WALKERS = 60
};

/* Of heights that follow from the camera, as a share. */
static const double STATURE_UNCERTAINTY = 0.04;
/* With less of the foreground in lone walkers, the scene is a crowd. */
static const double LEAST_LONE_SHARE = 0.06, DENSE_COVER = 0.15, WALKER_FILL = 0.55, BETTER_THAN_CHANCE = 0.35;
static const double MOST_SIZE_RATIO = 1.25, HARDLY_ANY = 0.15;

static GArray *measure_strides(const ThrongSighted *sighted, const ThrongPerspective *perspective,
                               const ThrongOptions *options) {
    GArray *strides = g_array_new(FALSE, FALSE, sizeof(ThrongStride));
    const ThrongSample *samples = sighted->sampler->samples;
    ThrongOptical *optical =
        throng_optical_new(samples->later.width, samples->later.height, perspective, options->settings.optical);
    ThrongMotion motion = {0};
    bool has_motion = false;
    for (guint i = 0, measured = G_MAXUINT; i < sighted->walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(sighted->walkers, ThrongWalker, i);
        if (walker->sample < 0 || !throng_walker_fits(walker, perspective))
            continue;
        if (measured != (guint)walker->sample) {
            /* Flow is placed in the second picture, so the pair goes in backwards. */
            const ThrongSample *sample = &samples[measured = walker->sample];
            throng_optical_reset(optical);
            throng_optical_push(optical, &sample->later, 0, &motion);
            has_motion = throng_optical_push(optical, &sample->picture.y, sample->gap_s, &motion);
        }
        ThrongPoint foot = throng_box_foot(walker->box), chest = {foot.x, foot.y - 0.65 * walker->box.height};
        ThrongPoint velocity = throng_scale(throng_motion_sample(&motion, chest), -1);
        /* The chest of someone who comes nearer also rises, as they grow. */
        velocity.y = (velocity.y + 0.65 * perspective->per_x * velocity.x) / (1 - 0.65 * MIN(perspective->per_y, 1));
        if (has_motion)
            g_array_append_val(strides, ((ThrongStride){foot, velocity}));
    }
    throng_map_clear(&motion.u);
    throng_map_clear(&motion.v);
    throng_optical_free(optical);
    return strides;
}

static double far_height(const ThrongSighted *sighted, const ThrongWalkerFit *fit, int height) {
    g_autoptr(GArray) heights = throng_values_new();
    for (guint i = 0; fit->agreeing && i < sighted->walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(sighted->walkers, ThrongWalker, i);
        if (throng_walker_fits(walker, &fit->perspective))
            throng_values_add(heights, walker->box.height);
    }
    return heights->len ? throng_values_quantile(heights, 0.1)
                        : throng_height_at_foot(&fit->perspective, (ThrongPoint){height / 2.0, height / 3.0});
}

/* The share of the foreground that is in the walkers who fit. */
static double lone_share(const ThrongSighted *sighted, const ThrongWalkerFit *fit) {
    double area = 0;
    for (guint i = 0; fit->agreeing && i < sighted->walkers->len; i++) {
        const ThrongWalker *walker = &g_array_index(sighted->walkers, ThrongWalker, i);
        if (walker->sample >= 0 && throng_walker_fits(walker, &fit->perspective))
            area += WALKER_FILL * walker->box.width * walker->box.height;
    }
    return area / (sighted->foreground_px + 1);
}

/* In a crowd most small blobs are scraps and most large ones are several people. Those near the size that the grain
 * suggests are believed, if there are many and they agree better than chance. */
static ThrongWalkerFit fit_near_grain(const GArray *walkers, int height, const ThrongPerspective *grain) {
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(ThrongWalker));
    for (guint i = 0; i < walkers->len; i++) {
        ThrongBox box = g_array_index(walkers, ThrongWalker, i).box;
        if (fabs(log(box.height / throng_height_at_foot(grain, throng_box_foot(box)))) < 2 * THRONG_GRAIN_UNCERTAINTY)
            g_array_append_vals(near, &g_array_index(walkers, ThrongWalker, i), 1);
    }
    ThrongWalkerFit fit = throng_walkers_fit(near, height, NULL);
    return fit.agreeing >= AMPLE_WALKERS / 2 && fit.agreeing > BETTER_THAN_CHANCE * near->len ? fit
                                                                                              : (ThrongWalkerFit){0};
}

/* Reflections and people in file make tall blobs that can win a fit. How far the two halves of the survey disagree,
 * as a share of height at the places where blobs were seen, tells that; the scatter of those who fit does not. */
static double instability(const GArray *walkers, int height, const ThrongPerspective *whole) {
    double squares = 0;
    for (guint half = 0; half < 2; half++) {
        g_autoptr(GArray) part = g_array_new(FALSE, FALSE, sizeof(ThrongWalker));
        g_array_append_vals(part, &g_array_index(walkers, ThrongWalker, half * walkers->len / 2), walkers->len / 2);
        ThrongWalkerFit fit = throng_walkers_fit(part, height, NULL);
        for (guint i = 0; fit.agreeing && i < walkers->len; i++) {
            ThrongPoint foot = throng_box_foot(g_array_index(walkers, ThrongWalker, i).box);
            squares +=
                throng_square(log(throng_height_at_foot(&fit.perspective, foot) / throng_height_at_foot(whole, foot)));
        }
    }
    return sqrt(squares / (2 * walkers->len));
}

/* How tall people are in the picture, going by the picture alone. */
static ThrongWalkerFit size_people(const ThrongSighted *sighted, const ThrongImagePlane *region,
                                   ThrongScaleSource *source) {
    ThrongWalkerFit fit = throng_walkers_fit(sighted->walkers, region->height, NULL);
    *source = THRONG_SCALE_HEIGHTS;
    if (lone_share(sighted, &fit) > LEAST_LONE_SHARE) {
        fit.uncertainty = MAX(fit.uncertainty, instability(sighted->walkers, region->height, &fit.perspective));
        return fit;
    }
    ThrongWalkerFit rough = {.uncertainty = THRONG_GRAIN_UNCERTAINTY};
    if (throng_grain_perspective(sighted->sampler->samples, sighted->sampler->count, region, &rough.perspective))
        fit = fit_near_grain(sighted->walkers, region->height, &rough.perspective);
    else
        rough = (ThrongWalkerFit){.perspective = {region->height / 16.0, 0, 0.1, 10, 0.4},
                                  .uncertainty = THRONG_GUESSED_SIZE};
    *source = fit.agreeing ? THRONG_SCALE_HEIGHTS : THRONG_SCALE_TEXTURE;
    return fit.agreeing ? fit : rough;
}

static double size_ratio(const ThrongWalkerFit *fit, const ThrongPerspective *other) {
    return throng_height_at_foot(&fit->perspective, fit->usual_foot) / throng_height_at_foot(other, fit->usual_foot);
}

/* The camera tells how size changes over the picture, and the walkers how tall people here are. If hardly any are near
 * that size and many share another, the camera file is another camera's, or in another unit. */
static ThrongWalkerFit size_by_camera(ThrongModel *model, const ThrongSighted *sighted, const ThrongCamera *camera) {
    ThrongPerspective expected = throng_camera_perspective(camera);
    ThrongWalkerFit near = throng_walkers_fit(sighted->walkers, camera->height, &expected);
    ThrongWalkerFit free = throng_walkers_fit(sighted->walkers, camera->height, NULL);
    double ratio = size_ratio(&near, &expected);
    if (near.agreeing >= AMPLE_WALKERS && fabs(log(ratio)) < log(MOST_SIZE_RATIO)) {
        near.perspective = (ThrongPerspective){ratio * expected.at_origin, ratio * expected.per_x,
                                               ratio * expected.per_y, near.perspective.least, near.perspective.aspect};
        return near;
    }
    int as_expected = 0;
    for (guint i = 0; i < sighted->walkers->len; i++)
        as_expected += throng_walker_fits(&g_array_index(sighted->walkers, ThrongWalker, i), &expected);
    if (free.agreeing < AMPLE_WALKERS || as_expected > HARDLY_ANY * free.agreeing)
        return (ThrongWalkerFit){.perspective = expected, .uncertainty = STATURE_UNCERTAINTY};
    g_ptr_array_add(model->warnings,
                    g_strdup_printf("By the given camera or ground points, people here would be %ld cm tall. Check "
                                    "that they belong to this footage and are in metres: look at the metre grid.",
                                    lround(100 * size_ratio(&free, &expected) * THRONG_STATURE_M)));
    return free;
}

double throng_scale_settle(ThrongModel *model, const ThrongSighted *sighted, const ThrongOptions *options) {
    int shrink = sighted->sampler->shrink, width = model->region.width, height = model->region.height;
    ThrongCamera camera = throng_camera_scaled(&model->camera, 1.0 / shrink, width, height);
    ThrongScaleSource source = THRONG_SCALE_NONE;
    bool is_complete = camera.source != THRONG_SCALE_NONE && camera.knows_height;
    ThrongWalkerFit fit =
        is_complete ? size_by_camera(model, sighted, &camera) : size_people(sighted, &model->region, &source);
    ThrongSize learnt = throng_counted_size(model->scene, options);
    if (learnt.uncertainty > 0 && !is_complete) {
        double factor = (double)model->footage.width / throng_scene_width(model->scene, model->footage.width) / shrink;
        fit.perspective = throng_perspective_scaled(learnt.perspective, factor);
        fit.uncertainty = learnt.uncertainty;
        source = learnt.is_from_texture ? THRONG_SCALE_TEXTURE : THRONG_SCALE_HEIGHTS;
    }
    if (camera.source == THRONG_SCALE_NONE) {
        g_autoptr(GArray) strides = measure_strides(sighted, &fit.perspective, options);
        camera = throng_camera_estimate(width, height, &fit.perspective, fit.uncertainty, (ThrongStride *)strides->data,
                                        (int)strides->len);
        camera.source = source;
    } else if (!camera.knows_height) {
        throng_camera_learn_height(&camera, &fit.perspective);
    }
    model->camera = throng_camera_scaled(&camera, shrink, model->footage.width, model->footage.height);
    model->perspective = fit.perspective;
    model->size_uncertainty = fit.uncertainty;
    model->usual_px =
        fit.agreeing ? fit.usual_px : throng_height_at_foot(&fit.perspective, (ThrongPoint){width / 2.0, height / 2.0});
    const ThrongSurveySettings *settings = &options->settings.survey;
    bool is_dense = sighted->foreground_px > DENSE_COVER * width * height * sighted->sampler->count &&
                    lone_share(sighted, &fit) < LEAST_LONE_SHARE;
    return far_height(sighted, &fit, height) / (is_dense ? settings->crowd_px : settings->person_px);
}
