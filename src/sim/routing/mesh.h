/* The navigation mesh: triangles that cover the places where a person's middle can be. Whoever moves only by
 * throng_mesh_slide cannot pass through a wall. */
#pragma once

#include "core/shape.h"

typedef struct {
    ThrongPoint corners[3]; /* anticlockwise */
    int across[3];          /* the triangle beyond the edge from that corner to the next; -1 for a wall */
    int room;               /* triangles between which one can walk have the same */
} ThrongTriangle;

static inline double throng_leftness(ThrongPoint from, ThrongPoint to, ThrongPoint point) {
    return throng_cross(throng_subtract(from, point), throng_subtract(to, point));
}

static inline bool throng_triangle_holds(const ThrongTriangle *triangle, ThrongPoint at) {
    const ThrongPoint *corners = triangle->corners;
    return throng_leftness(corners[0], corners[1], at) >= 0 && throng_leftness(corners[1], corners[2], at) >= 0 &&
           throng_leftness(corners[2], corners[0], at) >= 0;
}

/* The floor is on its left. */
typedef struct {
    ThrongPoint from, to;
} ThrongWall;

static inline bool throng_wall_crossed(ThrongWall wall, ThrongPoint from, ThrongPoint to) {
    ThrongPoint step = throng_subtract(to, from), a = throng_subtract(wall.from, from),
                b = throng_subtract(wall.to, from);
    ThrongPoint edge = throng_subtract(b, a);
    return throng_cross(step, a) * throng_cross(step, b) < 0 &&
           throng_cross(edge, a) * throng_cross(edge, throng_subtract(a, step)) < 0;
}

typedef struct ThrongMesh {
    ThrongShape *shape;
    ThrongTriangle *triangles;
    int triangle_count;
    GArray *walls; /* of ThrongWall */
    /* A grid, with the walls within THRONG_WALL_REACH_M of each cell. */
    ThrongPoint origin;
    double cells_per_m;
    int columns, rows;
    int *cell_starts, *cell_walls;
    /* For each strip of the grid's rows, an array of int: the triangles that reach into it. */
    GPtrArray *strips;
    int rows_a_strip;
} ThrongMesh;

#define THRONG_WALL_REACH_M 0.5

/* A point of the mesh; the triangle is -1 if there is none. */
typedef struct {
    ThrongPoint at;
    int triangle;
} ThrongSpot;

/* Keeps `clearance_m` from the floor's walls. NULL if the floor cannot be cut into triangles. */
ThrongMesh *throng_mesh_new(const ThrongShape *floor, double clearance_m, bool bevels);
void throng_mesh_free(ThrongMesh *mesh);

/* The triangle that holds the point, or -1. */
int throng_mesh_locate(const ThrongMesh *mesh, ThrongPoint at);
/* The nearest point of the mesh. With `within`, the nearest to which a straight line from `at` stays on that mesh. */
ThrongSpot throng_mesh_nearest(const ThrongMesh *mesh, ThrongPoint at, const ThrongMesh *within);
/* The triangle that holds `to`, or -1 if the straight line there meets a wall. */
int throng_mesh_sight(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to);
/* How much of the straight line, 0 to 1, lies before the first wall. */
double throng_mesh_free_share(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to);
/* The part of throng_mesh_slide for the few steps that leave their triangle. */
ThrongSpot throng_mesh_slide_across(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to);

/* Goes towards `to` in a straight line, which is turned along any wall in the way. */
static inline ThrongSpot throng_mesh_slide(const ThrongMesh *mesh, ThrongSpot from, ThrongPoint to) {
    bool stays = from.triangle >= 0 && throng_triangle_holds(&mesh->triangles[from.triangle], to);
    return stays ? (ThrongSpot){to, from.triangle} : throng_mesh_slide_across(mesh, from, to);
}

static inline int throng_mesh_cell(const ThrongMesh *mesh, ThrongPoint at) {
    int column = (int)((at.x - mesh->origin.x) * mesh->cells_per_m);
    int row = (int)((at.y - mesh->origin.y) * mesh->cells_per_m);
    return CLAMP(row, 0, mesh->rows - 1) * mesh->columns + CLAMP(column, 0, mesh->columns - 1);
}

/* Points `walls` at the indices of those that may be within reach of a cell of the grid, and returns how many. */
static inline int throng_mesh_walls_near(const ThrongMesh *mesh, int cell, const int **walls) {
    *walls = mesh->cell_walls + mesh->cell_starts[cell];
    return mesh->cell_starts[cell + 1] - mesh->cell_starts[cell];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThrongMesh, throng_mesh_free)
