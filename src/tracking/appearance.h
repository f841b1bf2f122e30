/* What a person looks like: histograms of brightness and colour for each part of the body, compared by intersection.
 * Background pixels count for little, and those behind a nearer person's body for nothing. */
#pragma once

#include "core/image.h"

enum {
    THRONG_BODY_PARTS = 8, /* horizontal stripes, from the head down */
    THRONG_PART_BINS = 16,
};

/* All zero is a look of which nothing was seen. */
typedef struct {
    float bins[THRONG_BODY_PARTS][THRONG_PART_BINS]; /* each part sums to 1, or to 0 */
    float seen[THRONG_BODY_PARTS];                   /* how much each rests on: 1 for one clear view */
} ThrongLook;

/* `mask` may be NULL. `nearer` are the boxes of people who may stand in front. */
void throng_look_describe(ThrongLook *look, const ThrongPicture *picture, const ThrongImagePlane *mask, ThrongBox box,
                          const ThrongBox *nearer, int nearer_count);
/* The mean of two looks, the first with its weight multiplied by `keep`. `result` may be either. */
void throng_look_blend(ThrongLook *result, const ThrongLook *first, float keep, const ThrongLook *second);

typedef struct {
    float distance; /* 1 less the intersection, over the parts seen in both: 0 to 1 */
    float views;    /* how many clear views that rests on; 0 if no part was seen in both */
} ThrongLikeness;

ThrongLikeness throng_look_compare(const ThrongLook *a, const ThrongLook *b);
