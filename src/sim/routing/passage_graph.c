#include "sim/routing/passage_graph.h"

#include "sim/routing/ways.h"

/* People arrive this far beyond a passage's line, and stand as far before it. */
static const double CLEAR_M = 0.3;

double throng_passage_graph_toll_m(const ThrongTarget *target) {
    return CLEAR_M + (target->type == THRONG_TARGET_GATE ? THRONG_USUAL_M_S / target->per_s : 0);
}

/* The triangle is -1 if the mesh is not close by. */
static ThrongSpot spot_near(const ThrongMesh *mesh, ThrongPoint at) {
    ThrongSpot spot = throng_mesh_nearest(mesh, at, NULL);
    return throng_distance(spot.at, at) < CLEAR_M ? spot : (ThrongSpot){at, -1};
}

static void place_passages(ThrongPassageGraph *passages, const ThrongWorld *world, const ThrongFloorPlan *floor) {
    for (int i = 0; i < passages->target_count; i++) {
        const ThrongTarget *target = throng_target(world, i);
        passages->rooms[i] = -1;
        if (i < passages->first_passage)
            continue;
        ThrongSpot front = spot_near(floor->mesh, throng_target_point(target, -CLEAR_M));
        ThrongSpot back = spot_near(floor->mesh, throng_add(throng_target_point(target, CLEAR_M), target->shift));
        bool admits = front.triangle >= 0 && throng_target_admits(world->scenario, target, floor->kind);
        passages->rooms[i] = admits ? floor->mesh->triangles[front.triangle].room : -1;
        passages->arrivals[i - passages->first_passage] = admits ? back : (ThrongSpot){back.at, -1};
    }
}

/* No one turns back at once through the passage that they came by. */
static void join_directly(ThrongPassageGraph *passages, const ThrongWorld *world, const ThrongFloorPlan *floor,
                          int passage) {
    ThrongSpot start = throng_passage_graph_arrival(passages, passage);
    for (int i = 0; i < passages->target_count; i++) {
        size_t pair = throng_passage_graph_pair(passages, passage, i);
        bool may_join =
            start.triangle >= 0 && i != throng_target(world, passage)->twin &&
            (i < passages->first_passage || passages->rooms[i] == floor->mesh->triangles[start.triangle].room);
        passages->hops[pair] = i;
        passages->lengths_m[pair] =
            may_join
                ? (float)(throng_ways_to_target(floor->ways, start, i).length_m * throng_target(world, i)->slowness)
                : INFINITY;
    }
}

/* One round of Floyd and Warshall's algorithm. */
static void join_through(ThrongPassageGraph *passages, int middle, float toll_m) {
    const float *onwards_m = passages->lengths_m + throng_passage_graph_pair(passages, middle, 0);
    for (int passage = passages->first_passage; passage < passages->target_count; passage++) {
        float *lengths_m = passages->lengths_m + throng_passage_graph_pair(passages, passage, 0);
        int *hops = passages->hops + throng_passage_graph_pair(passages, passage, 0);
        float so_far_m = lengths_m[middle] + toll_m;
        for (int i = 0; isfinite(so_far_m) && i < passages->target_count; i++) {
            if (so_far_m + onwards_m[i] < lengths_m[i]) {
                lengths_m[i] = so_far_m + onwards_m[i];
                hops[i] = hops[middle];
            }
        }
    }
}

ThrongPassageGraph *throng_passage_graph_new(const ThrongWorld *world, const ThrongFloorPlan *floor) {
    int targets = (int)world->targets->len, first = (int)world->scenario->exits->len;
    size_t pairs = (size_t)(targets - first) * targets;
    ThrongPassageGraph *passages = g_new(ThrongPassageGraph, 1);
    *passages = (ThrongPassageGraph){first,
                                     targets,
                                     g_new(ThrongSpot, targets - first),
                                     g_new(int, targets),
                                     g_new(float, pairs),
                                     g_new(int, pairs)};
    place_passages(passages, world, floor);
    for (int passage = first; passage < targets; passage++)
        join_directly(passages, world, floor, passage);
    for (int passage = first; passage < targets; passage++)
        join_through(passages, passage, (float)throng_passage_graph_toll_m(throng_target(world, passage)));
    return passages;
}

void throng_passage_graph_free(ThrongPassageGraph *passages) {
    if (!passages)
        return;
    g_free(passages->arrivals);
    g_free(passages->rooms);
    g_free(passages->lengths_m);
    g_free(passages->hops);
    g_free(passages);
}
