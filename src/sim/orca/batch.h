/* People take their step in batches, with one person in each lane of a vector. A loop over a batch has no branches, so
 * the compiler vectorises it at the CPU's own width. */
#pragma once

#include "core/kernel.h"

enum {
    THRONG_BATCH = 16
};

/* No lane may touch another's data. Unrolling would come first, and leave no loop to vectorise. */
#ifdef __clang__
#define THRONG_LANES_APART _Pragma("clang loop unroll(disable)")
#else
#define THRONG_LANES_APART _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument */
#define THRONG_FOR_BATCH(i) THRONG_LANES_APART for (int i = 0; i < THRONG_BATCH; i++)

typedef float ThrongBatchFloats[THRONG_BATCH] __attribute__((aligned(64)));
/* Flags too, which vectorise only if they are as wide as the numbers. */
typedef int ThrongBatchInts[THRONG_BATCH] __attribute__((aligned(64)));

THRONG_INLINE float throng_lesser(float a, float b) {
    return a < b ? a : b;
}

THRONG_INLINE float throng_greater(float a, float b) {
    return a > b ? a : b;
}
