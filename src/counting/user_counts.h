/* What the frames that the user counted tell the counter, and which of them are slips of the hand. */
#pragma once

#include "counting/counter.h"

typedef enum {
    THRONG_COUNT_PLAUSIBLE,
    THRONG_COUNT_SURPRISING, /* far from what is seen, but so are most of the others: it is used */
    THRONG_COUNT_REFUSED,    /* far from what is seen, and from what the others tell */
} ThrongCountVerdict;

typedef struct {
    double counted;
    double seen; /* the count from the audits alone; NaN if there is none */
    ThrongCountVerdict verdict;
} ThrongUserCount;

/* Gives each its verdict. */
void throng_user_counts_judge(ThrongUserCount *counts, int count);
/* The bias once those that were not refused are taken into account. `counter` was fitted with `bias`. `carry_sd` is the
 * share by which the bias of their footage may differ from this one's. */
ThrongCountBias throng_user_counts_bias(const ThrongUserCount *counts, int count, const ThrongCounter *counter,
                                        ThrongCountBias bias, double carry_sd);
