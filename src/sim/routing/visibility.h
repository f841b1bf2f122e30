/* Which of some fixed spots can be seen from a place, by triangular expansion (Bungiu and others, 2014): the view is
 * followed from triangle to triangle, and narrows at each corner. Only what is in sight costs time. */
#pragma once

#include <stdint.h>

#include "sim/routing/mesh.h"

typedef struct ThrongWaypoints ThrongWaypoints;

/* The mesh outlives the result. It numbers the spots from 0 as they are added. */
ThrongWaypoints *throng_waypoints_new(const ThrongMesh *mesh);
void throng_waypoints_add(ThrongWaypoints *waypoints, ThrongSpot spot);
void throng_waypoints_free(ThrongWaypoints *waypoints);

/* The waypoints in sight. Where a line just touches a wall, throng_mesh_sight may judge otherwise. */
typedef struct {
    uint64_t *bits;
    int words;
} ThrongInSight;

ThrongInSight throng_waypoints_in_sight(const ThrongWaypoints *waypoints, ThrongSpot from);

/* The first of them after `number`; -1 if there is none. Begin with -1. */
static inline int throng_in_sight_next(const ThrongInSight *seen, int number) {
    int word = (number + 1) / 64;
    for (uint64_t left = ~(uint64_t)0 << (number + 1) % 64; word < seen->words; word++, left = ~(uint64_t)0)
        if (seen->bits[word] & left)
            return 64 * word + __builtin_ctzll(seen->bits[word] & left);
    return -1;
}

static inline void throng_in_sight_remove(ThrongInSight *seen, int number) {
    seen->bits[number / 64] &= ~((uint64_t)1 << number % 64);
}

static inline void throng_in_sight_clear(ThrongInSight *seen) {
    g_clear_pointer(&seen->bits, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ThrongInSight, throng_in_sight_clear)
