/* Eight floats at once, for kernels. Sums run in a fixed order, so every CPU variant gives the same bits. */
#pragma once

#include <math.h>
#include <string.h>

#include "core/kernel.h"

enum {
    THRONG_LANES = 8
};

/* Aligned by name: the default alignment would differ between the CPU variants. */
typedef float ThrongLanes __attribute__((vector_size(THRONG_LANES * sizeof(float)), aligned(32)));
/* Also what a comparison gives: -1 where it holds, and 0 elsewhere. */
typedef int ThrongWholeLanes __attribute__((vector_size(THRONG_LANES * sizeof(int)), aligned(32)));

#define THRONG_LANE_NUMBERS ((ThrongWholeLanes){0, 1, 2, 3, 4, 5, 6, 7})

THRONG_INLINE ThrongLanes throng_lanes_load(const float *from) {
    ThrongLanes lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

THRONG_INLINE float throng_lanes_sum(const ThrongLanes *lanes) {
    ThrongLanes sum = *lanes + __builtin_shufflevector(*lanes, *lanes, 4, 5, 6, 7, 0, 1, 2, 3);
    sum += __builtin_shufflevector(sum, sum, 2, 3, 0, 1, 6, 7, 4, 5);
    return sum[0] + sum[1];
}

THRONG_INLINE ThrongLanes throng_lanes_of(float value) {
    return (ThrongLanes){value, value, value, value, value, value, value, value};
}

/* 0 where the mask is. */
THRONG_INLINE ThrongLanes throng_lanes_if(ThrongWholeLanes mask, ThrongLanes lanes) {
    return (ThrongLanes)(mask & (ThrongWholeLanes)lanes);
}

THRONG_INLINE ThrongLanes throng_lanes_either(ThrongWholeLanes mask, ThrongLanes yes, ThrongLanes no) {
    return (ThrongLanes)((mask & (ThrongWholeLanes)yes) | (~mask & (ThrongWholeLanes)no));
}

/* Clamps to 0..1. */
THRONG_INLINE ThrongLanes throng_lanes_unit(ThrongLanes lanes) {
    return throng_lanes_if(lanes > 0, throng_lanes_either(lanes < 1, lanes, throng_lanes_of(1)));
}

/* Each lane's sign bit, from the lowest. */
THRONG_INLINE int throng_lanes_bits(ThrongWholeLanes mask) {
#ifdef __SSE__
    return __builtin_ia32_movmskps(__builtin_shufflevector((ThrongLanes)mask, (ThrongLanes)mask, 0, 1, 2, 3)) |
           __builtin_ia32_movmskps(__builtin_shufflevector((ThrongLanes)mask, (ThrongLanes)mask, 4, 5, 6, 7)) << 4;
#else
    int bits = 0;
    for (int lane = 0; lane < THRONG_LANES; lane++)
        bits |= (mask[lane] < 0) << lane;
    return bits;
#endif
}

/* The first lane that holds the least value. */
THRONG_INLINE int throng_lanes_least(ThrongLanes lanes) {
    float least = lanes[0];
    for (int lane = 1; lane < THRONG_LANES; lane++)
        least = lanes[lane] < least ? lanes[lane] : least;
    return __builtin_ctz(throng_lanes_bits(~(lanes > least)));
}

THRONG_INLINE void throng_lanes_transpose(ThrongLanes rows[THRONG_LANES]) {
    ThrongLanes pairs[THRONG_LANES], fours[THRONG_LANES];
    for (int i = 0; i < THRONG_LANES; i += 2) {
        pairs[i] = __builtin_shufflevector(rows[i], rows[i + 1], 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[i + 1] = __builtin_shufflevector(rows[i], rows[i + 1], 2, 10, 3, 11, 6, 14, 7, 15);
    }
    for (int i = 0; i < THRONG_LANES; i += 2) {
        int from = (i & 4) + (i & 2) / 2;
        fours[i] = __builtin_shufflevector(pairs[from], pairs[from + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        fours[i + 1] = __builtin_shufflevector(pairs[from], pairs[from + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
    for (int i = 0; i < THRONG_LANES / 2; i++) {
        rows[i] = __builtin_shufflevector(fours[i], fours[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        rows[i + 4] = __builtin_shufflevector(fours[i], fours[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}
