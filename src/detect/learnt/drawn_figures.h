/* Drawings of people, and of things that move and are not people. */
#pragma once

#include <glib.h>

#include "detect/learnt/cues.h"
#include "detect/learnt/sprite.h"

typedef struct {
    ThrongPaint head, top, legs;
} ThrongOutfit;

/* Someone of random build, heading and stride, at the size of that place. */
ThrongSprite throng_figure_person(ThrongPlace place, ThrongOutfit outfit, GRand *random);
/* A vehicle, or something small or thin such as a dog, a bag or a branch. */
ThrongSprite throng_figure_thing(ThrongPlace place, ThrongOutfit colours, GRand *random);

/* A piece of the scene, too wide or too low for a person: a door that opens, a stall, the side of a tram. */
ThrongSprite throng_figure_lump(ThrongPlace place, const ThrongPicture *scene, GRand *random);

/* Close to normal, with a deviation of 1, and never beyond 3. */
double throng_random_normal(GRand *random);
