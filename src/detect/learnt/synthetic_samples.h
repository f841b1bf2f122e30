/* A made-up frame of the scene, in which it is known where everyone stands. */
#pragma once

#include "detect/learnt/cutouts.h"

typedef struct {
    ThrongBox box;
    float visible; /* the share that no one hides */
} ThrongActor;

typedef struct {
    ThrongPicture picture;
    ThrongEvidence evidence;
    GArray *actors; /* of ThrongActor: those whose middle is in the picture */
} ThrongSyntheticFrame;

/* The same number gives the same frame. */
ThrongSyntheticFrame throng_synthetic_frame_make(const ThrongSet *set, const ThrongCutouts *cutouts, int number);
/* About how many people a synthetic frame holds. */
double throng_synthetic_frame_size(const ThrongSet *set, const ThrongCutouts *cutouts);
void throng_synthetic_frame_clear(ThrongSyntheticFrame *synthetic);
