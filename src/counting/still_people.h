/* Still people: those whom the reference saw where there is no foreground, because they have sat or stood for so long
 * that the background holds them.
 *
 * Each place is counted once. While it shows no foreground, the last audit counts for it; while it does, the follower.
 * A place that shows foreground for longer than a passer-by takes has been left, and its people are forgotten. */
#pragma once

#include "detect/look.h"

/* An empty array, of a type that only these calls know. */
GArray *throng_still_people_new(void);
/* Replaces them with those of the look who are not on the foreground of its frame. */
void throng_still_people_take(GArray *still, const ThrongReferenceLook *look, const ThrongImagePlane *mask);
/* Brings them up to date with the next frame's foreground, and returns how many count in it. */
double throng_still_people_update(GArray *still, const ThrongImagePlane *mask, double elapsed_s);
/* Adds those who count, times `factor`, to a map of people. */
void throng_still_people_draw(const GArray *still, double factor, ThrongMap *people);
