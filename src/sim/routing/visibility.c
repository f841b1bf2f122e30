#include "sim/routing/visibility.h"

typedef struct {
    ThrongPoint at;
    int next; /* in the same triangle; -1 for none */
} Waypoint;

struct ThrongWaypoints {
    const ThrongMesh *mesh;
    GArray *all; /* of Waypoint */
    int *firsts; /* for each triangle */
};

/* A view from the eye, between two directions and through an edge of a triangle. */
typedef struct {
    ThrongPoint right, left;
    int triangle, edge;
} View;

typedef struct {
    const ThrongWaypoints *waypoints;
    ThrongPoint eye;
    uint64_t *bits;
} Expansion;

ThrongWaypoints *throng_waypoints_new(const ThrongMesh *mesh) {
    ThrongWaypoints *waypoints = g_new(ThrongWaypoints, 1);
    *waypoints = (ThrongWaypoints){mesh, g_array_new(FALSE, FALSE, sizeof(Waypoint)), g_new(int, mesh->triangle_count)};
    for (int i = 0; i < mesh->triangle_count; i++)
        waypoints->firsts[i] = -1;
    return waypoints;
}

void throng_waypoints_add(ThrongWaypoints *waypoints, ThrongSpot spot) {
    Waypoint waypoint = {spot.at, waypoints->firsts[spot.triangle]};
    waypoints->firsts[spot.triangle] = (int)waypoints->all->len;
    g_array_append_val(waypoints->all, waypoint);
}

void throng_waypoints_free(ThrongWaypoints *waypoints) {
    g_array_unref(waypoints->all);
    g_free(waypoints->firsts);
    g_free(waypoints);
}

/* Marks those of the triangle that lie between the directions. With directions of length 0, that is all of them. */
static void mark(const Expansion *expansion, int triangle, ThrongPoint right, ThrongPoint left) {
    const Waypoint *all = (const Waypoint *)expansion->waypoints->all->data;
    for (int i = expansion->waypoints->firsts[triangle]; i >= 0; i = all[i].next) {
        ThrongPoint to = throng_subtract(all[i].at, expansion->eye);
        double to_right = throng_cross(right, to), to_left = throng_cross(to, left);
        expansion->bits[i / 64] |= (uint64_t)(MIN(to_right, to_left) >= 0) << i % 64;
    }
}

static void expand(const Expansion *expansion, View view) {
    const ThrongTriangle *triangles = expansion->waypoints->mesh->triangles;
    for (int beyond; (beyond = triangles[view.triangle].across[view.edge]) >= 0;) {
        mark(expansion, beyond, view.right, view.left);
        const int *across = triangles[beyond].across;
        int entry = (across[1] == view.triangle) + 2 * (across[2] == view.triangle);
        int right_edge = (entry + 1) % 3, left_edge = (entry + 2) % 3;
        ThrongPoint apex = throng_subtract(triangles[beyond].corners[left_edge], expansion->eye);
        bool goes_right = throng_cross(view.right, apex) > 0, goes_left = throng_cross(apex, view.left) > 0;
        if (goes_right && goes_left) {
            expand(expansion, (View){view.right, apex, beyond, right_edge});
            view.right = apex;
        }
        view.triangle = beyond;
        view.edge = goes_left ? left_edge : right_edge;
        if (!goes_left && !goes_right)
            return;
    }
}

ThrongInSight throng_waypoints_in_sight(const ThrongWaypoints *waypoints, ThrongSpot from) {
    int words = (int)waypoints->all->len / 64 + 1;
    Expansion expansion = {waypoints, from.at, g_new0(uint64_t, words)};
    if (from.triangle >= 0) {
        const ThrongPoint *corners = waypoints->mesh->triangles[from.triangle].corners;
        mark(&expansion, from.triangle, (ThrongPoint){0, 0}, (ThrongPoint){0, 0});
        for (int k = 0; k < 3; k++)
            expand(&expansion, (View){throng_subtract(corners[k], from.at),
                                      throng_subtract(corners[(k + 1) % 3], from.at), from.triangle, k});
    }
    return (ThrongInSight){expansion.bits, words};
}
