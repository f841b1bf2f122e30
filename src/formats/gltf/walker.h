/* One person of the crowd: their node, and the keys that move, turn, show and pose it. */
#pragma once

#include "core/tracks.h"
#include "formats/gltf/glb.h"

typedef struct {
    const ThrongTrack *track;
    double fps;
    int first_frame, last_frame; /* of the animation */
    int fall_frame;              /* from which they lie on the floor; INT_MAX for none */
    double heading;              /* in radians, until they walk; NaN for the way that they then take */
    int mesh;
    const double *heights_m; /* of the floor in each frame; NULL if it is level */
} ThrongGltfPerson;

/* Adds to the "channels" and "samplers" of `animation`, and returns the node. */
int throng_walker_add(ThrongGlb *glb, const ThrongGltfPerson *walker, json_t *animation);
