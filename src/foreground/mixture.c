#include "foreground/mixture.h"

#include <string.h>

#include "core/kernel.h"
#include "foreground/masks.h"

const ThrongSetting throng_foreground_settings[] = {
    THRONG_NUMBER(ThrongForegroundSettings, threshold_sd, 3.5, 1, 20,
                  "How far from the background, in standard deviations, foreground begins. Larger values ignore more "
                  "noise and lose people who match the floor."),
    THRONG_NUMBER(ThrongForegroundSettings, adapt_s, 10, 0.5, 3600,
                  "How long the background takes to follow a slow change of light."),
    THRONG_NUMBER(ThrongForegroundSettings, absorb_s, 8, 0.5, 86400,
                  "How long something that is not a person stays before it becomes background."),
    {0},
};

ThrongForegroundSettings throng_foreground_defaults(void) {
    ThrongForegroundSettings settings;
    throng_settings_reset(throng_foreground_settings, &settings);
    return settings;
}

enum {
    RUN = 32,  /* pixels stored together */
    TURNS = 4, /* each lesson updates one row in this many, at that many times the rate */
};

static const float BLACK = 16, GREY = 128;
/* Cameras and codecs smooth colour, so a level of it tells more than a level of brightness. */
static const float COLOUR_WEIGHT = 3;
/* Compression makes still regions falsely quiet: noise is never taken as less than this. */
static const float LEAST_SD = 2.5F, LEAST_SD_PER_LEVEL = 0.015F, MOST_VARIANCE = 15 * 15;
/* Of the threshold: evidence begins at 0.58, and is still faint here. */
static const float CALM_SHARE = 0.7F;
static const float BACKGROUND_WEIGHT = 0.35F, TAKEOVER_WEIGHT = 0.63F;

/* Brightness is counted from black and colour from grey, so that a change of light is a multiplication. */
typedef struct {
    float y[RUN], cb[RUN], cr[RUN];
} Colours;

typedef struct {
    Colours usual, other;
    float variance[RUN], other_weight[RUN];
} Run;

/* The same in whole levels: a pixel that is within `calm` of the usual colour gives next to no evidence. Most runs
 * hold no other, and are settled by this alone. */
typedef struct {
    int16_t y[RUN], cb[RUN / 2], cr[RUN / 2], calm[RUN];
} Sketch;

struct ThrongMixture {
    ThrongForegroundSettings settings;
    int width, height, runs_a_row;
    Run *runs;
    Sketch *sketches;
    int turn;
};

ThrongEvidence throng_evidence_new(int width, int height) {
    return (ThrongEvidence){throng_plane_new(width, height), throng_plane_new(width, height)};
}

void throng_evidence_clear(ThrongEvidence *evidence) {
    throng_plane_clear(&evidence->solid);
    throng_plane_clear(&evidence->shade);
}

THRONG_KERNEL void throng_evidence_mask(const ThrongEvidence *evidence, const ThrongImagePlane *moving,
                                        const ThrongImagePlane *region, ThrongImagePlane *mask) {
    enum {
        SURE = 127,
        SUSPECT = 16
    };
    for (int y = 0, width = mask->width; y < mask->height; y++) {
        const uint8_t *restrict solid = throng_row(&evidence->solid, y), *restrict moves = throng_row(moving, y);
        const uint8_t *restrict inside = throng_row(region, y);
        uint8_t *restrict row = throng_row(mask, y);
        for (int x = 0; x < width; x++)
            row[x] = inside[x] & (solid[x] > (moves[x] ? SUSPECT : SURE) ? 255 : 0);
    }
}

static Run *run_at(const ThrongMixture *mixture, int left, int y) {
    return &mixture->runs[(ptrdiff_t)y * mixture->runs_a_row + left / RUN];
}

THRONG_INLINE void load_colours(Colours *restrict colours, const ThrongPicture *picture, int left, int y, float gain) {
    const uint8_t *restrict luma = throng_row(&picture->y, y) + left;
    const uint8_t *restrict cb = throng_row(&picture->cb, y / 2) + left / 2;
    const uint8_t *restrict cr = throng_row(&picture->cr, y / 2) + left / 2;
    float inverse = 1 / gain;
    for (int x = 0; x < RUN; x++)
        colours->y[x] = ((float)luma[x] - BLACK) * inverse;
    for (ptrdiff_t x = 0; x < RUN / 2; x++) {
        colours->cb[2 * x] = colours->cb[2 * x + 1] = ((float)cb[x] - GREY) * inverse;
        colours->cr[2 * x] = colours->cr[2 * x + 1] = ((float)cr[x] - GREY) * inverse;
    }
}

THRONG_INLINE float squared(float value) {
    return value * value;
}

THRONG_INLINE float distance2(const Colours *a, const Colours *b, int x) {
    return squared(a->y[x] - b->y[x]) + COLOUR_WEIGHT * (squared(a->cb[x] - b->cb[x]) + squared(a->cr[x] - b->cr[x]));
}

THRONG_INLINE float noise2(const Run *run, int x) {
    return run->variance[x] + squared(LEAST_SD + LEAST_SD_PER_LEVEL * run->usual.y[x]);
}

/* How well the colour passes for the usual one in a little less, or a very little more, light. */
THRONG_INLINE float shadowness(const Colours *seen, const Colours *usual, int x) {
    float light = (seen->y[x] + 4) / (MAX(usual->y[x], 0) + 4);
    float tint2 = squared(seen->cb[x] - light * usual->cb[x]) + squared(seen->cr[x] - light * usual->cr[x]);
    return throng_unit((light - 0.5F) * 6) * throng_unit((1.2F - light) * 10) * throng_unit(1.5F - tint2 * (1.0F / 36));
}

THRONG_INLINE void sketch_run(const ThrongMixture *mixture, const Run *restrict run) {
    Sketch *restrict sketch = &mixture->sketches[run - mixture->runs];
    float onset = (float)mixture->settings.threshold_sd * CALM_SHARE;
    for (int x = 0; x < RUN; x++) {
        sketch->y[x] = (int16_t)(int)(run->usual.y[x] + 0.5F);
        sketch->calm[x] = (int16_t)(int)(onset * sqrtf(noise2(run, x)));
    }
    for (ptrdiff_t x = 0; x < RUN / 2; x++) {
        sketch->cb[x] = (int16_t)((int)(run->usual.cb[2 * x] + 512.5F) - 512);
        sketch->cr[x] = (int16_t)((int)(run->usual.cr[2 * x] + 512.5F) - 512);
    }
}

/* `inverse` is one over the gain, in 32nds. */
THRONG_INLINE int16_t levels_apart(uint8_t level, int zero, int16_t inverse, int16_t usual) {
    int16_t apart = (int16_t)((int16_t)((int16_t)((level - zero) * inverse + 16) >> 5) - usual);
    return MAX(apart, (int16_t)-apart);
}

THRONG_INLINE bool is_calm(const Sketch *sketch, const ThrongPicture *picture, int left, int y, int16_t inverse) {
    const uint8_t *restrict luma = throng_row(&picture->y, y) + left;
    const uint8_t *restrict cb = throng_row(&picture->cb, y / 2) + left / 2;
    const uint8_t *restrict cr = throng_row(&picture->cr, y / 2) + left / 2;
    int16_t tints[RUN], stirred = 0;
    for (ptrdiff_t x = 0; x < RUN / 2; x++) {
        int16_t blue = levels_apart(cb[x], (int)GREY, inverse, sketch->cb[x]);
        int16_t red = levels_apart(cr[x], (int)GREY, inverse, sketch->cr[x]);
        tints[2 * x] = tints[2 * x + 1] = (int16_t)(2 * MAX(blue, red));
    }
    for (int x = 0; x < RUN; x++) {
        int16_t apart = levels_apart(luma[x], (int)BLACK, inverse, sketch->y[x]);
        stirred |= (int16_t)(sketch->calm[x] - MAX(apart, tints[x]));
    }
    return stirred >= 0;
}

THRONG_KERNEL void throng_mixture_classify(const ThrongMixture *mixture, const ThrongPicture *picture, float gain,
                                           ThrongEvidence *evidence) {
    int16_t inverse = (int16_t)lroundf(32 / MAX(gain, 0.25F));
    float per_threshold2 = 1 / squared((float)mixture->settings.threshold_sd);
    for (int y = 0; y < mixture->height; y++) {
        for (int left = 0; left < mixture->width; left += RUN) {
            const Run *run = run_at(mixture, left, y);
            if (is_calm(&mixture->sketches[run - mixture->runs], picture, left, y, inverse)) {
                memset(throng_row(&evidence->solid, y) + left, 0, RUN);
                memset(throng_row(&evidence->shade, y) + left, 0, RUN);
                continue;
            }
            Colours seen;
            uint8_t solid[RUN], shade[RUN];
            load_colours(&seen, picture, left, y, gain);
            for (int x = 0; x < RUN; x++) {
                float usual2 = distance2(&seen, &run->usual, x), other2 = distance2(&seen, &run->other, x);
                other2 = run->other_weight[x] > BACKGROUND_WEIGHT ? other2 : usual2;
                /* One half at the threshold. */
                float sure = 255 * throng_unit(0.75F * MIN(usual2, other2) * per_threshold2 / noise2(run, x) - 0.25F);
                float shadow = sure * shadowness(&seen, &run->usual, x);
                solid[x] = (uint8_t)(int)(sure - shadow);
                shade[x] = (uint8_t)(int)shadow;
            }
            memcpy(throng_row(&evidence->solid, y) + left, solid, RUN);
            memcpy(throng_row(&evidence->shade, y) + left, shade, RUN);
        }
    }
}

void throng_sample_classify(ThrongSample *sample, const ThrongBackground *background, const ThrongMixture *mixture) {
    sample->gain = throng_exposure_gain(&sample->picture.y, &background->picture.y, 1);
    ThrongEvidence evidence = throng_evidence_new(sample->picture.y.width, sample->picture.y.height);
    throng_mixture_classify(mixture, &sample->picture, sample->gain, &evidence);
    throng_plane_clear(&evidence.shade);
    throng_mask_above(&evidence.solid, &evidence.solid, 127);
    throng_mask_filter(&evidence.solid, THRONG_CV_CLOSE, 1, MAX(sample->picture.y.height / 160, 1));
    sample->mask = evidence.solid;
}

typedef struct {
    float adapt, absorb, threshold2;
} Rates;

THRONG_INLINE void approach(Colours *colours, const Colours *seen, int x, float rate) {
    colours->y[x] += rate * (seen->y[x] - colours->y[x]);
    colours->cb[x] += rate * (seen->cb[x] - colours->cb[x]);
    colours->cr[x] += rate * (seen->cr[x] - colours->cr[x]);
}

THRONG_INLINE void learn_run(Run *restrict run, const Colours *restrict seen, const uint8_t *restrict held,
                             Rates rates) {
    float open[RUN];
    for (int x = 0; x < RUN; x++)
        open[x] = held[x] ? 0 : 1;
    for (int x = 0; x < RUN; x++) {
        float limit2 = rates.threshold2 * noise2(run, x), usual2 = distance2(seen, &run->usual, x);
        float is_usual = usual2 < limit2 ? open[x] : 0;
        float is_other = distance2(seen, &run->other, x) < limit2 ? open[x] - is_usual : 0;
        float is_new = open[x] - is_usual - is_other;
        float weight = run->other_weight[x] + open[x] * rates.absorb * (is_other - run->other_weight[x]);
        float variance = run->variance[x] + is_usual * rates.adapt * (usual2 - run->variance[x]);
        run->variance[x] = MIN(variance, MOST_VARIANCE);
        approach(&run->usual, seen, x, is_usual * rates.adapt);
        approach(&run->other, seen, x, is_other * 0.25F + (weight < 2 * rates.absorb ? is_new : 0));
        float takes_over = weight > TAKEOVER_WEIGHT ? 1 : 0;
        approach(&run->usual, &run->other, x, takes_over);
        /* The floor under the weight keeps it out of the slow subnormal range. */
        run->other_weight[x] = MAX(weight - takes_over, 1e-6F);
    }
}

THRONG_KERNEL void throng_mixture_learn(ThrongMixture *mixture, const ThrongPicture *picture, float gain,
                                        const ThrongImagePlane *held, double elapsed_s) {
    const ThrongForegroundSettings *settings = &mixture->settings;
    Rates rates = {(float)MIN(TURNS * elapsed_s / settings->adapt_s, 0.25),
                   (float)MIN(TURNS * elapsed_s / settings->absorb_s, 0.15), squared((float)settings->threshold_sd)};
    for (int y = mixture->turn; y < mixture->height; y += TURNS) {
        for (int left = 0; left < mixture->width; left += RUN) {
            Colours seen;
            load_colours(&seen, picture, left, y, gain);
            learn_run(run_at(mixture, left, y), &seen, throng_row(held, y) + left, rates);
            sketch_run(mixture, run_at(mixture, left, y));
        }
    }
    mixture->turn = (mixture->turn + 1) % TURNS;
}

void throng_mixture_reset(ThrongMixture *mixture, const ThrongPicture *picture) {
    for (int y = 0; y < mixture->height; y++) {
        for (int left = 0; left < mixture->width; left += RUN) {
            Run *run = run_at(mixture, left, y);
            load_colours(&run->usual, picture, left, y, 1);
            memset(run->other_weight, 0, sizeof run->other_weight);
            sketch_run(mixture, run);
        }
    }
}

ThrongMixture *throng_mixture_new(const ThrongBackground *background, ThrongForegroundSettings settings) {
    ThrongMixture *mixture = g_new(ThrongMixture, 1);
    int width = background->picture.y.width, height = background->picture.y.height, runs = (width + RUN - 1) / RUN;
    *mixture = (ThrongMixture){settings,
                               width,
                               height,
                               runs,
                               g_aligned_alloc0((size_t)runs * height, sizeof(Run), 64),
                               g_aligned_alloc0((size_t)runs * height, sizeof(Sketch), 64),
                               0};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            uint8_t spread = throng_row(&background->spread, y / 2)[x / 2];
            run_at(mixture, x, y)->variance[x % RUN] = squared((float)spread / 4);
        }
    throng_mixture_reset(mixture, &background->picture);
    return mixture;
}

void throng_mixture_brightness(const ThrongMixture *mixture, ThrongImagePlane *plane) {
    for (int y = 0; y < mixture->height; y++)
        for (int x = 0; x < mixture->width; x++)
            throng_row(plane, y)[x] = throng_level(run_at(mixture, x, y)->usual.y[x % RUN] + BLACK);
}

void throng_mixture_picture(const ThrongMixture *mixture, ThrongPicture *picture) {
    throng_mixture_brightness(mixture, &picture->y);
    for (int y = 0; y < mixture->height; y += 2) {
        for (int x = 0; x < mixture->width; x += 2) {
            const Colours *usual = &run_at(mixture, x, y)->usual;
            throng_row(&picture->cb, y / 2)[x / 2] = throng_level(usual->cb[x % RUN] + GREY);
            throng_row(&picture->cr, y / 2)[x / 2] = throng_level(usual->cr[x % RUN] + GREY);
        }
    }
}

void throng_mixture_free(ThrongMixture *mixture) {
    if (!mixture)
        return;
    g_aligned_free(mixture->runs);
    g_aligned_free(mixture->sketches);
    g_free(mixture);
}
