#include "foreground/light.h"

enum {
    PROBES = 40 /* to a side */
};

static const double RENEW_S = 8;
/* Those who were in view at a reset leave marks, which the mixture takes for background in half its absorbing time. */
static const double SETTLE_ABSORPTIONS = 0.75;

static int probe(int index, int length) {
    return (2 * index + 1) * length / (2 * PROBES);
}

double throng_contrast(const ThrongImagePlane *luma) {
    double sum = 0, squares = 0, count = PROBES * PROBES;
    for (int row = 0; row < PROBES; row++) {
        for (int column = 0; column < PROBES; column++) {
            int level = throng_row(luma, probe(row, luma->height))[probe(column, luma->width)];
            sum += level;
            squares += level * level;
        }
    }
    return sqrt(fmax(squares / count - throng_square(sum / count), 0));
}

static double changed_share(const ThrongEvidence *evidence, const ThrongImagePlane *seen) {
    int changed = 0;
    for (int row = 0; row < PROBES; row++) {
        for (int column = 0; column < PROBES; column++) {
            int x = probe(column, evidence->solid.width), y = probe(row, evidence->solid.height);
            changed += throng_row(seen, y / 2)[x / 2] &&
                       throng_row(&evidence->solid, y)[x] + throng_row(&evidence->shade, y)[x] > 127;
        }
    }
    return (double)changed / (PROBES * PROBES);
}

ThrongLight throng_light_new(const ThrongBackground *background, double covered, ThrongForegroundSettings settings) {
    const ThrongImagePlane *luma = &background->picture.y;
    return (ThrongLight){.reference = throng_plane_new(luma->width, luma->height),
                         .seen = &background->seen,
                         .usual_contrast = throng_contrast(luma),
                         .settle_s = SETTLE_ABSORPTIONS * settings.absorb_s,
                         .gain = 1,
                         .changed = covered,
                         .renewed_s = -INFINITY};
}

ThrongLightState throng_light_classify(ThrongLight *light, ThrongMixture *mixture, const ThrongPicture *picture,
                                       double time_s, ThrongEvidence *evidence) {
    if (throng_contrast(&picture->y) <= THRONG_BLIND_SHARE * light->usual_contrast)
        return THRONG_LIGHT_BLIND;
    if (time_s > light->renewed_s + RENEW_S) {
        throng_mixture_brightness(mixture, &light->reference);
        light->renewed_s = time_s;
    }
    light->gain = throng_exposure_gain(&picture->y, &light->reference, light->gain);
    throng_mixture_classify(mixture, picture, light->gain, evidence);
    double changed = changed_share(evidence, light->seen);
    if (changed > light->changed + THRONG_SUDDEN_SHARE) {
        throng_mixture_reset(mixture, picture);
        *light = (ThrongLight){light->reference,         light->seen, light->usual_contrast, light->settle_s, 1, 0,
                               time_s + light->settle_s, -INFINITY};
    } else {
        /* It follows slowly, so that lamps which take a second to come up are still sudden. */
        light->changed += 0.1 * (changed - light->changed);
    }
    return time_s < light->settled_s ? THRONG_LIGHT_SETTLING : THRONG_LIGHT_STEADY;
}

void throng_light_clear(ThrongLight *light) {
    throng_plane_clear(&light->reference);
}
