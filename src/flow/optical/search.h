/* One level of the inverse search: where each patch of the newer picture lay in the older one. */
#pragma once

#include "flow/optical/patch.h"

enum {
    THRONG_BLOCK = THRONG_PATCH / 2 /* patches overlap by half: each is two blocks by two */
};

typedef struct {
    ThrongDisplacement shift; /* from the newer picture to the older, in this level's pixels */
    float trust; /* how many times better the shift explains the patch than no motion; 0 for a still patch */
} ThrongMatch;

/* There is a patch centred on each cell of THRONG_BLOCK pixels. */
typedef struct {
    ThrongPyramidLevel newer, older; /* borrowed: the caller sets them before each run */
    int columns, rows;
    ThrongMatch *matches;
    ThrongMatch *expected; /* from the pair before */
    float *change;         /* the mean absolute difference of the block around each corner of the cells */
    float *sums;           /* scratch space */
} ThrongSearch;

ThrongSearch throng_search_new(int width, int height);
/* Matches every patch with a block that changed by more than `least_change` beyond the noise. `coarser` is NULL at the
 * top. No shift is longer than `reach`. */
void throng_search_run(ThrongSearch *search, const ThrongSearch *coarser, float least_change, float reach);
/* Carries the matches on for a step `ratio` times as long as the last, as guesses for the next pair. */
void throng_search_expect(ThrongSearch *search, float ratio);
void throng_search_clear(ThrongSearch *search);
