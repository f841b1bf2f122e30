/* What this scene's people look like, where they go and how they crowd: all taken from the survey's samples. */
#pragma once

#include "detect/learnt/drawn_figures.h"
#include "scene/camera.h"

/* In a blob of more bodies than this, most people are hidden most of the time. */
#define THRONG_DENSE_CROWD 50

/* Everything in working pixels. */
typedef struct {
    const ThrongSample *samples;
    int sample_count;
    const ThrongBackground *background;
    const ThrongMixture *mixture;
    const ThrongImagePlane *region;
    ThrongBodySizes bodies;
    ThrongCamera camera;
} ThrongSet;

typedef struct {
    GArray *cut_outs;  /* of ThrongSprite: people who were seen alone */
    GArray *outfits;   /* of ThrongOutfit; never empty */
    GArray *footholds; /* of ThrongPoint: about where people stood */
    /* The samples without their people, but with their noise and their changes of light. */
    ThrongPicture stages[THRONG_MOST_SAMPLES];
    float gains[THRONG_MOST_SAMPLES];
    int stage_count;
    double largest_crowd; /* the area of a large blob, in lone people */
    bool is_colourless;
} ThrongCutouts;

ThrongCutouts throng_cutouts_gather(const ThrongSet *set, int threads);
void throng_cutouts_clear(ThrongCutouts *cutouts);
