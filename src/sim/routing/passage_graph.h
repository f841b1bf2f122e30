/* The shortest ways from passage to passage, over stairs and through gates, to every target. Lengths are metres of
 * level walking: a slow stair and the service at a gate count for as far as one would get in that time. */
#pragma once

#include "sim/routing/mesh.h"
#include "sim/world.h"

typedef struct ThrongPassageGraph {
    int first_passage, target_count;
    ThrongSpot *arrivals; /* for each passage: where it leads to. The triangle is -1 if it cannot be passed. */
    int *rooms;           /* for each target: the mesh's room that it is entered from; -1 if it is not known */
    /* For each passage, and each target: the length from just beyond the first to the second, infinite if there is no
     * way, and the target to make for first. */
    float *lengths_m;
    int *hops;
} ThrongPassageGraph;

/* The floor has its mesh and its ways. */
ThrongPassageGraph *throng_passage_graph_new(const ThrongWorld *world, const ThrongFloorPlan *floor);
void throng_passage_graph_free(ThrongPassageGraph *passages);

/* What passing the target adds to a way. */
double throng_passage_graph_toll_m(const ThrongTarget *target);

static inline size_t throng_passage_graph_pair(const ThrongPassageGraph *passages, int passage, int target) {
    return (size_t)(passage - passages->first_passage) * passages->target_count + target;
}

static inline ThrongSpot throng_passage_graph_arrival(const ThrongPassageGraph *passages, int passage) {
    return passages->arrivals[passage - passages->first_passage];
}
