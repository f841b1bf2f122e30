/* What this scene's people look like, where they go and how they crowd: all taken from the reference's looks. */
#pragma once

#include "detect/learnt/drawn_figures.h"
#include "detect/look.h"
#include "scene/camera.h"

/* Everything in working pixels. */
typedef struct {
    const ThrongSample *samples;
    const ThrongReferenceLook *looks; /* one for each sample; zeroed where the reference did not look */
    int sample_count;
    const ThrongBackground *background;
    const ThrongMixture *mixture;
    const ThrongImagePlane *region;
    ThrongBodySizes bodies;
    ThrongCamera camera;
} ThrongSet;

typedef struct {
    GArray *cut_outs;  /* of ThrongSprite: people whom no one hid */
    GArray *outfits;   /* of ThrongOutfit; never empty */
    GArray *footholds; /* of ThrongPoint: about where people stood */
    /* The samples without their people, but with their noise and their changes of light. */
    ThrongPicture stages[THRONG_MOST_SAMPLES];
    float gains[THRONG_MOST_SAMPLES];
    int stage_count;
    double largest_crowd; /* the area of a large blob, in lone people */
} ThrongCutouts;

ThrongCutouts throng_cutouts_gather(const ThrongSet *set);
void throng_cutouts_clear(ThrongCutouts *cutouts);
