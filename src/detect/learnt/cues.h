/* What the detector looks at: eight cues a pixel, averaged over a grid of cells that is laid on a person's place.
 *
 * The cues are the foreground, shadow, and, within the foreground, edges in four directions, brightness and edges of
 * colour. The grid scales with the person, so one detector serves near and far. */
#pragma once

#include "detect/learnt/body_sizes.h"
#include "foreground/mixture.h"

enum {
    THRONG_CUES = 8,
    THRONG_CUE_COLUMNS = 10,
    THRONG_CUE_ROWS = 12,
    THRONG_FEATURE_UNIT = 63,
    THRONG_FEATURES = THRONG_CUES * THRONG_CUE_COLUMNS * THRONG_CUE_ROWS,
};

typedef struct ThrongCues ThrongCues;

ThrongCues *throng_cues_new(int width, int height, const ThrongBodySizes *bodies);
void throng_cues_load(ThrongCues *cues, const ThrongPicture *picture, const ThrongEvidence *evidence);
/* Each feature lies between -2 and 2, in THRONG_FEATURE_UNIT. */
void throng_cues_pool(const ThrongCues *cues, ThrongPlace place, int16_t features[THRONG_FEATURES]);
/* Refills `places`, an array of ThrongPlace, with those of a lattice that the cues suggest, up to the horizon. Steps
 * are in spans across and heights down; `phase`, 0 to 1 in each, shifts the lattice. */
void throng_cues_list(const ThrongCues *cues, ThrongPoint step, ThrongPoint phase, GArray *places);
void throng_cues_free(ThrongCues *cues);
