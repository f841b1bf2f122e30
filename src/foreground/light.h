/* Changes of light that the mixture cannot follow by itself: exposure, a switch, darkness. */
#pragma once

#include "foreground/mixture.h"

/* No crowd covers this much more of the picture from one moment to the next. */
#define THRONG_SUDDEN_SHARE 0.4

/* A picture with no more than this share of the usual contrast shows nothing. */
#define THRONG_BLIND_SHARE 0.15

/* The standard deviation of brightness. */
double throng_contrast(const ThrongImagePlane *luma);

typedef enum {
    THRONG_LIGHT_STEADY,
    THRONG_LIGHT_SETTLING, /* it changed at a stroke, and the mixture is learning the scene again */
    THRONG_LIGHT_BLIND,    /* the picture shows next to nothing: it is dark, dazzled or covered */
} ThrongLightState;

typedef struct {
    ThrongImagePlane reference; /* the mixture's brightness, a little while ago */
    const ThrongImagePlane *seen;
    double usual_contrast, settle_s;
    float gain;       /* of the latest picture */
    double changed;   /* the share of the floor that it showed as foreground */
    double settled_s; /* when the mixture can be trusted again */
    double renewed_s; /* when the reference was */
} ThrongLight;

/* `covered` is the share of the floor that people are expected to cover at first. The background outlives it. */
ThrongLight throng_light_new(const ThrongBackground *background, double covered, ThrongForegroundSettings settings);
/* Fills `evidence` from the mixture, which it resets if the light has changed. */
ThrongLightState throng_light_classify(ThrongLight *light, ThrongMixture *mixture, const ThrongPicture *picture,
                                       double time_s, ThrongEvidence *evidence);
void throng_light_clear(ThrongLight *light);
