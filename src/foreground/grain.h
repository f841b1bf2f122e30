/* The size of people in a crowd in which no one is seen alone, from the grain of its picture.
 *
 * Along a row, brightness stays alike for about the width of a limb or a head. The distance at which pixels have
 * become nearly as different as unrelated ones is a steady share of a person's height, to within a quarter or so. */
#pragma once

#include "foreground/background.h"
#include "scene/perspective.h"

/* Of heights, as a share: one standard deviation. */
#define THRONG_GRAIN_UNCERTAINTY 0.3

/* False if there is too little foreground to tell. */
bool throng_grain_perspective(const ThrongSample *samples, int count, const ThrongImagePlane *region,
                              ThrongPerspective *perspective);
