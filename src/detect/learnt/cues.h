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
    THRONG_COLUMN_FEATURES = THRONG_CUES * THRONG_CUE_ROWS,
    THRONG_FEATURES = THRONG_COLUMN_FEATURES * THRONG_CUE_COLUMNS,
};

/* In spans. */
#define THRONG_CELL_WIDTH 0.09F
/* In heights: feet may be this far below the picture, for those who are partly in it. */
#define THRONG_BOTTOM_MARGIN 0.8

typedef struct ThrongCues ThrongCues;

ThrongCues *throng_cues_new(int width, int height, const ThrongBodySizes *bodies);
void throng_cues_load(ThrongCues *cues, const ThrongPicture *picture, const ThrongEvidence *evidence);
/* One column of the grid, from the top. Each feature lies between -2 and 2, in THRONG_FEATURE_UNIT. `place` is at the
 * column's left edge. */
void throng_cues_pool(const ThrongCues *cues, ThrongPlace place, int16_t features[THRONG_COLUMN_FEATURES]);
/* The pixels of foreground in the box. A shadow counts for a quarter. */
float throng_cues_foreground(const ThrongCues *cues, ThrongBox box);
void throng_cues_free(ThrongCues *cues);
