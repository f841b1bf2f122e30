/* The background as a mixture of two Gaussians a pixel (after Stauffer and Grimson, 1999).
 *
 * One is the usual colour. The other gathers whatever else keeps appearing; it counts as background too once it has
 * enough weight (a flag, a blinking sign), and takes over when it has most (a parked car, a moved shadow). Nothing is
 * learnt where the caller holds the model, so people who stand still do not fade. */
#pragma once

#include "core/settings.h"
#include "foreground/background.h"

typedef struct {
    double threshold_sd;
    double adapt_s;
    double absorb_s;
} ThrongForegroundSettings;

extern const ThrongSetting throng_foreground_settings[];
ThrongForegroundSettings throng_foreground_defaults(void);

/* How sure it is, 0 to 255, that a pixel differs from the background; split by whether a shadow could do that. */
typedef struct {
    ThrongImagePlane solid, shade;
} ThrongEvidence;

ThrongEvidence throng_evidence_new(int width, int height);
void throng_evidence_clear(ThrongEvidence *evidence);

/* Joins the two masks: within `region`, what the mixture is sure of, and what it suspects where the flow is `moving`.
 */
void throng_evidence_mask(const ThrongEvidence *evidence, const ThrongImagePlane *moving,
                          const ThrongImagePlane *region, ThrongImagePlane *mask);

typedef struct ThrongMixture ThrongMixture;

ThrongMixture *throng_mixture_new(const ThrongBackground *background, ThrongForegroundSettings settings);
/* `gain` is the picture's exposure relative to the background that the mixture began with. */
void throng_mixture_classify(const ThrongMixture *mixture, const ThrongPicture *picture, float gain,
                             ThrongEvidence *evidence);
/* Gives the sample its gain, and its mask: the foreground without shadows, and with small gaps closed. */
void throng_sample_classify(ThrongSample *sample, const ThrongBackground *background, const ThrongMixture *mixture);
/* Learns from every pixel outside the mask `held`. */
void throng_mixture_learn(ThrongMixture *mixture, const ThrongPicture *picture, float gain,
                          const ThrongImagePlane *held, double elapsed_s);
/* Starts again from this picture, after a change of light that no gain explains. */
void throng_mixture_reset(ThrongMixture *mixture, const ThrongPicture *picture);
/* Writes the brightness of the usual colour. */
void throng_mixture_brightness(const ThrongMixture *mixture, ThrongImagePlane *plane);
/* Writes the usual colour. */
void throng_mixture_picture(const ThrongMixture *mixture, ThrongPicture *picture);
void throng_mixture_free(ThrongMixture *mixture);
