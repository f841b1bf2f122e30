#include "sim/routing/visibility.h"

typedef struct {
    ThrongPoint at;
    int next; /* in the same triangle; -1 for none */
} Landmark;

struct ThrongLandmarks {
    const ThrongMesh *mesh;
    GArray *all; /* of Landmark */
    int *firsts; /* for each triangle */
};

/* A view from the eye, between two directions and through an edge of a triangle. */
typedef struct {
    ThrongPoint right, left;
    int triangle, edge;
} View;

typedef struct {
    const ThrongLandmarks *landmarks;
    ThrongPoint eye;
    uint64_t *bits;
} Expansion;

ThrongLandmarks *throng_landmarks_new(const ThrongMesh *mesh) {
    ThrongLandmarks *landmarks = g_new(ThrongLandmarks, 1);
    *landmarks = (ThrongLandmarks){mesh, g_array_new(FALSE, FALSE, sizeof(Landmark)), g_new(int, mesh->triangle_count)};
    for (int i = 0; i < mesh->triangle_count; i++)
        landmarks->firsts[i] = -1;
    return landmarks;
}

void throng_landmarks_add(ThrongLandmarks *landmarks, ThrongSpot spot) {
    Landmark landmark = {spot.at, landmarks->firsts[spot.triangle]};
    landmarks->firsts[spot.triangle] = (int)landmarks->all->len;
    g_array_append_val(landmarks->all, landmark);
}

void throng_landmarks_free(ThrongLandmarks *landmarks) {
    g_array_unref(landmarks->all);
    g_free(landmarks->firsts);
    g_free(landmarks);
}

/* Marks those of the triangle that lie between the directions. With directions of length 0, that is all of them. */
static void mark(const Expansion *expansion, int triangle, ThrongPoint right, ThrongPoint left) {
    const Landmark *all = (const Landmark *)expansion->landmarks->all->data;
    for (int i = expansion->landmarks->firsts[triangle]; i >= 0; i = all[i].next) {
        ThrongPoint to = throng_subtract(all[i].at, expansion->eye);
        double to_right = throng_cross(right, to), to_left = throng_cross(to, left);
        expansion->bits[i / 64] |= (uint64_t)(MIN(to_right, to_left) >= 0) << i % 64;
    }
}

static void expand(const Expansion *expansion, View view) {
    const ThrongTriangle *triangles = expansion->landmarks->mesh->triangles;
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

ThrongInSight throng_landmarks_in_sight(const ThrongLandmarks *landmarks, ThrongSpot from) {
    int words = (int)landmarks->all->len / 64 + 1;
    Expansion expansion = {landmarks, from.at, g_new0(uint64_t, words)};
    if (from.triangle >= 0) {
        const ThrongPoint *corners = landmarks->mesh->triangles[from.triangle].corners;
        mark(&expansion, from.triangle, (ThrongPoint){0, 0}, (ThrongPoint){0, 0});
        for (int k = 0; k < 3; k++)
            expand(&expansion, (View){throng_subtract(corners[k], from.at),
                                      throng_subtract(corners[(k + 1) % 3], from.at), from.triangle, k});
    }
    return (ThrongInSight){expansion.bits, words};
}
