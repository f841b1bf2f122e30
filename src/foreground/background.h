/* The empty scene, from samples of footage that is never empty.
 *
 * A pixel's background is the colour that most samples agree on, with samples in which nothing moved there counting
 * most; unlike a median, this holds when people cover the pixel most of the time. Where two colours both stood for
 * long, as when someone waits, the one that continues the surroundings wins. Where no colour stands out, the floor
 * was never seen, and is painted in from around. */
#pragma once

#include "core/image.h"

enum {
    THRONG_MOST_SAMPLES = 48
};

/* A frame, and the brightness of one that came a moment later. */
typedef struct {
    ThrongPicture picture;
    ThrongImagePlane later;
    double time_s;
    int frame;
    /* Once the background is known: the exposure beside it, and the foreground. */
    float gain;
    ThrongImagePlane mask;
} ThrongSample;

/* `spread` and `seen` are at the size of the colour planes. */
typedef struct {
    ThrongPicture picture;
    ThrongImagePlane spread; /* the standard deviation of brightness, in quarter levels */
    ThrongImagePlane seen;   /* the mask of where the floor showed */
} ThrongBackground;

ThrongBackground throng_background_new(int width, int height);
ThrongBackground throng_background_learn(const ThrongSample *samples, int count, int threads);
ThrongBackground throng_background_shrunk(const ThrongBackground *background, int factor);
void throng_background_clear(ThrongBackground *background);

/* The factor on brightness above black that takes `reference` to `plane`, as when exposure changes; of the pixels
 * that tell, the most common answer wins, so a crowd does not sway it. `fallback` if too few agree. */
float throng_exposure_gain(const ThrongImagePlane *plane, const ThrongImagePlane *reference, float fallback);
