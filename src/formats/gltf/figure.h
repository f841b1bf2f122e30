/* People's meshes, with the proportions of data/human.json. A figure stands at the origin and faces +z. Its limbs are
 * posed by morph targets: four moments of a stride at a walk, and four at a run. So a person is one node and one draw
 * call, and a step costs a few bytes. */
#pragma once

#include "formats/gltf/glb.h"

/* Of the figure, and of a step at the full weight of each gait. */
#define THRONG_FIGURE_HEIGHT_M 1.75
#define THRONG_WALK_STEP_M 0.78
#define THRONG_RUN_STEP_M 1.25

enum {
    THRONG_STRIDE_POSES = 4, /* left foot ahead, right foot passing, right foot ahead, left foot passing */
    THRONG_FIGURE_POSES = 2 * THRONG_STRIDE_POSES,
    THRONG_FIGURE_LOOKS = 24
};

/* Adds that many meshes, all different, and returns the index of the first. */
int throng_figure_add_people(ThrongGlb *glb, int looks);
/* A mesh that does not move. */
int throng_figure_add_robot(ThrongGlb *glb);
