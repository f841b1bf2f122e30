/* Steadying: how far a picture has slipped against a reference view of the same scene.
 *
 * Well-textured landmarks of the reference are sought in the picture. Only a shift that landmarks all over the picture
 * agree on to a fraction of a pixel is the camera's: a crowd, however large, does not move rigidly. */
#pragma once

#include "core/image.h"

typedef enum {
    THRONG_VIEW_STEADY, /* in place, or too hidden to tell otherwise */
    THRONG_VIEW_SHAKEN, /* shifted a little, which `throng_steady_apply` undoes */
    THRONG_VIEW_LOST,   /* the camera has panned or zoomed away from the reference */
} ThrongViewState;

typedef struct {
    ThrongViewState state;
    ThrongPoint shake; /* add it to a position in the reference to get that in the picture; zero unless shaken */
} ThrongView;

typedef struct ThrongSteady ThrongSteady;

/* `reference` is the empty scene, or any one frame. It is copied. */
ThrongSteady *throng_steady_new(const ThrongImagePlane *reference);
/* Pictures come in order, at any interval. */
ThrongView throng_steady_measure(ThrongSteady *steady, const ThrongImagePlane *luma);
/* Moves the picture, in place, onto the reference. Its edge repeats where it runs out. */
void throng_steady_apply(ThrongSteady *steady, ThrongPicture *picture, ThrongPoint shake);
void throng_steady_free(ThrongSteady *steady);
